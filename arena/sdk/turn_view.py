"""Presents a turn's message as a `View`. Bots read few fields, so each is decoded on first use."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import Any

from arena.durak import Card, Event, Pair, Rules, View
from arena.v1 import bot_pb2 as pb
from arena.wire import CARDS, MOVES_BY_FIELDS, event_from


class Received:
    """A Received keeps a request as bytes. Keeping it parsed would slow all play by a tenth."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    @cached_property
    def messages(self) -> Sequence[pb.RoundResult | pb.Turn]:
        request = pb.Request.FromString(self._data)
        return [*request.results, *request.turns]


class History:
    """A History keeps the events of a table's round, and decodes them only if a bot asks."""

    def __init__(self) -> None:
        self.messages: list[tuple[Received, int]] = []
        """Each is a request, and a place among its messages."""
        self._events: list[Event] = []
        self._ends = [0]  # how many events there are after each decoded message

    def events(self, messages: int) -> tuple[Event, ...]:
        """Return the events of the round's first `messages` messages."""
        for request, place in self.messages[len(self._ends) - 1 : messages]:
            self._events.extend(map(event_from, request.messages[place].events[:]))
            self._ends.append(len(self._events))
        return tuple(self._events[: self._ends[messages]])


class _Lazy:
    """A _Lazy is a `functools.cached_property` without the lock that takes in Python 3.11."""

    def __init__(self, decode: Callable[["TurnView"], object]) -> None:
        self._decode = decode

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, view: "TurnView", owner: type) -> object:
        value = view.__dict__[self._name] = self._decode(view)
        return value


def _field(decode: Callable[["TurnView"], object]) -> Any:
    return _Lazy(decode)


def _cards(numbers: Sequence[int]) -> tuple[Card, ...]:
    # Here and below, slicing a repeated field is quicker than iterating over it.
    return tuple([CARDS[number] for number in numbers[:]])


def _table(turn: pb.Turn) -> tuple[Pair, ...]:
    return tuple(map(Pair._make, zip_longest(_cards(turn.attacks), _cards(turn.defences))))


class TurnView(View):
    """A TurnView is made by `view_of`. It keeps View's constructor for `dataclasses.replace`."""

    _turn: pb.Turn
    _history: History
    _messages: int

    seat = _field(lambda view: view._turn.seat)
    hand = _field(lambda view: _cards(view._turn.hand))
    table = _field(lambda view: _table(view._turn))
    stock_size = _field(lambda view: view._turn.stock_size)
    hand_sizes = _field(lambda view: tuple(view._turn.hand_sizes))
    seen = _field(lambda view: tuple([_cards(seen.cards) for seen in view._turn.seen]))
    discards = _field(lambda view: _cards(view._turn.discards))
    attacker = _field(lambda view: view._turn.attacker)
    defender = _field(lambda view: view._turn.defender)
    taking = _field(lambda view: view._turn.taking)
    attack_cap = _field(lambda view: view._turn.attack_cap)
    score = _field(lambda view: tuple(view._turn.score))
    round_number = _field(lambda view: view._turn.round_number)
    seed = _field(lambda view: view._turn.seed)
    history = _field(lambda view: view._history.events(view._messages))

    def __reduce__(self) -> tuple[Any, ...]:
        """Make copies and pickles plain views."""
        fields = {name: getattr(self, name) for name in View.__dataclass_fields__}
        return object.__new__, (View,), fields


def view_of(turn: pb.Turn, rules: Rules, history: History, deadline: float) -> View:
    """Return the view of a turn, which must be the last message in `history`."""
    view = object.__new__(TurnView)
    view._turn = turn
    view._history = history
    view._messages = len(history.messages)
    view.rules = rules
    view.deadline = deadline
    view.trump_card = CARDS[turn.trump_card]
    view.legal_moves = tuple([MOVES_BY_FIELDS[it.action, it.card] for it in turn.legal_moves[:]])
    return view
