"""Reads positions that are written as text, for testing a bot."""

from collections import Counter

from arena.durak import DECK, Card, Deal, IllegalMove, Position, Rules, Suit
from arena.durak.engine import engine_in
from arena.durak.masks import mask_of
from arena.durak.position import engine_of
from arena.durak.round import engine_for
from arena.durak.rules import MAX_PLAYERS, rules_for


def position(
    hands: str,
    *,
    trump: str | None = None,
    stock: str = "",
    table: str = "",
    attacker: int = 0,
    rules: Rules | str = "basic",
) -> Position:
    """Return a position, as in `position("6C 9H | 7C TH", stock="8D AS", table="9C/JC 9D")`.

    `hands` are by seat, as they are now. `stock` is in drawing order and its last card sets trumps;
    with no stock, give the suit as `trump`. `table` has the attacker's cards, each with the card
    that beat it after a slash. All other cards have been discarded. Raise ValueError if the text
    cannot be read, or the rules forbid the table.
    """
    held = [_cards(hand) for hand in hands.split("|")]
    to_draw = _cards(stock)
    pairs = _pairs(table)
    named = Counter(card for cards in (*held, *pairs, to_draw) for card in cards)
    if twice := [card for card, times in named.items() if times > 1]:
        raise ValueError(f"{twice[0]} is named twice")
    if not 2 <= len(held) <= MAX_PLAYERS:
        raise ValueError(f"write 2 to {MAX_PLAYERS} hands with | between them, not {len(held)}")
    if attacker not in range(len(held)):
        raise ValueError(f"attacker must be a seat from 0 to {len(held) - 1}, not {attacker!r}")
    rules = rules_for(len(held), rules)

    # The table's cards go back to their hands and are played, so that the rules check them.
    held[attacker] += [pair[0] for pair in pairs]
    held[(attacker + 1) % len(held)] += [card for pair in pairs for card in pair[1:]]
    if not all(held):
        raise ValueError("every seat needs a card, in its hand or on the table")
    discards = [card for card in DECK if card not in named]
    face_up = to_draw or [_drawn_trump(trump, discards)]
    if trump is not None and face_up[-1].suit != trump.upper():
        raise ValueError(f"the stock ends in {face_up[-1]}, so trumps are not {trump}")
    state = engine_for(Deal(tuple(map(tuple, held)), tuple(face_up), attacker), rules).state()
    state["discards"], state["stock"] = mask_of(discards), state["stock"] if to_draw else []
    made = Position(engine_in(state))
    for card in (card for pair in pairs for card in pair):
        _lay(card, made)
    return made


def _lay(card: Card, made: Position) -> None:
    try:
        made.play(card)
    except IllegalMove as error:
        raise ValueError(f"the table cannot be played: {error}") from None
    if made.is_over or not engine_of(made).table:
        raise ValueError(f"the bout would have ended with {card}, so no seat is to move in it")


def _pairs(table: str) -> list[list[Card]]:
    pairs = []
    for word in table.replace(",", " ").split():
        names = word.split("/")
        if len(names) > 2 or not all(names):
            raise ValueError(f"{word!r:.60} is neither a card nor a pair such as 9C/JC")
        pairs.append([Card(name) for name in names])
    if any(len(pair) == 1 for pair in pairs[:-1]):
        raise ValueError(
            "only the table's last card may be unbeaten: reach a take or a transfer with play()"
        )
    return pairs


def _cards(text: str) -> list[Card]:
    return [Card(word) for word in text.replace(",", " ").split()]


def _drawn_trump(trump: str | None, discards: list[Card]) -> Card:
    """Return a trump to stand as the face-up card: a discard if possible, as views track it."""
    if trump is None or trump.upper() not in list(Suit):
        raise ValueError("with no stock, give the trump suit as one of C, D, H and S")
    return next(card for card in (*discards, *DECK) if card.suit == trump.upper())
