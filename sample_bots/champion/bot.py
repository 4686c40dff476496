"""The champion: a network, taught by self-play, proposes moves, and search checks them.

docs/champion.md says how it works, how strong it is, and how to train it again.
"""

import gc
import math
from time import perf_counter

from endgame import endgame_move, endgame_of
from instinct import judge_views
from lookahead import best_move

from arena.kit import position
from arena.sdk import Move, View, parameter

LEVEL = parameter("level", 5)
SHARPNESS = {1: 0.2, 2: 0.3, 3: 0.5, 4: 8.0}
"""Below level 5 it does not search, and draws a move by the network's chances to this power."""
NODES = parameter("nodes", 0)
"""So many positions are searched for a move, whatever the clock says. With 0 it goes by time."""
NODES_WITH_NO_CLOCK = 50_000
NODES_A_GUESS = 2000
"""Playing on from one guess takes about as long as the solver takes for so many positions."""
SHARE_OF_TIME, SHARE_OF_BANK = 0.7, 0.1
SPARE_SECONDS = 0.005
"""This is kept back for the reply's way to the arena."""

if LEVEL not in (*SHARPNESS, 5) or NODES < 0:
    raise ValueError("the champion's level is from 1 to 5, and its nodes are 0 or more")


def play(view: View) -> Move:
    if len(view.legal_moves) == 1:
        return view.legal_moves[0]
    [(chances, _)] = judge_views([view])
    if LEVEL in SHARPNESS:
        return view.rng.choices([*chances], [it ** SHARPNESS[LEVEL] for it in chances.values()])[0]
    seconds, nodes = allowance(view)
    if endgame := endgame_of(view):
        return endgame_move([*chances], endgame, seconds, nodes)
    guesses = nodes // NODES_A_GUESS if nodes else math.inf
    return best_move(view, chances, perf_counter() + seconds, guesses)


def allowance(view: View) -> tuple[float, int | None]:
    """Return the seconds and the nodes that this move may take. Just one of them is a limit."""
    if NODES or view.time_left == math.inf:
        return math.inf, NODES or NODES_WITH_NO_CLOCK
    own = view.time_left - view.time_bank - SPARE_SECONDS
    return SHARE_OF_TIME * own + SHARE_OF_BANK * view.time_bank, None


# Start-up has time to spare and a move has not. The first call of anything in NumPy is slow, and
# so is a collection of garbage that must look through all that the imports made.
_opening = position("6C 7D | 8C 9D", stock="TS JS").view(0)
best_move(_opening, dict.fromkeys(judge_views([_opening])[0][0], 0.5), math.inf, guesses=24)
gc.freeze()
