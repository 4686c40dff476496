"""Uses what this release adds for a bot. Each move depends on the view alone, not on the search."""

from zlib import crc32

from arena.kit import evaluate, ismcts
from arena.sdk import View, parameter

SALT = parameter("salt", 0)


def play(view: View) -> str:
    if not view.history:
        assert set(evaluate(view, 2, infer=True)) == set(view.legal_moves)
        assert ismcts(view, iterations=4)
    assert view.time_left > view.time_bank
    facts = [SALT, *view.hand, view.stock_size, len(view.history), view.time_increment]
    choice = crc32(" ".join(map(str, facts)).encode())
    if view.stock_size == 0:
        view.note(f"ход {choice % 100}")
    return str(view.legal_moves[choice % len(view.legal_moves)])
