"""Now and then raises or plays an illegal move, going by its view alone."""


def play(view):
    if view.seed % 16 == 0:
        raise RuntimeError("oops")
    if view.seed % 16 == 1:
        return "pass" if view.is_defending else "take"
    return view.legal_moves[0]
