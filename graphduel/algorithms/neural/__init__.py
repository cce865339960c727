"""Neural methods. Every module here is searched for declarations, so none imports PyTorch at its top."""
