"""Holds what a Python bot imports. A bot is a `play(view)` function, or a class that has one."""

from arena.durak import PASS, TAKE, Card, Event, EventKind, Move, Pair, Rules, Suit, View
from arena.durak.view import RoundResult
from arena.sdk.parameters import parameter

__all__ = [
    "PASS",
    "TAKE",
    "Card",
    "Event",
    "EventKind",
    "Move",
    "Pair",
    "RoundResult",
    "Rules",
    "Suit",
    "View",
    "parameter",
]
