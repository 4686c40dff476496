"""Colours cards. They keep their notation, so nothing rests on telling colours apart."""

from collections.abc import Iterable

from rich.text import Text

from arena.durak import Card, Suit, View

_COLOURS = {Suit.CLUBS: "green", Suit.DIAMONDS: "bright_blue", Suit.HEARTS: "red", Suit.SPADES: ""}


def coloured(cards: Iterable[Card], trump: Suit) -> Text:
    """Return the cards in a colour for each suit, with trumps bold and underlined."""
    return Text(" ").join(
        Text(str(card), _COLOURS[card.suit] + (" bold underline" if card.suit == trump else ""))
        for card in cards
    )


def position(view: View) -> Text:
    """Return four lines that show the trump, the table, the hand and the legal moves."""
    trump = view.trump
    pairs = [coloured(filter(None, pair), trump) for pair in view.table]
    lines = {
        "Trump": coloured([view.trump_card], trump) + f", {view.stock_size} in the stock",
        "Table": Text(", ").join(pairs) or Text("empty"),
        "Hand": coloured(view.hand, trump),
        "Legal": Text(", ".join(view.legal_moves)),
    }
    return Text("\n").join(Text.assemble(f"  {name:6}", line) for name, line in lines.items())
