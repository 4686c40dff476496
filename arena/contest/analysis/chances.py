"""Follows one seat's chance of winning through a round, and finds its costly moves."""

from dataclasses import dataclass

import numpy  # noqa: F401 - only a library that is loaded can have its threads limited
from threadpoolctl import threadpool_limits

from arena.contest.analysis import valuing
from arena.contest.rounds.records import StoredRound
from arena.durak import Card, Move, Pair


@dataclass(frozen=True, kw_only=True)
class CostlyMove:
    """A costly move is one that the champion finds clearly worse than another."""

    round: str
    """This is the round's id."""
    seat: int
    number: int
    """The moves of a round count from 1."""
    kind: str
    played: Move
    better: Move
    cost: float
    """How much lower it makes the chance of winning, in percentage points."""
    is_exact: bool
    hand: tuple[Card, ...]
    table: tuple[Pair, ...]
    trump_card: Card
    stock_size: int

    @property
    def advice(self) -> str:
        """This names the better move, and what it gains."""
        gain = f"{'exactly' if self.is_exact else 'about'} {self.cost:.0f}"
        return f"Better: {self.better}, by {gain} points."


@dataclass(frozen=True, kw_only=True)
class Chances:
    """These are one seat's chances in a round, judged by what it could know."""

    seat: int
    before: dict[int, float]
    """Its chance of winning, from 0 to 1, goes by the number of each move that it had to choose."""
    result: float
    """It finished ahead of this share of its rivals, where a tie counts half."""
    costly: list[CostlyMove]

    @property
    def remarks(self) -> dict[int, str]:
        """Each costly move has a remark, by its number."""
        return {move.number: f"It {move.kind}. {move.advice}" for move in self.costly}


def winning_chances(stored: StoredRound, seat: int) -> Chances:
    """Return a seat's chances in a round, or raise `ArenaError` if there is no such seat."""
    with threadpool_limits(1):  # on a busy machine NumPy's threads mostly wait for each other
        decisions = valuing.decisions(stored, seat, valuing.CLOSE_NODES)
        costly = [move for it in decisions if (move := costly_move(stored, it))]
    places, side_of = stored.record.outcome.places, stored.record.rules.side_of
    rivals = [place for other, place in enumerate(places) if side_of(other) != side_of(seat)]
    return Chances(
        seat=seat,
        before={it.number: it.chance for it in decisions},
        result=sum((it > places[seat]) + (it == places[seat]) / 2 for it in rivals) / len(rivals),
        costly=costly,
    )


def costly_move(stored: StoredRound, decision: valuing.Decision) -> CostlyMove | None:
    """Return the decision's move, if a close look shows that it was costly."""
    if (loss := valuing.clear_loss(decision)) is None:
        return None
    view = decision.view
    return CostlyMove(
        round=stored.id,
        seat=view.seat,
        number=decision.number,
        kind=loss.kind,
        played=decision.played,
        better=loss.better,
        cost=100 * loss.cost,
        is_exact=decision.exact_cost is not None,
        hand=view.hand,
        table=view.table,
        trump_card=view.trump_card,
        stock_size=view.stock_size,
    )
