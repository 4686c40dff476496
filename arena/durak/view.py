"""Defines what a bot is told: its view on each turn, and the result of each round."""

import math
import time
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import NamedTuple

from arena.durak.cards import DECK, Card, Move, Suit
from arena.durak.engine import beaters
from arena.durak.events import Event
from arena.durak.outcome import Outcome
from arena.durak.rules import Rules

MAX_NOTE_CHARACTERS = 100


class Pair(NamedTuple):
    """A Pair is an attack card on the table, with the card that beat it, if any."""

    attack: Card
    defence: Card | None


@dataclass(kw_only=True)
class View:
    """A View holds all that a careful player in `seat` could know. Cards come lowest first."""

    rules: Rules
    seat: int
    hand: tuple[Card, ...]
    legal_moves: tuple[Move, ...]
    """Cards come first, then transfers, then `take` or `pass`. Out of turn there are none."""
    table: tuple[Pair, ...]
    """This bout's cards, in the order laid."""
    trump_card: Card
    """The face-up card under the stock. It is still given after it is drawn."""
    stock_size: int
    """How many cards are left to draw, with the face-up card."""
    hand_sizes: tuple[int, ...]
    """How many cards each seat holds."""
    seen: tuple[tuple[Card, ...], ...]
    """By seat, the cards that everyone saw go to that hand and that are still there."""
    discards: tuple[Card, ...]
    attacker: int
    defender: int
    taking: bool
    """The defender has said `take`, and cards may still be thrown in."""
    attack_cap: int
    """The most attack cards that this bout may have."""
    history: tuple[Event, ...]
    """This round's events so far."""
    score: tuple[int, ...]
    """Points in this series, by seat."""
    round_number: int = 1
    seed: int = 0
    """The seed of `rng`."""
    deadline: float = field(default=math.inf, repr=False, compare=False)
    """When the move is due, on the clock of `time.perf_counter`."""
    time_bank: float = field(default=0.0, repr=False, compare=False)
    """The seconds of `time_left` that are the round's bank. They are used last, or else kept."""
    time_increment: float = field(default=0.0, repr=False, compare=False)
    """The seconds that the bank gains after each move."""
    _note = ""

    @property
    def time_left(self) -> float:
        """Seconds until the move is due."""
        return self.deadline - time.perf_counter()

    @cached_property
    def rng(self) -> Random:
        """A generator seeded for this turn. Use it, and one seed gives one tournament."""
        return Random(self.seed)

    @property
    def trump(self) -> Suit:
        return self.trump_card.suit

    @property
    def is_defending(self) -> bool:
        """Whether this seat is the bout's defender."""
        return self.seat == self.defender

    @property
    def opponent(self) -> int:
        """The seat faced in this bout: the attacker when defending, or else the defender."""
        return self.attacker if self.is_defending else self.defender

    @property
    def to_beat(self) -> Card | None:
        """The attack card that the defender must answer next."""
        return next((pair.attack for pair in self.table if pair.defence is None), None)

    @cached_property
    def unseen(self) -> tuple[Card, ...]:
        """The cards whose place this seat does not know: in the stock, or in another hand."""
        placed = {self.trump_card, *self.hand, *self.discards}.union(*self.seen, *self.table)
        return tuple(card for card in DECK if card not in placed)

    def beats(self, card: Card, attack: Card) -> bool:
        """Return whether `card` beats `attack` under this round's trumps and rules."""
        if not (isinstance(card, Card) and isinstance(attack, Card)):
            raise TypeError(
                f"beats takes two cards, such as `move.card`, not {card!r:.40} and {attack!r:.40}"
            )
        beating = beaters(attack.code, self.trump_card.code, self.rules.beat_any_suit)
        return bool(beating >> card.code & 1)

    def note(self, text: object) -> None:
        """Attach up to 100 characters to this turn's move. Only its author sees them in replays."""
        self._note = str(text)[:MAX_NOTE_CHARACTERS]


class RoundResult(NamedTuple):
    """A RoundResult tells the bot in `seat` how a round ended. Its `round_over` gets one."""

    seat: int
    round_number: int
    outcome: Outcome
    faulted_seats: tuple[int, ...]
    history: tuple[Event, ...]
    score: tuple[int, ...]
    """Each seat's points in the series, with this round counted."""
    series_over: bool

    @property
    def won(self) -> bool:
        """Whether this seat got a point for the round."""
        return self.seat in self.outcome.winners
