"""The public values that are defined in other packages and need no database."""

from arena.durak import Rules
from arena.errors import ArenaError
from arena.ratings.sprt import Sprt
from arena.referee.job import Limits

__all__ = ["ArenaError", "Limits", "Rules", "Sprt"]
