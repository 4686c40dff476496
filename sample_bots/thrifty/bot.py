"""Saves trumps and high cards while the stock lasts. The lesson: play by the stage of the round."""

from arena.sdk import PASS, Card, Move, View

KING = 13
LAST_REFILL = 6


def play(view: View) -> Move:
    cards = {move: move.card for move in view.legal_moves if move.card}
    if not cards:
        return view.legal_moves[0]
    move = min(cards, key=lambda move: (cards[move].suit == view.trump, cards[move].rank))

    # Early on, a good card thrown in is only swapped for an average one from the stock.
    # Near the end it is better to keep the attack, and every card played is a step to going out.
    if PASS in view.legal_moves and view.stock_size > LAST_REFILL and is_good(cards[move], view):
        return PASS
    return move


def is_good(card: Card, view: View) -> bool:
    return card.suit == view.trump or card.rank >= KING
