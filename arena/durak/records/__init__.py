"""Stores a round's record as compact bytes, and checks one that comes as JSON."""
