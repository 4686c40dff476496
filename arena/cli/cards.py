"""Cards in colour. They keep their notation, so nothing rests on telling colours apart."""

from collections.abc import Iterable

from rich.text import Text

from arena.durak import Card, Suit

_COLOURS = {Suit.CLUBS: "green", Suit.DIAMONDS: "bright_blue", Suit.HEARTS: "red", Suit.SPADES: ""}


def coloured(cards: Iterable[Card], trump: Suit) -> Text:
    """Four colours for four suits, and trumps bold and underlined."""
    return Text(" ").join(
        Text(str(card), _COLOURS[card.suit] + (" bold underline" if card.suit == trump else ""))
        for card in cards
    )
