"""Dies by a signal at its first turn."""

import os
import signal


def play(view):
    os.kill(os.getpid(), signal.SIGKILL)
