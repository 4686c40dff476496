"""What one seat may know of a round."""

import math
import time
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import NamedTuple

from arena.durak.cards import DECK, Card, Move, Suit
from arena.durak.events import Event
from arena.durak.masks import beats
from arena.durak.outcome import Outcome
from arena.durak.rules import Rules


class Pair(NamedTuple):
    """An attack card on the table, and the card that beat it, if any."""

    attack: Card
    defence: Card | None


@dataclass(kw_only=True)
class View:
    """All that a careful player in `seat` could know. Cards come lowest first."""

    rules: Rules
    seat: int
    hand: tuple[Card, ...]
    legal_moves: tuple[Move, ...]
    """Cards, then transfers, then `take` or `pass`. Empty when it is another seat's turn."""
    table: tuple[Pair, ...]
    """This bout's cards, in the order laid."""
    trump_card: Card
    """The face-up card under the stock. It is still given after it is drawn."""
    stock_size: int
    """Counts the face-up card."""
    hand_sizes: tuple[int, ...]
    """By seat."""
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

    @property
    def time_left(self) -> float:
        """Seconds until the move is due."""
        return self.deadline - time.perf_counter()

    @cached_property
    def rng(self) -> Random:
        """Use this for chance, and the same seed gives the same tournament."""
        return Random(self.seed)

    @property
    def trump(self) -> Suit:
        return self.trump_card.suit

    @property
    def is_defending(self) -> bool:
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
        """Whether `card` beats `attack` under this round's trumps and rules."""
        return beats(card, attack, self.trump, self.rules.beat_any_suit)


class RoundResult(NamedTuple):
    seat: int
    round_number: int
    outcome: Outcome
    faulted_seats: tuple[int, ...]
    history: tuple[Event, ...]
    score: tuple[int, ...]
    """By seat, this round included."""
    series_over: bool

    @property
    def won(self) -> bool:
        return self.seat in self.outcome.winners
