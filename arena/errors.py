"""The errors that users are meant to see."""


class ArenaError(Exception):
    """A refusal or failure whose message gives the cause and, where there is one, the cure."""


class DatabaseError(ArenaError):
    """The database failed. Whoever asked did nothing wrong, and the same may work later."""
