"""Takes 200 MB at its first turn, and sits on it."""

import time


def play(view):
    held = b"x" * 200 * 2**20
    time.sleep(120)
    return held[:1]
