"""Keeps an arena's state: the database, and bots' files by content hash."""
