"""Writes what a seat is told, as serialized messages.

Serialized messages merge when they are joined. A turn is joined from ready pieces, which is several
times quicker than setting its fields one by one.
"""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from google.protobuf.message import Message

from arena.durak.cards import MOVES
from arena.durak.engine import Engine
from arena.durak.events import event_of
from arena.v1 import bot_pb2 as pb
from arena.wire import CARD_NUMBERS, event_message, move_message

K = TypeVar("K", bound=Hashable)


class _Pieces(dict[K, bytes]):
    """This is a cache for keys with few values, whose hits cost no more than a dictionary's."""

    def __init__(self, make: Callable[[K], bytes]) -> None:
        self._make = make

    def __missing__(self, key: K) -> bytes:
        piece = self[key] = self._make(key)
        return piece


def piece(**fields: Any) -> bytes:
    return pb.Turn(**fields).SerializeToString()


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _openings(message: type[Message], field: str) -> _Pieces[int]:
    """Return what comes before a nested message or a list of numbers, by its length."""
    tag = _varint(message.DESCRIPTOR.fields_by_name[field].number << 3 | 2)
    return _Pieces(lambda length: tag + _varint(length))


def _lists(first: int) -> list[bytes]:
    """Return each set of the nine cards from this code on, by its mask."""
    lists = [b""]
    for number in CARD_NUMBERS[first : first + 9]:
        lists += [lower + _varint(number) for lower in lists]
    return lists


def _cards(mask: int) -> bytes:
    lower = _FIRST[mask & 511] + _SECOND[mask >> 9 & 511]
    return lower + _THIRD[mask >> 18 & 511] + _LAST[mask >> 27]


def _roles(key: tuple[int, int, int, bool, int]) -> bytes:
    names = ("stock_size", "attacker", "defender", "taking", "attack_cap")
    return piece(**dict(zip(names, key, strict=True)))


_FIRST, _SECOND, _THIRD, _LAST = map(_lists, range(0, 36, 9))
_HAND, _DISCARDS = _openings(pb.Turn, "hand"), _openings(pb.Turn, "discards")
_SEEN, _CARDS = _openings(pb.Turn, "seen"), _openings(pb.Cards, "cards")
_SEEN_CARDS = _Pieces[int](lambda length: _SEEN[len(_CARDS[length]) + length] + _CARDS[length])
_TURN, _RESULT = _openings(pb.Request, "turns"), _openings(pb.Request, "results")
_SEED = piece(seed=1)[:-4]  # its tag, without the four bytes of a fixed32
_ROLES = _Pieces(_roles)
_EVENT = _Pieces[int](lambda code: piece(events=[event_message(event_of(code))]))
_LAST_EVENT = _Pieces[int](
    lambda code: pb.RoundResult(events=[event_message(event_of(code))]).SerializeToString()
)
_MOVE = [piece(legal_moves=[move_message(move)]) for move in MOVES]
_ATTACK = [piece(attacks=[number]) for number in CARD_NUMBERS]
_DEFENCE = [piece(defences=[number]) for number in CARD_NUMBERS]
_HAND_SIZE = [piece(hand_sizes=[size]) for size in range(len(CARD_NUMBERS) + 1)]


def turn(fixed: bytes, engine: Engine, events_told: int, seed: int) -> bytes:
    """Return a `Request` of one turn, for the seat to move. `fixed` holds for the whole round."""
    state = engine.state()
    hand, discards = _cards(state["hands"][engine.to_move]), _cards(engine.discards)
    pieces = [
        fixed,
        _HAND[len(hand)],
        hand,
        _DISCARDS[len(discards)],
        discards,
        _ROLES[engine.stock_size, engine.attacker, engine.defender, engine.taking, engine.cap],
        _SEED,
        seed.to_bytes(4, "little"),
    ]
    for held in state["hands"]:
        seen = _cards(known) if (known := held & engine.exposed) else b""
        pieces += _HAND_SIZE[held.bit_count()], _SEEN_CARDS[len(seen)], seen
    for move in engine.legal_moves():
        pieces.append(_MOVE[move.code])
    for card in state["attacks"]:
        pieces.append(_ATTACK[card])
    for card in state["defences"]:
        pieces.append(_DEFENCE[card])
    for event in state["events"][events_told:]:
        pieces.append(_EVENT[event])
    whole = b"".join(pieces)
    return _TURN[len(whole)] + whole


def result(message: pb.RoundResult, engine: Engine, events_told: int) -> bytes:
    """Return a `Request` of this result, with the events that its seat has not been told."""
    events = [_LAST_EVENT[event] for event in engine.state()["events"][events_told:]]
    whole = b"".join([message.SerializeToString(), *events])
    return _RESULT[len(whole)] + whole
