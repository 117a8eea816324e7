"""Virtual sensors: the contest between methods, held-out errors and spare sensors."""
