"""Where a run executes: in a process that can be watched and killed, here or on a cluster."""
