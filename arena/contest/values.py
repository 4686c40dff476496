"""Re-exports the public names of lower packages, since `__init__.pyi` can name only submodules."""

from arena.durak import Rules
from arena.errors import ArenaError
from arena.intake import hand_ins
from arena.ratings.sprt import Sprt
from arena.referee.job import Limits
from arena.store.home import Home, SandboxedHome

__all__ = ["ArenaError", "Home", "Limits", "Rules", "SandboxedHome", "Sprt", "hand_ins"]
