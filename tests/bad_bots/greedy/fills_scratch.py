"""Tries to write 100 MB at its first turn."""

import tempfile


def play(view):
    with tempfile.TemporaryFile() as file:
        for _ in range(100):
            file.write(bytes(2**20))
    return view.legal_moves[0]
