"""Searches for a move: by playouts, in a tree, or to the end of a two-player endgame."""


class Search:
    """A used `Solver` that 0.1.0 pickled names this class. It is loaded, and then dropped."""


class _CheapestFirst(dict[int, bytes]):
    """Such a pickle names this class too."""
