"""One room: its model, scenarios around its history, their best actions, and a policy."""
