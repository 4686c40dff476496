"""Plays a card that it does not hold."""


def play(view):
    return view.unseen[0] if view.unseen else view.discards[0]
