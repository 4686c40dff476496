"""The one error that users are meant to see."""


class ArenaError(Exception):
    """A refusal or failure whose message gives the cause and, where there is one, the cure."""
