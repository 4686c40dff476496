"""Judges the moves of a view by playouts. The loops are compiled, and run here in short batches.

Between batches the clock is read, and Python notices Ctrl-C.
"""

import math
import time
from random import Random

from arena.compiled import warn_if_interpreted
from arena.durak import Move, View
from arena.kit.policies import Dice, policy_named
from arena.kit.search.sampler import Sampler
from arena.kit.search.tree import Tree

_GUESSES_A_BATCH = 1000
_SECONDS_A_BATCH = 0.0005


def evaluate(
    view: View,
    playouts: int = 1000,
    *,
    policy: str = "thrifty",
    rng: Random | None = None,
    infer: bool = False,
) -> dict[Move, float]:
    """Return the share that each legal move won, in `playouts` guesses at the hidden cards.

    After the move every seat plays by `policy`, which is `random`, `lowest` or `thrifty`. A playout
    counts the share of the opponents that the seat finished ahead of, and a tie as a half. The
    guesses come from `rng`, or else `view.rng`, and with `infer` are weighed as by `samples`.
    Raise ValueError if the seat is not to move.
    """
    _check_count("playouts", playouts)
    chosen, sampler = policy_named(policy), _sampler(view, rng, infer)
    won = dict.fromkeys(view.legal_moves, 0.0)
    codes = [move.code for move in won]
    for done in range(0, playouts, _GUESSES_A_BATCH):
        shares = sampler.shares_won(codes, min(_GUESSES_A_BATCH, playouts - done), chosen)
        for move, share in zip(won, shares, strict=True):
            won[move] += share
    return {move: total / playouts for move, total in won.items()}


def ismcts(
    view: View,
    seconds: float | None = None,
    *,
    iterations: int | None = None,
    policy: str = "thrifty",
    rng: Random | None = None,
    infer: bool = False,
) -> Move:
    """Return the move that an information set Monte Carlo tree search tries most often.

    It stops after `seconds` or `iterations`, whichever comes first, and needs at least one of them.
    Only `iterations` gives the same move on every machine. With no time it makes the policy's move.
    The other arguments and errors are those of `evaluate`.
    """
    now = time.perf_counter()
    if iterations is not None:
        _check_count("iterations", iterations)
    elif seconds is None or not seconds < math.inf:
        raise ValueError(f"a search with seconds={seconds} would never end: give it iterations")
    chosen, sampler = policy_named(policy), _sampler(view, rng, infer)
    if len(view.legal_moves) == 1:
        return view.legal_moves[0]
    tree, batch, left = Tree(sampler, chosen), 1, iterations or math.inf
    deadline = math.inf if seconds is None else now + seconds
    while left:
        tree.grow(batch)
        left -= batch
        begun, now = now, time.perf_counter()
        if now >= deadline:
            break
        batch = int(min(left, batch * 2 if now - begun < _SECONDS_A_BATCH else batch))
    visits = tree.visits()
    return max(view.legal_moves, key=lambda move: visits.get(move.code, 0))


def _sampler(view: View, rng: Random | None, infer: bool) -> Sampler:
    if not isinstance(view, View):
        raise TypeError(f"{view!r:.60} is not a view: a position gives one, by view(seat)")
    warn_if_interpreted()
    return Sampler(view, Dice((rng or view.rng).getrandbits(64)), infer)


def _check_count(name: str, count: int) -> None:
    if not (hasattr(count, "__index__") and count >= 1):
        raise ValueError(f"{name} must be a whole number from 1, not {count!r:.60}")
