"""Reads the files that people write, and writes the ones that they open."""
