"""Hangs at its first turn, asleep."""

import time


def play(view):
    print("asleep")
    time.sleep(120)
