"""Starts a daemon in a session of its own at its first turn, and hangs."""

import subprocess
import time


def play(view):
    subprocess.run("sleep 120 &", shell=True, start_new_session=True)
    time.sleep(120)
