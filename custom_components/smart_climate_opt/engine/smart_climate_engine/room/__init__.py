"""One room: what it has, what it measured, and the model learnt from that."""
