"""Defines cards and moves. Each is a string, its own notation, so `move == "take"` works."""

from enum import StrEnum
from typing import Self

RANKS = "6789TJQKA"
LOWEST_RANK = 6


class Suit(StrEnum):
    """A Suit is one of the four suits, and equals its letter."""

    CLUBS = "C"
    DIAMONDS = "D"
    HEARTS = "H"
    SPADES = "S"


class _Notation(str):
    """A _Notation is a string with one shared instance per value, sorted by its `code`."""

    __slots__ = ("__dict__", "__weakref__", "code")  # a slot is read three times as fast

    code: int

    @classmethod
    def _make(cls, text: str, code: int) -> Self:
        made = str.__new__(cls, text)
        made.code = code
        return made

    def __repr__(self) -> str:
        return str(self)

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        return type(self), (str(self),)

    def __lt__(self, other: str) -> bool:
        return self.code < (other if isinstance(other, _Notation) else Move(other)).code

    def __le__(self, other: str) -> bool:
        return self.code <= (other if isinstance(other, _Notation) else Move(other)).code

    def __gt__(self, other: str) -> bool:
        return self.code > (other if isinstance(other, _Notation) else Move(other)).code

    def __ge__(self, other: str) -> bool:
        return self.code >= (other if isinstance(other, _Notation) else Move(other)).code


class Card(_Notation):
    """A Card is made from text such as `TH` or `10h`; other text raises ValueError.

    Cards sort by rank, then by suit.
    """

    __slots__ = ("rank", "suit")

    rank: int
    """The rank is 6 to 10, then 11 for a jack up to 14 for an ace."""
    suit: Suit

    def __new__(cls, text: str) -> "Card":
        card = _CARDS.get(_normalised(text))
        if card is None:
            raise ValueError(
                f"{text!r:.60} is not a card: write a rank of {RANKS} and a suit of CDHS, like TH"
            )
        return card


class Move(_Notation):
    """A Move is a card to play, `take`, `pass` or `transfer 9C`; other text raises ValueError.

    Moves sort as `legal_moves` lists them.
    """

    __slots__ = ("card", "is_transfer")

    card: Card | None
    """The card that leaves the hand; None for `take` and `pass`."""
    is_transfer: bool

    def __new__(cls, text: str) -> "Move":
        if isinstance(text, _Notation):
            return MOVES[text.code]
        move = _MOVES.get(_normalised(text))
        if move is None:
            raise ValueError(
                f"{text!r:.60} is not a move: write a card like TH, take, pass or transfer 9C"
            )
        return move


def _normalised(text: object) -> str:
    return " ".join(text.upper().replace("10", "T").split()) if isinstance(text, str) else ""


def _card(code: int) -> Card:
    rank, suit = code // 4, list(Suit)[code % 4]
    card = Card._make(RANKS[rank] + suit, code)
    card.rank, card.suit = LOWEST_RANK + rank, suit
    return card


def _move(text: str, code: int, card: Card | None) -> Move:
    move = Move._make(text, code)
    move.card, move.is_transfer = card, text.startswith("transfer")
    return move


# Stored rounds hold these codes, so they never change.
TRANSFER_CODE, TAKE_CODE, PASS_CODE = 36, 72, 73

DECK = tuple(_card(code) for code in range(36))
TAKE = _move("take", TAKE_CODE, None)
PASS = _move("pass", PASS_CODE, None)
MOVES = (
    *(_move(card, card.code, card) for card in DECK),
    *(_move(f"transfer {card}", TRANSFER_CODE + card.code, card) for card in DECK),
    TAKE,
    PASS,
)

_CARDS = {str(card): card for card in DECK}
_MOVES = {move.upper(): move for move in MOVES}
