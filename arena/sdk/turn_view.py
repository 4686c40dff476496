"""Presents a turn's message as a `View`. Bots read few fields, so each is decoded on first use."""

from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from arena.durak import Card, Event, Outcome, Pair, RoundResult, Suit, View
from arena.sdk.message import Message
from arena.sdk.values import cards_from, event_from


class History:
    """A History keeps the turns of a table's round, and decodes their events if a bot asks."""

    def __init__(self, turns: list[bytes]) -> None:
        self._turns = turns
        self._events: list[Event] = []
        self._ends = [0]  # how many events there are after each decoded turn

    def events(self, turns: int) -> tuple[Event, ...]:
        """Return the events of the round's first `turns` turns."""
        for turn in self._turns[len(self._ends) - 1 : turns]:
            self._events += _events(Message(turn).parts(19))
            self._ends.append(len(self._events))
        return tuple(self._events[: self._ends[turns]])

    def result(self, result: Message) -> RoundResult:
        """Return the round's result, given its message."""
        return RoundResult(
            seat=result.number(3),
            round_number=result.number(2),
            outcome=Outcome(tuple(result.numbers(5))),
            faulted_seats=tuple(result.numbers(6)),
            history=self.events(len(self._turns)) + _events(result.parts(4)),
            score=tuple(result.numbers(7)),
            series_over=result.flag(8),
        )


def _events(messages: list[bytes]) -> tuple[Event, ...]:
    return tuple(filter(None, map(event_from, messages)))


class _Lazy:
    """A _Lazy is a `functools.cached_property` without the lock that takes in Python 3.11."""

    def __init__(self, decode: Callable[["TurnView"], object]) -> None:
        self._decode = decode

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, view: "TurnView", owner: type) -> object:
        value = self._decode(view)
        setattr(view, self._name, value)
        return value


def _field(decode: Callable[["TurnView"], object]) -> Any:
    return _Lazy(decode)


def _table(turn: Message) -> tuple[Pair, ...]:
    attacks, defences = cards_from(turn.numbers(6)), cards_from(turn.numbers(7))
    return tuple(map(Pair._make, zip_longest(attacks, defences)))


def _seen(turn: Message) -> object:
    return tuple([cards_from(Message(cards).numbers(1)) for cards in turn.parts(11)])


class TurnView(View):
    """A TurnView is made by a Table. It keeps View's constructor for `dataclasses.replace`."""

    _turn: Message
    _history: History
    _turns: int
    _trump_card: Card
    trump: Suit = Suit.CLUBS
    """Each view has its own. Bots read it for every move, so it is kept, and not worked out."""

    round_number = _field(lambda view: view._turn.number(2))
    seat = _field(lambda view: view._turn.number(3))
    hand = _field(lambda view: cards_from(view._turn.numbers(4)))
    table = _field(lambda view: _table(view._turn))
    stock_size = _field(lambda view: view._turn.number(9))
    hand_sizes = _field(lambda view: tuple(view._turn.numbers(10)))
    seen = _field(lambda view: _seen(view._turn))
    discards = _field(lambda view: cards_from(view._turn.numbers(12)))
    attacker = _field(lambda view: view._turn.number(13))
    defender = _field(lambda view: view._turn.number(14))
    taking = _field(lambda view: view._turn.flag(15))
    attack_cap = _field(lambda view: view._turn.number(16))
    score = _field(lambda view: tuple(view._turn.numbers(17)))
    seed = _field(lambda view: view._turn.fixed32(18))
    history = _field(lambda view: view._history.events(view._turns))

    @property
    def trump_card(self) -> Card:
        return self._trump_card

    @trump_card.setter
    def trump_card(self, card: Card) -> None:
        self._trump_card, self.trump = card, Card(card).suit

    def __reduce__(self) -> tuple[Any, ...]:
        """Make copies and pickles plain views."""
        fields = {name: getattr(self, name) for name in View.__dataclass_fields__}
        return object.__new__, (View,), fields
