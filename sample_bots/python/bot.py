"""A Durak bot to build on. Try it with `arena check .` and `arena match . lowest`."""

from arena.sdk import Move, RoundResult, View

# ONE PROCESS PLAYS MANY TABLES AT ONCE. A global that changes would mix their games up.
# Here, at module level: what all tables share and none changes, such as weights.
# On `self`: whatever you remember about a game.
TRUMP_COST = 100


class Bot:
    """The arena makes one of these for each series."""

    def __init__(self) -> None:
        self.rounds_lost = 0

    def play(self, view: View) -> Move:
        """Return one of `view.legal_moves`. For chance use `view.rng`, so that games repeat."""

        def cost(move: Move) -> float:
            if move.card is None:  # take or pass
                return float("inf")
            return move.card.rank + (TRUMP_COST if move.card.suit == view.trump else 0)

        return min(view.legal_moves, key=cost)

    def round_over(self, result: RoundResult) -> None:
        """Optional."""
        self.rounds_lost += not result.won
