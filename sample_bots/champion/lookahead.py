"""Compares moves by letting the network play on after each, from guesses at the hidden cards."""

import math
from collections.abc import Sequence
from itertools import compress, islice
from time import perf_counter

import numpy as np
from endgame import exact_value
from features import Floats
from instinct import judge
from numpy.typing import NDArray

from arena.kit import Position, Solver, samples
from arena.kit.encoding import action_of
from arena.kit.learning import SelfPlay
from arena.sdk import Move, View

MOST_MOVES = 4
LEAST_CHANCE = 0.005
"""A move that the network would make less often than this is not looked at."""
CHOICES = 6
"""A guess is played on until our seat has this many more choices, and valued at the last."""
LEAF_NODES = 1000
"""A guess that reaches the endgame is solved, if that takes no more nodes than this."""
FIRST_GUESSES, MOST_GUESSES = 6, 96
"""Guesses are played in batches, which grow from the first size to the second."""
LEAST_SECONDS = 0.008
"""Not even the first batch fits in less time."""
INSTINCT, FEW_GUESSES = 0.003, 80
"""A move that the network finds e times less likely must seem to earn `INSTINCT` more. With only
`FEW_GUESSES` that margin is doubled, and with fewer it is greater still."""
SURE = 2.0
"""A move is dropped once it trails the best by this many standard errors."""
STOCK = 483
"""This number of an observation is the stock's size."""


def best_move(view: View, chances: dict[Move, float], deadline: float, guesses: float) -> Move:
    """Return the best of the likely moves, in so many guesses or as many as fit the deadline."""
    moves = [move for move in chances if chances[move] >= LEAST_CHANCE][:MOST_MOVES]
    if guesses < FIRST_GUESSES or deadline - perf_counter() < LEAST_SECONDS:
        return moves[0]
    positions, size, best = samples(view, infer=True), FIRST_GUESSES, moves[0]
    earned = np.zeros((0, len(moves)), np.float32)
    while len(moves) > 1 and size >= FIRST_GUESSES:
        begun = perf_counter()
        if (batch := rewards(view, moves, [*islice(positions, size)], deadline)) is None:
            break
        earned = np.vstack([earned, batch])
        leader, contenders = _contenders(earned, [chances[move] for move in moves])
        best, moves, earned = moves[leader], [*compress(moves, contenders)], earned[:, contenders]
        fitting = 0.8 * size * (deadline - perf_counter()) / (perf_counter() - begun)
        size = int(min(5 * size, MOST_GUESSES, guesses - len(earned), fitting))
    return best


def _contenders(earned: Floats, chances: list[float]) -> tuple[int, NDArray[np.bool_]]:
    """Return the column of the move that seems best, and which moves may yet turn out so."""
    merits = earned.mean(0) + INSTINCT * (1 + FEW_GUESSES / len(earned)) * np.log(chances)
    leader = int(merits.argmax())
    errors = (earned - earned[:, [leader]]).std(0) / math.sqrt(len(earned))  # guesses are shared
    return leader, (merits + SURE * errors >= merits[leader]) | (len(earned) < 4 * FIRST_GUESSES)


def rewards(
    view: View,
    moves: Sequence[Move],
    guesses: Sequence[Position],
    deadline: float = math.inf,
    *,
    choices: int = CHOICES,
) -> Floats | None:
    """Return what the moves earn, from -1 to 1, in a row for each guess, or None if time runs out.

    Every seat plays on by its own view, so none makes use of a card that it could not know.
    """
    size = len(guesses) * len(moves)
    tables = SelfPlay(size, view.rules, skip_forced=True, copy=False, history=True)
    tables.start_from([guess for guess in guesses for _ in moves])
    actions = np.tile([action_of(view, move) for move in moves], len(guesses))
    earned, turns_left = np.zeros(size, np.float32), np.full(size, choices)
    may_solve = np.full(size, view.rules.players == 2)
    while turns_left.any():
        turns = tables.step(actions)
        earned = np.where(turns.ended & (turns_left > 0), turns.rewards[:, view.seat], earned)
        turns_left[turns.ended] = 0
        for row in np.flatnonzero(
            may_solve & (turns_left > 0) & (turns.observations[:, STOCK] == 0)
        ):
            if (seconds := deadline - perf_counter()) < 0:
                return None
            may_solve[row], solver = False, Solver(seconds=seconds, nodes=LEAF_NODES)
            if (value := exact_value(tables.position(int(row)), view.seat, solver)) is not None:
                earned[row], turns_left[row] = value, 0
        if perf_counter() > deadline:
            return None
        actions = turns.masks.argmax(1)  # a table that is done with goes on with any move
        if (rows := np.flatnonzero(turns_left)).size:
            scores, values = judge(
                turns.observations[rows], tables.clues()[rows], turns.masks[rows]
            )
            actions[rows], is_ours = scores.argmax(1), turns.seats[rows] == view.seat
            earned[rows[is_ours]] = values[is_ours].clip(-1, 1)
            turns_left[rows[is_ours]] -= 1
    return earned.reshape(len(guesses), len(moves))
