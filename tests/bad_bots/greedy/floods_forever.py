"""Prints as fast as it can, and never answers."""

import os
import time


def play(view):
    while time.process_time() < 20:
        os.write(1, b"flood " * 10_000)
