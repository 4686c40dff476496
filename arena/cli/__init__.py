"""Holds the `arena` command, which parses and prints while `arena.contest` does the work."""
