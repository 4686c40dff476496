"""Raises an exception at every turn."""


def play(view):
    print("about to divide")
    return 1 / 0
