"""The `arena` command. It parses and prints; `arena.contest` does the work."""
