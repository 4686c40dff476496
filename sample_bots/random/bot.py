"""Plays any legal move. The lesson: a bot is one function, from a view to a move."""

from arena.sdk import Move, View


def play(view: View) -> Move:
    # view.rng is seeded for this turn, so a tournament can be repeated. The random module is not.
    return view.rng.choice(view.legal_moves)
