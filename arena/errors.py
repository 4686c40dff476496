"""Defines the errors that users are meant to see."""


class ArenaError(Exception):
    """An ArenaError is a refusal or failure. Its message gives the cause, and any cure."""


class DatabaseError(ArenaError):
    """The database failed. Whoever asked did nothing wrong, and the same may work later."""
