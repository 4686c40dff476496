"""Implements the game of Durak, with no I/O, clock or randomness of its own."""

from arena.durak.cards import DECK, PASS, TAKE, Card, Move, Suit
from arena.durak.deal import Deal
from arena.durak.events import Event, EventKind
from arena.durak.outcome import Fault, Outcome, Reason
from arena.durak.position import IllegalMove, Position
from arena.durak.round import Record, Round
from arena.durak.rules import Rules
from arena.durak.view import Pair, RoundResult, View

__all__ = [
    "DECK",
    "PASS",
    "TAKE",
    "Card",
    "Deal",
    "Event",
    "EventKind",
    "Fault",
    "IllegalMove",
    "Move",
    "Outcome",
    "Pair",
    "Position",
    "Reason",
    "Record",
    "Round",
    "RoundResult",
    "Rules",
    "Suit",
    "View",
]
