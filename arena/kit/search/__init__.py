"""Searches for a move: by playouts, in a tree, or to the end of a two-player endgame."""
