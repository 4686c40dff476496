"""Uses most of what this release offers a bot. Each move depends on all that it reads."""

from zlib import crc32

from arena.kit import play_out, sample
from arena.sdk import RoundResult, View, parameter

SALT = parameter("salt", 0)


class Bot:
    def __init__(self) -> None:
        self.wins = 0

    def play(self, view: View) -> str:
        assert view.time_left > 0
        assert play_out(sample(view)) is not None
        cards = " ".join(map(str, [*view.hand, view.trump_card]))
        counts = [SALT, self.wins, view.stock_size, len(view.table), len(view.history), *view.score]
        choice = crc32(f"{cards} {counts}".encode())
        return str(view.legal_moves[choice % len(view.legal_moves)])

    def round_over(self, result: RoundResult) -> None:
        self.wins += result.won
