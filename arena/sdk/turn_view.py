"""A `View` over a turn's message. Most bots read few fields, so each is decoded on first use."""

from collections.abc import Callable, Iterable
from itertools import zip_longest
from typing import Any

from arena.durak import Card, Event, Pair, Rules, View
from arena.v1 import bot_pb2 as pb
from arena.wire import CARDS, MOVES_BY_FIELDS, event_from


class _Lazy:
    """Like `functools.cached_property`, without the lock that it takes in Python 3.11."""

    def __init__(self, decode: Callable[[pb.Turn], object]) -> None:
        self._decode = decode

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, view: "TurnView", owner: type) -> object:
        value = view.__dict__[self._name] = self._decode(view._turn)
        return value


def _field(decode: Callable[[pb.Turn], object]) -> Any:
    return _Lazy(decode)


def _cards(numbers: Iterable[int]) -> tuple[Card, ...]:
    return tuple([CARDS[number] for number in numbers])


def _table(turn: pb.Turn) -> tuple[Pair, ...]:
    return tuple(map(Pair._make, zip_longest(_cards(turn.attacks), _cards(turn.defences))))


class History:
    """The events of a table's round. Messages are decoded only if someone asks."""

    def __init__(self) -> None:
        self.messages: list[pb.Turn | pb.RoundResult] = []
        self._events: list[Event] = []
        self._ends = [0]  # how many events there are after each decoded message

    def events(self, messages: int) -> tuple[Event, ...]:
        """The events of the first so many messages."""
        for message in self.messages[len(self._ends) - 1 : messages]:
            self._events.extend(map(event_from, message.events))
            self._ends.append(len(self._events))
        return tuple(self._events[: self._ends[messages]])


class TurnView(View):
    def __init__(self, turn: pb.Turn, rules: Rules, history: History, deadline: float) -> None:
        history.messages.append(turn)
        self._turn = turn
        self._history = history
        self._messages = len(history.messages)
        self.rules = rules
        self.deadline = deadline
        self.legal_moves = tuple(
            [MOVES_BY_FIELDS[move.action, move.card] for move in turn.legal_moves]
        )

    seat = _field(lambda turn: turn.seat)
    hand = _field(lambda turn: _cards(turn.hand))
    table = _field(_table)
    trump_card = _field(lambda turn: CARDS[turn.trump_card])
    stock_size = _field(lambda turn: turn.stock_size)
    hand_sizes = _field(lambda turn: tuple(turn.hand_sizes))
    seen = _field(lambda turn: tuple([_cards(seen.cards) for seen in turn.seen]))
    discards = _field(lambda turn: _cards(turn.discards))
    attacker = _field(lambda turn: turn.attacker)
    defender = _field(lambda turn: turn.defender)
    taking = _field(lambda turn: turn.taking)
    attack_cap = _field(lambda turn: turn.attack_cap)
    score = _field(lambda turn: tuple(turn.score))
    round_number = _field(lambda turn: turn.round_number)
    seed = _field(lambda turn: turn.seed)

    @property
    def history(self) -> tuple[Event, ...]:  # type: ignore[override]
        return self._history.events(self._messages)

    def __reduce__(self) -> tuple[Any, ...]:
        """Copies and pickles are plain views."""
        fields = {name: getattr(self, name) for name in View.__dataclass_fields__}
        return object.__new__, (View,), fields
