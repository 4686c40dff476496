"""Reads the game's values from their messages, as `arena.wire` does with the protobuf library."""

from collections.abc import Iterable
from functools import lru_cache

from arena.durak import DECK, TAKE, Card, Event, EventKind, Move, Rules
from arena.durak.cards import MOVES
from arena.sdk.message import Message, written

_NUMBERS = {card: card.rank * 10 + card.code % 4 + 1 for card in DECK}
CARDS = {number: card for card, number in _NUMBERS.items()}
_EVENT_KINDS = dict(enumerate(EventKind, 1))
_PLAY, _TAKE, _PASS, _TRANSFER = 1, 2, 3, 4


def move_message(move: Move) -> bytes:
    if move.card is None:
        return written(1, _TAKE if move is TAKE else _PASS)
    return written(1, _TRANSFER if move.is_transfer else _PLAY) + written(2, _NUMBERS[move.card])


MOVES_BY_MESSAGE = {move_message(move): move for move in MOVES}


def move_from(data: bytes) -> Move:
    """Return the move of a message, even one that has its fields in another order, or new ones."""
    move = Message(data)
    return MOVES_BY_MESSAGE[written(1, move.number(1)) + written(2, move.number(2))]


def cards_from(numbers: Iterable[int]) -> tuple[Card, ...]:
    return tuple([CARDS[number] for number in numbers])


@lru_cache(maxsize=1024)
def event_from(data: bytes) -> Event | None:
    """Return the event of a message, or None if its kind is newer than this SDK."""
    event = Message(data)
    if (kind := _EVENT_KINDS.get(event.number(1))) is None:
        return None
    return Event(kind, event.number(2), CARDS.get(event.number(3)), event.number(4))


def rules_from(data: bytes) -> Rules:
    rules = Message(data)
    return Rules(
        players=rules.number(1),
        teams=rules.flag(2),
        max_attacks=rules.number(3) or None,
        throw_in_after_take=rules.flag(4),
        draws=rules.flag(5),
        transfer=rules.flag(6),
        beat_any_suit=rules.flag(7),
        points_to_win=rules.number(8),
    )
