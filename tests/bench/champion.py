"""Measures the champion through the arena, against the clock, under `basic`."""

import shutil
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from arena import contest
from arena.contest.shipped import SAMPLES
from arena.ratings.share import Share
from tests.bench.release import sample_of_release

SOLVING_COUNTER = """
import counter

from arena.kit import Solver, sample


def play(view):
    liked = counter.play(view)
    if view.stock_size or len(view.legal_moves) == 1:
        return liked
    solver, endgame = Solver(seconds=(view.time_left - 0.01) / 2), sample(view)
    moves = sorted(view.legal_moves, key=lambda move: (move != liked, move.endswith(view.trump)))
    return next((move for move in moves if solver.value(endgame, move) != -1), liked)
"""
TREE_SEARCH = """
from arena.kit import ismcts


def play(view):
    return ismcts(view, iterations=3000, infer=True)
"""


def strength():
    with tempfile.TemporaryDirectory() as folder:
        solving, searching = Path(folder, "solving-counter"), Path(folder, "ismcts.py")
        solving.mkdir()
        shutil.copy(SAMPLES["counter"] / "bot.py", solving / "counter.py")
        (solving / "bot.py").write_text(SOLVING_COUNTER, encoding="utf-8")
        searching.write_text(TREE_SEARCH, encoding="utf-8")
        match(shutil.copytree(sample_of_release("champion"), Path(folder, "former")), series=300)
        match(SAMPLES["lowest"], series=380)
        match(solving, series=324)
        match(SAMPLES["thrifty"], series=60)
        match(searching, series=50)
        match(solving, series=100, move_time=0.01)


def match(rival, *, series, move_time=0.1):
    limits = contest.Limits(move_time=move_time)
    settings = contest.Settings(series=series, seed=f"measuring {rival.stem}", limits=limits)
    pairs = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as folder, contest.Home(folder, "") as home:
        report = contest.match(home, SAMPLES["champion"], rival, settings=settings)
        rounds = list(contest.export(home, report.tournament.name))
    first_series = min(stored.series for stored in rounds)
    for stored in rounds:
        won = stored.bots[stored.record.outcome.loser] != "champion"
        pairs[(stored.series - first_series) // 2][won] += 1
    share = Share()
    for pair in pairs.values():
        share.add(pair[True], 0, pair[False])
    low, high = share.interval()
    faults = Counter(f"{fault.bot}: {fault.reason}" for fault in report.faults)
    print(
        f"Against {rival.stem} at {move_time * 1000:.0f} ms: {share.value:.1%}"
        f" ({low:.1%} to {high:.1%}) of {share.rounds:,} rounds; faults: {dict(faults) or 'none'}",
        flush=True,
    )
