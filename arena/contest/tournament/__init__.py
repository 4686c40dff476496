"""Stores a tournament with its settings and its schedule, and says when play stops."""
