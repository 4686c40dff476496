"""Saves trumps and high cards while the stock lasts. The lesson: play by the stage of the round."""

from arena.sdk import PASS, Card, Move, View

QUEEN = 12


def play(view: View) -> Move:
    cards = {move: move.card for move in view.legal_moves if move.card}
    if not cards:
        return view.legal_moves[0]
    move = min(cards, key=lambda move: (cards[move].suit == view.trump, cards[move].rank))

    # A card thrown in now is replaced from the stock, most likely by a worse one if it was good.
    # Once the stock is gone, every card played is a step towards going out.
    if PASS in view.legal_moves and view.stock_size and is_precious(cards[move], view):
        return PASS
    return move


def is_precious(card: Card, view: View) -> bool:
    return card.suit == view.trump or card.rank >= QUEEN
