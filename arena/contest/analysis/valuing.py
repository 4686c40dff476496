"""Values a seat's decisions by the champion's judgement, from that seat's views alone.

The best of several noisy estimates is too high. So one set of guesses at the hidden cards chooses
the better move, another says whether it is clearly better, and a third says by how much.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from itertools import islice
from random import Random
from types import SimpleNamespace

from arena.contest.analysis.kinds import kind_of
from arena.contest.rounds.debugging import recorded_turns
from arena.contest.rounds.records import StoredRound
from arena.durak import Move, Position, View
from arena.kit import Solver, samples
from arena.kit.local import importing_from
from arena.kit.solver import WIN
from arena.samples import SAMPLES

QUICK_GUESSES, CLOSE_GUESSES = 8, 96
"""The guesses in a set: few when costs are to be summed, and many for one on its own."""
CHOICES = 2
"""The number of the seat's further choices for which a guess is played on before it is valued."""
QUICK_NODES, CLOSE_NODES = 60_000, 2_000_000
"""The solver's allowance for a seat's whole endgame."""
LEAST_COST = 0.03
"""A move that costs a smaller share of a round is never called costly."""
SURE = 2.5
"""The standard errors by which a costly move's cost must exceed 0."""
_MOST_RIVALS, _LEAST_ODDS = 3, 0.3
"""The most moves to compare with the played one, and their least odds against the likeliest."""
_INSTINCT = 0.5
"""The weight of the log of the network's chance for a move, beside what it won in all guesses."""


@dataclass(frozen=True, kw_only=True)
class Decision:
    """A decision is a turn with more than one legal move."""

    number: int
    view: View
    played: Move
    chance: float
    """This is the seat's chance of winning before the move."""
    rivals: dict[Move, float]
    """These moves may be better. The network would play them by these chances."""
    exact_cost: float | None = None
    """How much better the one rival is, if the solver has valued the position."""


@dataclass(frozen=True, kw_only=True)
class Loss:
    """A loss is what a move cost beside the champion's. An estimate may be negative."""

    better: Move
    kind: str
    cost: float
    """This is a share of one round."""
    error: float = 0.0


@cache
def _champion() -> SimpleNamespace:
    with importing_from(SAMPLES["champion"]):
        names = ("instinct", "lookahead", "endgame")
        return SimpleNamespace(**{name: import_module(name) for name in names})


def decisions(stored: StoredRound, seat: int, nodes: int) -> list[Decision]:
    """Return a seat's decisions in a round, with the endgame solved as far back as nodes reach."""
    turns = [
        (turn.number, turn.view, turn.move)
        for turn in recorded_turns(stored, seat)
        if turn.move and len(turn.view.legal_moves) > 1
    ]
    judged = _champion().instinct.judge_views([view for _, view, _ in turns]) if turns else []
    found, solver = [], Solver(nodes=nodes)
    for (number, view, played), (chances, reward) in reversed([*zip(turns, judged, strict=True)]):
        likely = islice(chances.items(), _MOST_RIVALS)
        least = max(_LEAST_ODDS * max(chances.values()), chances[played])
        decision = Decision(
            number=number,
            view=view,
            played=played,
            chance=(min(max(reward, -1), 1) + 1) / 2,
            rivals={move: it for move, it in likely if it >= least and move != played},
        )
        if endgame := _champion().endgame.endgame_of(view):
            decision = _solved(decision, [*chances], endgame, solver)
        found.append(decision)
    return found[::-1]


def _solved(it: Decision, moves: Sequence[Move], endgame: Position, solver: Solver) -> Decision:
    """Return the decision with exact values, or as it is if the solver runs out of nodes."""
    values: dict[Move, int] = {}
    for move in dict.fromkeys([it.played, *moves]):
        if (value := solver.value(endgame, move)) is None:
            return it
        values[move] = value
        if value == WIN:
            break
    best = max(values, key=values.__getitem__)
    # At a larger table some are out already, so that less than a whole round is at stake.
    stake = 1 if it.view.rules.teams else 1 / (it.view.rules.players - 1)
    return replace(
        it,
        chance=stake * (values[best] + 1) / 2,
        rivals={} if best == it.played else {best: 1.0},
        exact_cost=stake * (values[best] - values[it.played]) / 2,
    )


def quick_loss(it: Decision) -> Loss | None:
    """Return a rough loss that is right on average, or None if the move has no rival."""
    if not it.rivals or it.exact_cost is not None:
        return _exact_loss(it)
    choosing = QUICK_GUESSES if len(it.rivals) > 1 else 0
    rows = _earnings(it, [*it.rivals], choosing + 2 * QUICK_GUESSES, "quick")
    better = _best(it, rows[:choosing])
    return _loss(it, better, rows[choosing:])


def clear_loss(it: Decision) -> Loss | None:
    """Return the loss if a close look shows that the move was costly, or else None."""
    if not it.rivals or it.exact_cost is not None:
        return _exact_loss(it)
    choosing = _earnings(it, [*it.rivals], CLOSE_GUESSES, "choose") if len(it.rivals) > 1 else []
    better = _best(it, choosing)
    test = _loss(it, better, _earnings(it, [better], CLOSE_GUESSES, "test"))
    if test.cost < max(LEAST_COST, SURE * test.error):
        return None
    loss = _loss(it, better, _earnings(it, [better], CLOSE_GUESSES, "measure"))
    return loss if loss.cost >= LEAST_COST / 2 else None


def _exact_loss(it: Decision) -> Loss | None:
    if not it.exact_cost:
        return None
    [better] = it.rivals
    return Loss(better=better, kind=kind_of(it.view, it.played, better), cost=it.exact_cost)


def _earnings(it: Decision, rivals: list[Move], count: int, use: str) -> list[dict[Move, float]]:
    """Return for each guess the share of a round that the played move and these rivals win."""
    view, moves = it.view, [it.played, *rivals]
    rng = Random(f"{use} {it.number} {view.hand} {view.trump_card}")
    guesses = [*islice(samples(view, rng, infer=True), count)]
    rewards = _champion().lookahead.rewards(view, moves, guesses, choices=CHOICES)
    return [dict(zip(moves, row, strict=True)) for row in ((rewards + 1) / 2).tolist()]


def _best(it: Decision, rows: list[dict[Move, float]]) -> Move:
    def merit(move: Move) -> float:
        return sum(row[move] for row in rows) + _INSTINCT * math.log(it.rivals[move])

    return max(it.rivals, key=merit)


def _loss(it: Decision, better: Move, rows: list[dict[Move, float]]) -> Loss:
    cost, error = mean_and_error([row[better] - row[it.played] for row in rows])
    return Loss(better=better, kind=kind_of(it.view, it.played, better), cost=cost, error=error)


def mean_and_error(numbers: Sequence[float]) -> tuple[float, float]:
    """Return the mean and its standard error, which for a single number is the number's size."""
    size = len(numbers)
    mean = sum(numbers) / size
    scatter = sum((number - mean) ** 2 for number in numbers)
    return mean, math.sqrt(scatter / size / (size - 1)) if size > 1 else abs(mean)
