"""Plays well enough, but prints a great deal, and not all of it text."""

import os


def play(view):
    os.write(2, b"\0\xff" * 1000)
    print("chatter " * 20_000, "the end")
    return view.legal_moves[0]
