"""Solves the two-player endgame exactly. With the stock gone, each seat knows the other's hand.

Values are for the seat to move: 1 is a win, 0 a draw and -1 a loss, with best play by both. The
allowance is `seconds`, `nodes` or both, and without one a large endgame can take hours. A node is
a position searched, so only `nodes` gives the same answer on every machine.

With transfers play can cycle. The search then follows the cycle up to the stall rule, as the round
would, so a value is still exact. If that uses up the allowance, or leads some 600 moves deep, the
answer is None.
"""

import math
import time
from typing import Any, NamedTuple

from arena.compiled import why_interpreted
from arena.durak import Move, Position, Record, Round
from arena.durak.position import engine_of
from arena.kit.search.endgame import MOST_STOCK, Search

WIN, DRAW, LOSS = 1, 0, -1

REVIEW_NODES = 120_000
"""Searching this many nodes takes some hundredths of a second, or seconds if interpreted."""

_NODES_BETWEEN_CHECKS = 64 if why_interpreted() else 2048
"""The nodes between two readings of the clock, which take well under 5 ms."""


class _OutOfAllowanceError(Exception):
    """_OutOfAllowanceError is raised when a search has used up its time or its nodes."""


class _Allowance:
    """An _Allowance grants a search its nodes, a few at a time, so that it can watch the clock."""

    def __init__(self, seconds: float | None, nodes: int | None) -> None:
        self.deadline = math.inf if seconds is None else time.perf_counter() + seconds
        self.nodes = math.inf if nodes is None else nodes

    def grant(self) -> int:
        if self.nodes <= 0 or time.perf_counter() >= self.deadline:
            raise _OutOfAllowanceError
        granted = min(_NODES_BETWEEN_CHECKS, self.nodes)
        self.nodes -= granted
        return math.ceil(granted)


class Solver:
    """A Solver values one move after another from one allowance, and remembers its findings.

    It raises ValueError for a position that is not a two-player endgame, or that has other rules or
    trumps than its first. It takes a position with up to `stock` cards left to draw, at most 4, as
    if both seats could see every card.
    """

    _stock = 0

    def __init__(
        self, *, seconds: float | None = None, nodes: int | None = None, stock: int = 0
    ) -> None:
        if stock not in range(MOST_STOCK + 1):
            raise ValueError(f"stock must be from 0 to {MOST_STOCK} cards, not {stock!r:.40}")
        self._allowance, self._stock = (seconds, nodes), stock
        self._search: Search | None = None

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Load a pickle. One from 0.1.0 begins afresh, with its whole allowance."""
        vars(self).update(state)
        if not isinstance(self._search, Search):
            self._search = None

    def value(self, position: Position, move: str) -> int | None:
        """Return the value of `move` to the seat to move, or None if the allowance runs out."""
        search, seat = self._search_for(position), position.seat_to_move
        after = position.copy()
        after.play(move)
        try:
            if search.succeeds(engine_of(after), seat, tie=False):
                return WIN
            if search.can_tie and search.succeeds(engine_of(after), seat, tie=True):
                return DRAW
        except (_OutOfAllowanceError, RecursionError):  # cycle after cycle can lead too deep
            return None
        return LOSS

    def values(self, position: Position) -> dict[Move, int] | None:
        """Return the value of every legal move, or None if the allowance runs out."""
        _check(position, self._stock)
        found = {}
        for move in position.legal_moves:
            if (value := self.value(position, move)) is None:
                return None
            found[move] = value
        return found

    def _search_for(self, position: Position) -> Search:
        _check(position, self._stock)
        trump = engine_of(position).trump_card % 4
        if self._search is None:
            self._search = Search(position.rules, _Allowance(*self._allowance).grant)
            self._trump = trump
        if (self._search.rules, self._trump) != (position.rules, trump):
            raise ValueError("a Solver keeps to one rule set and trump suit: make another")
        return self._search


def is_endgame(position: Position) -> bool:
    """Return whether the position has two players, no stock and a move to make."""
    return position.rules.players == 2 and not (engine_of(position).stock_size or position.is_over)


def _check(position: Position, stock: int = 0) -> None:
    if position.rules.players != 2 or position.is_over or engine_of(position).stock_size > stock:
        cards = f"at most {stock} in the stock" if stock else "no stock"
        raise ValueError(f"the solver needs two players, with {cards} and a move to make")


def solve(
    position: Position, *, seconds: float | None = None, nodes: int | None = None
) -> dict[Move, int] | None:
    """Return each legal move's value (1 wins, 0 draws, -1 loses), or None if it cannot finish.

    The allowance is `seconds`, `nodes` or both. Raise ValueError unless the position has two
    players, no stock and a move to make.
    """
    return Solver(seconds=seconds, nodes=nodes).values(position)


def winning_move(
    position: Position, *, seconds: float | None = None, nodes: int | None = None
) -> Move | None:
    """Return the first move found to force a win, or None. It is like `solve`, but quicker."""
    _check(position)
    solver = Solver(seconds=seconds, nodes=nodes)
    wins = (move for move in position.legal_moves if solver.value(position, move) == WIN)
    return next(wins, None)


class Blunder(NamedTuple):
    """A Blunder is a move that threw away a won or drawn endgame."""

    number: int
    """The round's first move is 1."""
    seat: int
    played: Move
    better: tuple[Move, ...]
    """The moves that would have kept the value at `before`."""
    before: int
    after: int


class Review(NamedTuple):
    """A Review holds the blunders in a round's endgame, and says how far back it was solved."""

    blunders: list[Blunder]
    """The blunders are in the order played."""
    solved_from: int | None
    """The number of the first move judged; all later ones are too. None if no move was."""


def review(record: Record, *, nodes: int = REVIEW_NODES) -> Review:
    """Return the blunders in a round's endgame, judged backwards as far as `nodes` reach."""
    round_, endgame = Round(record.deal, record.rules), []
    for number, (seat, move) in enumerate(record.moves, 1):
        if is_endgame(round_):
            endgame.append((number, seat, move, round_.copy()))
        round_.play(move)

    solver, blunders, solved_from = Solver(nodes=nodes), [], None
    for number, seat, played, position in reversed(endgame):
        if solver.value(position, played) != WIN:
            if (values := solver.values(position)) is None:
                break
            if (best := max(values.values())) > values[played]:
                better = tuple(move for move, value in values.items() if value == best)
                blunders.append(Blunder(number, seat, played, better, best, values[played]))
        solved_from = number
    return Review(blunders[::-1], solved_from)
