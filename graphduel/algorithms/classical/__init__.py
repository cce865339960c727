"""Classical methods. Every module here is searched for declarations."""
