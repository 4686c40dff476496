# cython: nonecheck=True
"""Writes what a seat is told, straight from the engine, in the bytes that protobuf would write.

Serialized messages merge when they are joined, so each turn or result is a part of a `Request`.
The numbers of the fields are those of bot.proto, and turns.pxd gives the C types.
"""

from collections.abc import Sequence
from functools import cache

from arena.durak import bits
from arena.durak.cards import MOVES, TRANSFER_CODE
from arena.durak.engine import Engine
from arena.durak.events import event_of
from arena.durak.series import Series
from arena.wire import CARD_NUMBERS, event_message, move_message

VARINT, SIZED, FIXED32 = 0, 2, 5
"""These are protobuf's wire types."""
_CARDS = bytes(CARD_NUMBERS)
_MOVES = [move_message(move).SerializeToString() for move in MOVES]


def begin_request(number: int) -> bytearray:
    """Return a `Request` that has only its id."""
    out = bytearray()
    _number(out, 1, number)
    return out


class Teller:
    """A Teller writes the messages of one round, and remembers which events each seat knows."""

    def __init__(self, table_id: int, series: Series, engine: Engine) -> None:
        self._table_id, self._round_number = table_id, series.round_number
        self._score = series.score[:]
        self._engine, self._events = engine, [] if engine.events is None else engine.events
        self._told = [0] * 5

    def write_turn(self, out: bytearray, seed: int) -> None:
        """Add the turn of the seat to move."""
        engine = self._engine
        turn = _open(out, 5)
        self._whereabouts(out, engine.to_move)
        _card_set(out, 4, engine.hands[engine.to_move])
        _moves(out, 5, engine.playable, 0)
        _moves(out, 5, engine.transferable, TRANSFER_CODE)
        if engine.refusal:
            _message(out, 5, _MOVES[engine.refusal])
        _pile(out, 6, engine.attacks, engine.attack_count)
        _pile(out, 7, engine.defences, engine.defence_count)
        _number(out, 8, _CARDS[engine.trump_card])
        _number(out, 9, engine.stock_size)
        hand_sizes = _open(out, 10)
        for seat in range(engine.players):
            _varint(out, bits.count(engine.hands[seat]))
        _close(out, hand_sizes)
        for seat in range(engine.players):
            seen = _open(out, 11)
            _card_set(out, 1, engine.hands[seat] & engine.exposed)
            _close(out, seen)
        _card_set(out, 12, engine.discards)
        _number(out, 13, engine.attacker)
        _number(out, 14, engine.defender)
        _number(out, 15, engine.taking)
        _number(out, 16, engine.cap)
        _numbers(out, 17, self._score)
        _fixed32(out, 18, seed)
        self._news(out, 19, engine.to_move)
        _close(out, turn)

    def results(self, places: Sequence[int], faulted: list[int], series: Series) -> list[bytes]:
        """Return each seat's result, once the series has counted the round."""
        ending = bytearray()
        _numbers(ending, 5, list(places))
        _numbers(ending, 6, faulted)
        _numbers(ending, 7, series.score)
        _number(ending, 8, series.is_over)
        results = []
        for seat in range(self._engine.players):
            out = bytearray()
            result = _open(out, 4)
            self._whereabouts(out, seat)
            self._news(out, 4, seat)
            out += ending
            _close(out, result)
            results.append(bytes(out))
        return results

    def note_answer(self) -> None:
        """Take note that the seat to move has read its turn."""
        self._told[self._engine.to_move] = len(self._events)

    def forget(self, seat: int) -> None:
        """Tell this seat the round from its start."""
        self._told[seat] = 0

    def _whereabouts(self, out: bytearray, seat: int) -> None:
        _number(out, 1, self._table_id)
        _number(out, 2, self._round_number)
        _number(out, 3, seat)

    def _news(self, out: bytearray, field: int, seat: int) -> None:
        for at in range(self._told[seat], len(self._events)):
            _message(out, field, _event(self._events[at]))


@cache
def _event(code: int) -> bytes:
    return event_message(event_of(code)).SerializeToString()


def _moves(out: bytearray, field: int, cards: int, first_code: int) -> None:
    while cards:
        _message(out, field, _MOVES[first_code + bits.lowest(cards)])
        cards &= cards - 1


def _card_set(out: bytearray, field: int, cards: int) -> None:
    if cards:
        start = _open(out, field)
        while cards:
            _varint(out, _CARDS[bits.lowest(cards)])
            cards &= cards - 1
        _close(out, start)


def _pile(out: bytearray, field: int, cards: list[int], count: int) -> None:
    if count:
        start = _open(out, field)
        for at in range(count):
            _varint(out, _CARDS[cards[at]])
        _close(out, start)


# Protobuf's encoding, which leaves out a number that is 0 and a list that is empty


def _number(out: bytearray, field: int, number: int) -> None:
    if number:
        _varint(out, field << 3 | VARINT)
        _varint(out, number)


def _fixed32(out: bytearray, field: int, number: int) -> None:
    if number:
        _varint(out, field << 3 | FIXED32)
        for byte in range(4):
            out.append(number >> 8 * byte & 255)


def _numbers(out: bytearray, field: int, numbers: list[int]) -> None:
    if numbers:
        start = _open(out, field)
        for number in numbers:
            _varint(out, number)
        _close(out, start)


def _message(out: bytearray, field: int, message: bytes) -> None:
    _varint(out, field << 3 | SIZED)
    _varint(out, len(message))
    out += message


def _open(out: bytearray, field: int) -> int:
    """Begin a list or a message, with one byte for its length, and return where it starts."""
    _varint(out, field << 3 | SIZED)
    out.append(0)
    return len(out)


def _close(out: bytearray, start: int) -> None:
    if len(out) - start < 128:
        out[start - 1] = len(out) - start
    else:
        length = bytearray()
        _varint(length, len(out) - start)
        out[start - 1 : start] = length


def _varint(out: bytearray, number: int) -> None:
    while number >= 128:
        out.append(number & 127 | 128)
        number >>= 7
    out.append(number)
