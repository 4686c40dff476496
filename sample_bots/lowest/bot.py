"""Plays its lowest legal card, trumps last. The lesson: give each move a cost, pick the least."""

from arena.sdk import Move, View


def play(view: View) -> Move:
    def cost(move: Move) -> int:
        if move.card is None:  # take or pass: only when no card can be played
            return 1000
        return move.card.rank + (100 if move.card.suit == view.trump else 0)

    return min(view.legal_moves, key=cost)
