"""Tries to start 150 children at its first turn, and waits."""

import subprocess
import time


def play(view):
    for _ in range(150):
        subprocess.Popen(["sleep", "120"], start_new_session=True)
    time.sleep(120)
