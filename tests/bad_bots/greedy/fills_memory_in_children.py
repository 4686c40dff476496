"""Starts three children that take 60 MB each, and waits."""

import subprocess
import sys
import time

CHILD = "import time; held = b'x' * 60 * 2**20; time.sleep(120)"


def play(view):
    for _ in range(3):
        subprocess.Popen([sys.executable, "-S", "-c", CHILD])
    time.sleep(120)
