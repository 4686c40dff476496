"""Implements the game of Durak, with no I/O, clock or randomness of its own."""

import sys

from arena.durak.cards import DECK, PASS, TAKE, Card, Move, Suit
from arena.durak.deal import Deal
from arena.durak.events import Event, EventKind
from arena.durak.outcome import Fault, Outcome, Reason
from arena.durak.position import IllegalMove, Position
from arena.durak.round import Record, Round
from arena.durak.rules import Rules
from arena.durak.view import Pair, RoundResult, View

# Pickles made by 0.1.0 look for these two classes in the modules that they had then.
sys.modules["arena.durak.record"] = sys.modules[Record.__module__]
sys.modules["arena.durak.result"] = sys.modules[RoundResult.__module__]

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
