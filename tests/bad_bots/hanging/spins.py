"""Hangs at its first turn, computing."""

import time


def play(view):
    while time.process_time() < 60:
        pass
