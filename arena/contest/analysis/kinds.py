"""Names, in a player's words, how a move differs from a better one."""

from arena.durak import Card, Move, View

DEEP_STOCK = 8
"""The fewest cards in a stock that is called deep."""
HIGHEST_CHEAP_RANK = 11


def kind_of(view: View, played: Move, better: Move) -> str:
    """Return the words that follow the bot's name, such as `led high`."""
    if not view.stock_size:
        return f"{_in_the_endgame(view, played, better)} in the endgame"
    if played.is_transfer:
        return "made a poor transfer"
    if better.is_transfer:
        return "missed a transfer"
    if view.is_defending:
        return _in_defence(view, played.card, better.card)
    if played.card and better.card and not view.table:
        return _in_a_lead(view, played.card, better.card)
    return _in_adding(view, played.card, better.card)


def _in_the_endgame(view: View, played: Move, better: Move) -> str:
    if played.is_transfer or better.is_transfer:
        return "misjudged a transfer"
    if not played.card:
        return "took needlessly" if view.is_defending else "passed too soon"
    if view.is_defending:
        return "beat with the wrong card" if better.card else "beat instead of taking"
    return "added a card that it needed" if view.table else "led the wrong card"


def _in_defence(view: View, played: Card | None, better: Card | None) -> str:
    if played is None:
        if better and better.suit == view.trump:
            return "took rather than spend a trump"
        return "took when it could have beaten cheaply"
    if played.suit == view.trump and better and better.suit != view.trump:
        return "beat with a trump when a plain card would do"
    if better is None:
        if played.suit == view.trump and view.stock_size >= DEEP_STOCK:
            return "beat with a trump while the stock was deep"
        return "beat when it was better to take"
    if _price(view, played) > _price(view, better):
        return "beat with a higher card than it needed"
    if any(card and card.rank == better.rank for pair in view.table for card in pair):
        return "beat with a new rank when it held one from the table"
    return "beat with a low card that was better kept"


def _in_a_lead(view: View, played: Card, better: Card) -> str:
    if played.suit == view.trump != better.suit:
        return "led a trump"
    if _price(view, played) > _price(view, better):
        return "led high"
    if _price(view, played) == _price(view, better):
        return "led the right rank in the wrong suit"
    plain_ranks = [card.rank for card in view.hand if card.suit != view.trump]
    if plain_ranks.count(better.rank) > plain_ranks.count(played.rank):
        return "led low when it had more cards of a higher rank"
    return "led low when a higher card would press harder"


def _in_adding(view: View, played: Card | None, better: Card | None) -> str:
    if played is None:
        if better and _price(view, better) <= (False, HIGHEST_CHEAP_RANK):
            return "passed with a cheap card to add"
        return "passed when a high card or a trump was worth adding"
    if played.suit == view.trump:
        return "added a trump that was better kept"
    return "added the wrong card" if better else "added a plain card that was better kept"


def _price(view: View, card: Card) -> tuple[bool, int]:
    return card.suit == view.trump, card.rank
