"""Counts cards, with no search. The lesson: the view says much about the other hand.

`view.seen` has the cards that went to each hand in plain sight. `view.unseen` has those that are
nowhere in sight, not even among the discards. The weights were tuned by play against `lowest`.
"""

from collections.abc import Callable
from math import comb

from arena.sdk import TAKE, Card, Move, View


def play(view: View) -> Move:
    def cost(move: Move) -> float:
        if move.card is None:
            return cost_of_stopping(view, move)
        if view.is_defending:
            return worth(view, move.card) + risk_of_throw_in(view, move.card)
        return worth(view, move.card) - force(view, move.card)

    return min(view.legal_moves, key=cost)


def chance_of_holding(view: View, wanted: Callable[[Card], bool]) -> float:
    """How likely the opponent is to hold such a card. For two with no stock, this is 0 or 1."""
    seen = view.seen[view.opponent]
    if any(map(wanted, seen)):
        return 1
    hidden = view.hand_sizes[view.opponent] - len(seen)
    others = sum(not wanted(card) for card in view.unseen)
    return 1 - comb(others, hidden) / comb(len(view.unseen), hidden)


def worth(view: View, card: Card) -> float:
    """What it costs to part with a card. Long suits can spare one, and a lead should be cheap."""
    if view.table:
        by_rank, as_trump = 0.3, 8
    else:
        by_rank, as_trump = (2 if view.stock_size else 0.7), 16
    length = sum(held.suit == card.suit for held in view.hand)
    return by_rank * (card.rank - 10) + (as_trump if card.suit == view.trump else -2.5 * length)


def risk_of_throw_in(view: View, card: Card) -> float:
    """Defending with a new rank lets the attacker add cards of that rank."""
    if any(laid.rank == card.rank for laid in on_table(view)):
        return 0
    return 8 * chance_of_holding(view, lambda held: held.rank == card.rank)


def force(view: View, card: Card) -> float:
    """A good attack must be trumped or taken, and a good lead has more of its rank to follow."""
    if card.suit == view.trump:
        return 0
    easy = chance_of_holding(view, lambda held: held.suit != view.trump and view.beats(held, card))
    followers = 0 if view.table else sum(held.rank == card.rank for held in view.hand) - 1
    return 7 * (1 - easy) + 2 * followers


def cost_of_stopping(view: View, move: Move) -> float:
    """Early on, a take or pass that saves good cards is cheap, the more so with trumps laid."""
    if not view.stock_size:
        return 100
    trumps = sum(card.suit == view.trump for card in on_table(view))
    return (12 if move == TAKE else 10) + len(view.table) - 0.45 * view.stock_size - 3 * trumps


def on_table(view: View) -> list[Card]:
    return [card for pair in view.table for card in pair if card]
