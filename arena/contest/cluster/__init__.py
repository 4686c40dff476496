"""Plays on many machines, through Dask distributed. It is not part of the public API.

The command that runs a tournament is the coordinator. It reaches the workers through a scheduler.
"""

from importlib.util import find_spec

from arena.errors import ArenaError

if find_spec("distributed") is None:
    raise ArenaError(
        "A cluster needs an extra: pip install '.[cluster]' in the source folder of durak-arena"
    )
