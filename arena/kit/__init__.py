"""Helps a bot to guess the hidden cards and play positions out, and its author to test it."""

from arena.durak import IllegalMove, Position
from arena.kit.local import play_round, play_series
from arena.kit.notation import position
from arena.kit.sampling import play_out, sample, samples
from arena.kit.search.moves import evaluate, ismcts
from arena.kit.solver import Blunder, Review, Solver, review, solve, winning_move

__all__ = [
    "Blunder",
    "IllegalMove",
    "Position",
    "Review",
    "Solver",
    "evaluate",
    "ismcts",
    "play_out",
    "play_round",
    "play_series",
    "position",
    "review",
    "sample",
    "samples",
    "solve",
    "winning_move",
]
