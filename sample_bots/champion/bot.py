"""The champion: a network, taught by self-play, proposes moves, and search checks them.

docs/champion.md says how it works, how strong it is, and how to train it again.
"""

import gc
import math
from time import perf_counter

from endgame import LAST_CARDS, endgame_move, endgame_of, last_cards_move
from instinct import judge_views
from lookahead import best_move

from arena.kit import Solver, position
from arena.sdk import Move, View, parameter

LEVEL = parameter("level", 5)
SHARPNESS = {1: 0.105, 2: 0.14, 3: 0.2, 4: 8.0}
"""Below level 5 it does not search, and draws a move by the network's chances to this power."""
NODES = parameter("nodes", 0)
"""The positions that are searched for a move, whatever the clock says. With 0 it goes by time."""
NODES_WITH_NO_CLOCK = 25_000
"""This is too few to play guesses on, so that an environment with the champion stays quick."""
NODES_A_GUESS = 5000
"""Playing on from one guess takes about as long as the solver takes for this many positions."""
SHARE_OF_TIME, SHARE_OF_BANK = 0.75, 0.15
DEEP_STOCK, EARLY_EFFORT = 10, 0.35
"""While the stock is deeper, search gains a tenth as much, and gets this share of the effort."""
SPARE_SECONDS = 0.007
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
    deadline = perf_counter() + seconds
    if endgame := endgame_of(view):
        return endgame_move([*chances], endgame, seconds, nodes)
    if view.rules.players == 2 and view.stock_size <= LAST_CARDS:
        solver = Solver(seconds=seconds * 2 / 3, nodes=nodes and nodes * 2 // 3, stock=LAST_CARDS)
        if move := last_cards_move(view, [*chances], solver):
            return move
        nodes = nodes and nodes // 3
    return best_move(view, chances, deadline, math.inf if nodes is None else nodes // NODES_A_GUESS)


def allowance(view: View) -> tuple[float, int | None]:
    """Return the seconds and the nodes that this move may take. Just one of them is a limit."""
    effort = EARLY_EFFORT if view.stock_size > DEEP_STOCK else 1
    if NODES or view.time_left == math.inf:
        return math.inf, int(effort * (NODES or NODES_WITH_NO_CLOCK))
    own = view.time_left - view.time_bank - SPARE_SECONDS
    return effort * (SHARE_OF_TIME * own + SHARE_OF_BANK * view.time_bank), None


# Start-up has time to spare and a move has not. The first call of anything in NumPy is slow, and
# so is a collection of garbage that must look through all that the imports made.
_opening = position("6C 7D | 8C 9D", stock="TS JS").view(0)
best_move(_opening, dict.fromkeys(judge_views([_opening])[0][0], 0.5), math.inf, guesses=6)
gc.freeze()
