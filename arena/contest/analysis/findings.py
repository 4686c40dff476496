"""Sums the losses of a bot's rounds by kind, and keeps the kinds that are more than noise."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from arena.compiled import warn_if_interpreted
from arena.contest.analysis import valuing
from arena.contest.analysis.chances import CostlyMove, costly_move
from arena.contest.analysis.workers import Workers
from arena.contest.rounds.records import StoredRound
from arena.errors import ArenaError
from arena.ratings.share import Z_95
from arena.referee.system.processes import usable_cores

SURE = 3.0
"""The standard errors by which a finding's cost exceeds 0. Some thirty kinds are tried at once."""
LEAST_ROUNDS, LEAST_COST = 8, 0.5
"""The fewest rounds in which a finding shows, and its least cost in rounds per hundred."""
EXAMPLES, SHORTLIST = 3, 12
_ROUNDS_A_WORKER = 20
"""Fewer rounds do not repay the start of one more process."""


@dataclass(frozen=True, kw_only=True)
class Habit:
    """A habit is one kind of decision in which a bot differs from the champion."""

    kind: str
    """These words follow the bot's name, as `led high` does."""
    count: int
    cost: float
    """The cost is in rounds per hundred."""
    cost_low: float
    """The 95% interval of the cost begins here."""
    cost_high: float
    examples: list[CostlyMove]
    """A finding has up to three."""


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """An analysis says where a bot's winning chances went."""

    tournament: str
    bot: str
    rounds: int
    """The number analysed. A bot that plays itself has a round for each seat."""
    rounds_lost: int
    forfeits: int
    """The number of the bot's rounds that a fault ended. The moves before it are analysed."""
    decisions: int
    kinds: list[Habit]
    """These are the findings, costliest first."""
    unclear: list[Habit]
    """The costs of these other kinds are small, or could be noise."""


class _Seat(NamedTuple):
    stored: StoredRound
    seat: int


class _Case(NamedTuple):
    seat: int
    """This is the place of its round and seat in the list of those analysed."""
    number: int
    loss: valuing.Loss


def analyse_rounds(
    rounds: Iterable[StoredRound],
    bot: str,
    *,
    workers: int | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> Analysis:
    """Analyse each seat that the bot with this label had. The workers change nothing but speed."""
    seats = [
        _Seat(replace(stored, prints={}), seat)
        for stored in rounds
        for seat, label in enumerate(stored.bots)
        if label == bot
    ]
    if not seats:
        raise ArenaError(f"{bot} has played no round there, so there is nothing to analyse.")
    warn_if_interpreted()
    cases: defaultdict[str, list[_Case]] = defaultdict(list)
    decisions, most_workers = 0, 1 + len(seats) // _ROUNDS_A_WORKER
    with Workers(min(workers or len(usable_cores()), most_workers)) as pool:
        for at, (count, losses) in enumerate(pool.map(_losses, seats)):
            decisions += count
            for number, loss in losses.items():
                cases[loss.kind].append(_Case(at, number, loss))
            if on_progress:
                on_progress(at + 1, len(seats))
        habits = [_habit(kind, each, len(seats)) for kind, each in cases.items()]
        habits.sort(key=lambda habit: -habit.cost)
        found = [habit for habit in habits if _is_finding(habit, cases[habit.kind])]
        examples = [*pool.map(_examples, [_shortlist(cases[it.kind], seats) for it in found])]
    return Analysis(
        tournament=seats[0].stored.tournament,
        bot=bot,
        rounds=len(seats),
        rounds_lost=sum(seat in stored.record.outcome.losers for stored, seat in seats),
        forfeits=sum(it.seat == seat for stored, seat in seats for it in stored.record.faults),
        decisions=decisions,
        kinds=[replace(it, examples=its) for it, its in zip(found, examples, strict=True)],
        unclear=[habit for habit in habits if habit not in found],
    )


def _losses(seat: _Seat) -> tuple[int, dict[int, valuing.Loss]]:
    """Return how many decisions a seat had, and their losses by the number of the move."""
    decisions = valuing.decisions(*seat, valuing.QUICK_NODES)
    losses = {it.number: loss for it in decisions if (loss := valuing.quick_loss(it))}
    return len(decisions), losses


def _habit(kind: str, cases: Sequence[_Case], rounds: int) -> Habit:
    """Sum the costs of a kind. A round is one sample, since its decisions are not independent."""
    by_round = [0.0] * rounds
    for case in cases:
        by_round[case.seat] += 100 * case.loss.cost
    cost, error = valuing.mean_and_error(by_round)
    low, high = cost - Z_95 * error, cost + Z_95 * error
    return Habit(kind=kind, count=len(cases), cost=cost, cost_low=low, cost_high=high, examples=[])


def _is_finding(habit: Habit, cases: Sequence[_Case]) -> bool:
    error = (habit.cost - habit.cost_low) / Z_95
    is_common = len({case.seat for case in cases}) >= LEAST_ROUNDS
    return is_common and habit.cost >= max(LEAST_COST, SURE * error)


def _shortlist(cases: Sequence[_Case], seats: Sequence[_Seat]) -> list[tuple[_Seat, _Case]]:
    """Return the cases that seem clearest. Of equals, a later move has less play to follow."""

    def doubt(case: _Case) -> tuple[float, int]:
        moves_left = len(seats[case.seat].stored.record.moves) - case.number
        return 2 * case.loss.error - case.loss.cost, moves_left

    return [(seats[case.seat], case) for case in sorted(cases, key=doubt)[:SHORTLIST]]


def _examples(shortlist: list[tuple[_Seat, _Case]]) -> list[CostlyMove]:
    """Return the first cases, from different rounds, that a replay's close look bears out."""
    examples: dict[str, CostlyMove] = {}
    for (stored, seat), case in shortlist:
        if len(examples) < EXAMPLES and stored.id not in examples:
            decisions = valuing.decisions(stored, seat, valuing.CLOSE_NODES)
            move = costly_move(stored, next(it for it in decisions if it.number == case.number))
            if move and move.kind == case.loss.kind:
                examples[stored.id] = move
    return sorted(examples.values(), key=lambda move: -move.cost)
