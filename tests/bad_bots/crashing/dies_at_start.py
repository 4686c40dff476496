"""Cannot be imported."""

raise ImportError("no weights")


def play(view):
    return view.legal_moves[0]
