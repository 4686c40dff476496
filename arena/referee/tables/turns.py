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


class Writer:
    """A Writer encodes fields. Like protobuf, it leaves out a number that is 0 and an empty list.

    It keeps spare room, since growing a bytearray by each byte would take half of its time.
    """

    def __init__(self) -> None:
        self._room, self._size = bytearray(256), 0

    def written(self) -> bytes:
        return bytes(self._room[: self._size])

    def extend(self, data: bytes) -> None:
        for byte in data:
            self._put(byte)

    def number(self, field: int, number: int) -> None:
        if number:
            self.varint(field << 3 | VARINT)
            self.varint(number)

    def fixed32(self, field: int, number: int) -> None:
        if number:
            self.varint(field << 3 | FIXED32)
            for byte in range(4):
                self._put(number >> 8 * byte & 255)

    def numbers(self, field: int, numbers: list[int]) -> None:
        if numbers:
            start = self.begin(field)
            for number in numbers:
                self.varint(number)
            self.end(start)

    def message(self, field: int, message: bytes) -> None:
        start = self.begin(field)
        self.extend(message)
        self.end(start)

    def begin(self, field: int) -> int:
        """Begin a list or a message, with one byte for its length, and return where it starts."""
        self.varint(field << 3 | SIZED)
        self._put(0)
        return self._size

    def end(self, start: int) -> None:
        """Fill in the length of what began at `start`. A long one moves up, to make room for it."""
        if self._size - start < 128:
            self._room[start - 1] = self._size - start
        else:
            body, self._size = self._room[start : self._size], start - 1
            self.varint(len(body))
            self._room[self._size : self._size + len(body)] = body
            self._size += len(body)

    def varint(self, number: int) -> None:
        while number >= 128:
            self._put(number & 127 | 128)
            number >>= 7
        self._put(number)

    def _put(self, byte: int) -> None:
        if self._size == len(self._room):
            self._room += bytes(self._size)
        self._room[self._size] = byte
        self._size += 1


class Teller:
    """A Teller writes the messages of one round, and remembers which events each seat knows."""

    def __init__(self, table_id: int, series: Series, engine: Engine) -> None:
        self._table_id, self._round_number = table_id, series.round_number
        self._score = series.score[:]
        self._engine, self._events = engine, [] if engine.events is None else engine.events
        self._told = [0] * 5

    def write_turn(self, out: Writer, seed: int) -> None:
        """Add the turn of the seat to move."""
        engine = self._engine
        turn = out.begin(5)
        self._whereabouts(out, engine.to_move)
        _card_set(out, 4, engine.hands[engine.to_move])
        _moves(out, 5, engine.playable, 0)
        _moves(out, 5, engine.transferable, TRANSFER_CODE)
        if engine.refusal:
            out.message(5, _MOVES[engine.refusal])
        _pile(out, 6, engine.attacks, engine.attack_count)
        _pile(out, 7, engine.defences, engine.defence_count)
        out.number(8, _CARDS[engine.trump_card])
        out.number(9, engine.stock_size)
        hand_sizes = out.begin(10)
        for seat in range(engine.players):
            out.varint(bits.count(engine.hands[seat]))
        out.end(hand_sizes)
        for seat in range(engine.players):
            seen = out.begin(11)
            _card_set(out, 1, engine.hands[seat] & engine.exposed)
            out.end(seen)
        _card_set(out, 12, engine.discards)
        out.number(13, engine.attacker)
        out.number(14, engine.defender)
        out.number(15, engine.taking)
        out.number(16, engine.cap)
        out.numbers(17, self._score)
        out.fixed32(18, seed)
        self._news(out, 19, engine.to_move)
        out.end(turn)

    def results(self, places: Sequence[int], faulted: list[int], series: Series) -> list[bytes]:
        """Return each seat's result, once the series has counted the round."""
        ending = Writer()
        ending.numbers(5, list(places))
        ending.numbers(6, faulted)
        ending.numbers(7, series.score)
        ending.number(8, series.is_over)
        results = []
        for seat in range(self._engine.players):
            out = Writer()
            result = out.begin(4)
            self._whereabouts(out, seat)
            self._news(out, 4, seat)
            out.extend(ending.written())
            out.end(result)
            results.append(out.written())
        return results

    def note_answer(self) -> None:
        """Take note that the seat to move has read its turn."""
        self._told[self._engine.to_move] = len(self._events)

    def forget(self, seat: int) -> None:
        """Tell this seat the round from its start."""
        self._told[seat] = 0

    def _whereabouts(self, out: Writer, seat: int) -> None:
        out.number(1, self._table_id)
        out.number(2, self._round_number)
        out.number(3, seat)

    def _news(self, out: Writer, field: int, seat: int) -> None:
        for at in range(self._told[seat], len(self._events)):
            out.message(field, _event(self._events[at]))


@cache
def _event(code: int) -> bytes:
    return event_message(event_of(code)).SerializeToString()


def _moves(out: Writer, field: int, cards: int, first_code: int) -> None:
    while cards:
        out.message(field, _MOVES[first_code + bits.lowest(cards)])
        cards &= cards - 1


def _card_set(out: Writer, field: int, cards: int) -> None:
    if cards:
        start = out.begin(field)
        while cards:
            out.varint(_CARDS[bits.lowest(cards)])
            cards &= cards - 1
        out.end(start)


def _pile(out: Writer, field: int, cards: list[int], count: int) -> None:
    if count:
        start = out.begin(field)
        for at in range(count):
            out.varint(_CARDS[cards[at]])
        out.end(start)
