"""Defines what everyone at the table sees happen. The engine logs each event as an integer."""

from enum import StrEnum
from functools import cache
from typing import NamedTuple

from arena.durak.cards import DECK, PASS_CODE, TAKE_CODE, TRANSFER_CODE, Card
from arena.durak.rules import HAND_SIZE, MAX_PLAYERS

# An event's code is `seat * PER_SEAT` plus one of these, or plus a move's own code.
DEFENDED, PICKED_UP, DISCARDED, WENT_OUT, DREW = 74, 110, 111, 112, 113
PER_SEAT = 128


class EventKind(StrEnum):
    """An EventKind names a move, or something that follows one, such as drawing cards."""

    ATTACK = "attack"
    DEFEND = "defend"
    TRANSFER = "transfer"
    TAKE = "take"
    PASS = "pass"
    PICK_UP = "pick_up"
    """The bout ended, and its defender picked up the table."""
    DISCARD = "discard"
    """The bout ended, and its defender had beaten every card."""
    DRAW = "draw"
    OUT = "out"


class Event(NamedTuple):
    """An Event is one thing that a seat did, or that happened to it, in sight of all."""

    kind: EventKind
    seat: int
    card: Card | None = None
    """The card played in an attack, a defence or a transfer."""
    drawn: int = 0
    """How many cards a `draw` took from the stock."""


_WITHOUT_CARD = {
    TAKE_CODE: EventKind.TAKE,
    PASS_CODE: EventKind.PASS,
    PICKED_UP: EventKind.PICK_UP,
    DISCARDED: EventKind.DISCARD,
    WENT_OUT: EventKind.OUT,
}


@cache
def event_of(code: int) -> Event:
    seat, what = divmod(code, PER_SEAT)
    if what in _WITHOUT_CARD:
        return Event(_WITHOUT_CARD[what], seat)
    if what >= DREW:
        return Event(EventKind.DRAW, seat, drawn=what - DREW)
    if what >= DEFENDED:
        return Event(EventKind.DEFEND, seat, DECK[what - DEFENDED])
    if what >= TRANSFER_CODE:
        return Event(EventKind.TRANSFER, seat, DECK[what - TRANSFER_CODE])
    return Event(EventKind.ATTACK, seat, DECK[what])


@cache
def _codes() -> dict[Event, int]:
    kinds = range(DREW + HAND_SIZE + 1)
    codes = (seat * PER_SEAT + what for seat in range(MAX_PLAYERS) for what in kinds)
    return {event_of(code): code for code in codes}


def code_of(event: Event) -> int:
    return _codes()[event]
