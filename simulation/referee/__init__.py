"""A room whose physics is the referee's: a program that sends observations and takes actions."""
