"""Exits at its first turn."""

import sys


def play(view):
    print("goodbye")
    sys.exit(3)
