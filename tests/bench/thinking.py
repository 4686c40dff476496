"""How much of the workers' time ends as stored thinking, with bots that take their time."""

import tempfile
from pathlib import Path

from arena import contest
from tests.bench.tournaments import arena
from tests.virtual_clock import round_robin, steady

SLEEPS = """
import time

def play(view):
    time.sleep({seconds})
    return min(view.legal_moves, key=lambda it: (not it.card, it.endswith(view.trump)))
"""


def really(bots, seconds, workers):
    """Return the share of the workers' time that the stored moves were meant to take."""
    with tempfile.TemporaryDirectory() as folder, contest.Home(Path(folder, "home"), "") as home:
        (bot := Path(folder, "sleeps.py")).write_text(SLEEPS.format(seconds=seconds))
        words = ["tournament", "run", f"{bot}:n=1..{bots}", "--series=2", f"--workers={workers}"]
        elapsed = arena("--home", home.path, *words, "--name=b", "--seed=b")
        moves = sum(len(stored.record.moves) for stored in contest.export(home, "b"))
    return moves * seconds / (workers * elapsed)


def real_run():
    virtually = round_robin([steady(0.005)] * 16, workers=2).busy
    print(f"16 bots, 5 ms, 2 workers: {really(16, 0.005, 2):.1%} real, {virtually:.1%} virtual")


def virtual_runs():
    for bots in (16, 120):
        for milliseconds in (5, 20, 100):
            runs = [round_robin([steady(milliseconds / 1000)] * bots, each) for each in (1, 2)]
            print(
                f"{bots} bots, {milliseconds} ms: {runs[0].busy:.1%} on 1 worker and"
                f" {runs[1].busy:.1%} on 2; a stop loses at most"
                f" {max(run.most_at_risk for run in runs):.0f} s; the time left is off by at most"
                f" {max(run.worst_forecast() for run in runs):.0%}"
            )
