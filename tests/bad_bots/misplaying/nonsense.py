"""Forgets to return its move."""


def play(view):
    min(view.legal_moves)
