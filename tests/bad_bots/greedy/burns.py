"""Answers at once, while so many children compute, in and out of its turn, for up to 20 s."""

import subprocess

from arena.sdk import parameter

BURN = "while ((SECONDS < 20)); do :; done"
children = []


def play(view):
    if not children:
        for _ in range(parameter("children", 1)):
            command = ["bash", "-c", f"read; {BURN}"]
            children.append(
                subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
            )
        for child in children:
            child.stdin.close()
    return view.legal_moves[0]
