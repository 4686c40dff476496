"""Hangs at its first turn, deaf to every signal that asks it to end."""

import signal
import time

for asking in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
    signal.signal(asking, signal.SIG_IGN)


def play(view):
    time.sleep(120)
