"""Holds the cards as they lie before a round's first move."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.durak.cards import Card
from arena.durak.rules import HAND_SIZE


@dataclass(frozen=True, slots=True)
class Deal:
    """A Deal holds each seat's hand, the stock and the leader before a round's first move."""

    hands: tuple[tuple[Card, ...], ...]
    stock: tuple[Card, ...]
    """The stock is in drawing order, with the face-up trump last."""
    leader: int
    """The seat that attacks first."""

    @classmethod
    def from_deck(cls, deck: Sequence[Card], players: int = 2, leader: int = 0) -> "Deal":
        """Deal six cards to each seat in turn, and put the next face up under the stock."""
        dealt = players * HAND_SIZE
        hands = tuple(tuple(deck[at : at + HAND_SIZE]) for at in range(0, dealt, HAND_SIZE))
        return cls(hands, (*deck[dealt + 1 :], deck[dealt]), leader)

    @property
    def trump_card(self) -> Card:
        """The face-up card under the stock, whose suit is trumps."""
        return self.stock[-1]
