"""What a seat is told, as serialized messages.

Serialized messages merge when they are joined. A turn is joined from cached pieces, each made by
protobuf itself, which is several times quicker than setting its fields one by one.
"""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from arena.durak.cards import MOVES
from arena.durak.engine import Engine
from arena.durak.events import event_of
from arena.durak.masks import codes_in
from arena.v1 import bot_pb2 as pb
from arena.wire import CARD_NUMBERS, event_message, move_message

K = TypeVar("K", bound=Hashable)

_MAX_PIECES = 2**15


class _Pieces(dict[K, bytes]):
    """A bounded cache whose hits cost no more than a dictionary's."""

    def __init__(self, make: Callable[[K], bytes]) -> None:
        self._make = make

    def __missing__(self, key: K) -> bytes:
        if len(self) == _MAX_PIECES:
            self.clear()
        piece = self[key] = self._make(key)
        return piece


def piece(**fields: Any) -> bytes:
    return pb.Turn(**fields).SerializeToString()


def _numbers(mask: int) -> list[pb.Card.ValueType]:
    return [CARD_NUMBERS[code] for code in codes_in(mask)]


def _legal(mask: int) -> bytes:
    return b"".join([_MOVE[code] for code in codes_in(mask)])


def _roles(key: tuple[int, int, int, bool, int]) -> bytes:
    names = ("stock_size", "attacker", "defender", "taking", "attack_cap")
    return piece(**dict(zip(names, key, strict=True)))


# Sets of cards are cached by thirds of the deck, which have only 4,096 values each.
_LOW, _MIDDLE, _HIGH = 0xFFF, 0xFFF << 12, 0xFFF << 24
_HAND = _Pieces[int](lambda mask: piece(hand=_numbers(mask)))
_DISCARDS = _Pieces[int](lambda mask: piece(discards=_numbers(mask)))
_SEEN = _Pieces[int](lambda mask: piece(seen=[pb.Cards(cards=_numbers(mask))]))
_LEGAL = _Pieces(_legal)
_ROLES = _Pieces(_roles)
_EVENT = _Pieces[int](lambda code: piece(events=[event_message(event_of(code))]))
_LAST_EVENT = _Pieces[int](
    lambda code: pb.RoundResult(events=[event_message(event_of(code))]).SerializeToString()
)
_MOVE = [piece(legal_moves=[move_message(move)]) for move in MOVES]
_ATTACK = [piece(attacks=[number]) for number in CARD_NUMBERS]
_DEFENCE = [piece(defences=[number]) for number in CARD_NUMBERS]
_HAND_SIZE = [piece(hand_sizes=[size]) for size in range(len(CARD_NUMBERS) + 1)]


def position(engine: Engine, events_told: int) -> bytes:
    """The parts of a turn that change from move to move, for the seat to move."""
    hand, discards, exposed = engine.hands[engine.to_move], engine.discards, engine.exposed
    pieces = [
        _HAND[hand & _LOW],
        _HAND[hand & _MIDDLE],
        _HAND[hand & _HIGH],
        _DISCARDS[discards & _LOW],
        _DISCARDS[discards & _MIDDLE],
        _DISCARDS[discards & _HIGH],
        _LEGAL[engine.legal],
        _ROLES[len(engine.stock), engine.attacker, engine.defender, engine.taking, engine.cap],
    ]
    add = pieces.append
    for held in engine.hands:
        add(_HAND_SIZE[held.bit_count()])
        add(_SEEN[held & exposed])
    for card in engine.attacks:
        add(_ATTACK[card])
    for card in engine.defences:
        add(_DEFENCE[card])
    for event in engine.events[events_told:]:
        add(_EVENT[event])
    return b"".join(pieces)


def last_events(engine: Engine, events_told: int) -> bytes:
    """The events of a `RoundResult`."""
    return b"".join([_LAST_EVENT[event] for event in engine.events[events_told:]])
