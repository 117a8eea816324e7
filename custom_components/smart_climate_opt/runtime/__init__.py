"""The running home and its rooms: when to read, decide, learn and save."""
