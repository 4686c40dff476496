"""Holds sets of cards as integers, in which bit n stands for the card with the code n."""

from collections.abc import Iterable

from arena.durak import bits
from arena.durak.cards import DECK, Card, Move

ALL_CARDS = 0xFFFFFFFFF
CLUBS = 0x111111111
"""Shifted by a suit's number, which is `code % 4`, this gives the cards of that suit."""


def mask_of(cards: Iterable[Card | Move]) -> int:
    """Return the mask of these cards. Moves have codes, and so a mask, in the same way."""
    return sum({1 << card.code for card in cards})


def codes_in(mask: int) -> list[int]:
    """Return the codes in a mask of cards, lowest first."""
    codes = []
    while mask:
        codes.append(bits.lowest(mask))
        mask &= mask - 1
    return codes


def cards_in(mask: int) -> tuple[Card, ...]:
    """Return the cards in a mask, lowest first."""
    return tuple([DECK[code] for code in codes_in(mask)])
