"""Hangs before it connects."""

import time

time.sleep(120)


def play(view):
    return view.legal_moves[0]
