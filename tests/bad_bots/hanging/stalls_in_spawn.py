"""Hangs at its first turn in the state that usually means a wait for the disk."""

import os
import signal
import sys
import tempfile
from pathlib import Path

PIPE = Path(tempfile.gettempdir(), "pipe")
os.mkfifo(PIPE)


def play(view):
    signal.alarm(120)
    opening = (os.POSIX_SPAWN_OPEN, 0, str(PIPE), os.O_RDONLY, 0)  # nobody ever writes to it
    os.posix_spawn(sys.executable, [sys.executable, "-V"], {}, file_actions=[opening])
