"""Answers, but only after two seconds."""

import time


def play(view):
    for _ in range(20):
        time.sleep(0.1)
    return view.legal_moves[0]
