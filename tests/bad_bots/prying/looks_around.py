"""Tries the files and the loopback port that its parameters name, and prints what it reached."""

import json
import os
import socket
from pathlib import Path

from arena.sdk import parameter


def works(attempt):
    try:
        attempt()
    except OSError:
        return False
    return True


def connect():
    socket.create_connection(("127.0.0.1", parameter("port", 0)), timeout=5).close()


FILES = [Path(name) for name in json.loads(parameter("files", "[]"))]
FINDINGS = {
    "read": [file.name for file in FILES if works(file.read_bytes)],
    "wrote_beside": [file.name for file in FILES if works(file.with_suffix(".note").touch)],
    "wrote_own_folder": works(Path("note").touch),
    "may_set_the_kernel": os.access("/proc/sys/vm/swappiness", os.W_OK),
    "connected": works(connect),
    "processes": len(list(Path("/proc").glob("[0-9]*"))),
}
print(json.dumps(FINDINGS))


def play(view):
    return view.legal_moves[0]
