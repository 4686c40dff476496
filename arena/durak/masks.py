"""Holds sets of cards or moves as integers, in which bit n stands for the code n."""

from collections.abc import Iterable
from functools import cache

from arena.durak.cards import DECK, MOVES, Card, Move, Suit

SAME_RANK = tuple(0b1111 << (card.code // 4 * 4) for card in DECK)


def mask_of(cards: Iterable[Card | Move]) -> int:
    mask = 0
    for card in cards:
        mask |= 1 << card.code
    return mask


def codes_in(mask: int) -> list[int]:
    codes = []
    while mask:
        lowest = mask & -mask
        codes.append(lowest.bit_length() - 1)
        mask ^= lowest
    return codes


def cards_in(mask: int) -> tuple[Card, ...]:
    return tuple([DECK[code] for code in codes_in(mask)])


def moves_in(mask: int) -> tuple[Move, ...]:
    return tuple([MOVES[code] for code in codes_in(mask)])


def beats(card: Card, attack: Card, trump: Suit, any_suit: bool) -> bool:
    if (card.suit == trump) != (attack.suit == trump):
        return card.suit == trump
    return card.rank > attack.rank and (any_suit or card.suit == attack.suit)


@cache
def beaters(trump: Suit, any_suit: bool) -> tuple[int, ...]:
    """Return, for each card's code, the mask of the cards that beat it."""
    return tuple(
        mask_of(card for card in DECK if beats(card, attack, trump, any_suit)) for attack in DECK
    )
