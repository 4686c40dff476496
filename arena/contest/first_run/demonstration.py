"""Plays a whole small contest in a temporary home."""

import tempfile

from arena.contest.lifecycle.starting import run_tournament
from arena.contest.play.runner import Run
from arena.contest.reports.reporting import Report
from arena.contest.settings import Settings
from arena.contest.shipped import SAMPLES
from arena.contest.submission.submitting import Refusal, submit_all
from arena.errors import ArenaError
from arena.store.home import Home

BOTS = ("random", "lowest", "thrifty", "counter")
"""The champion is left out, since its thinking would take minutes."""
SERIES = 40


def demo(run: Run | None = None) -> Report:
    """Play a round robin of sample bots and return its report. No home is touched or kept."""
    with tempfile.TemporaryDirectory(prefix="arena-demo-") as folder, Home(folder, "") as home:
        for result in submit_all(home, [SAMPLES[name] for name in BOTS]):
            if isinstance(result, Refusal):
                raise ArenaError(result.reason)
        return run_tournament(home, name="demo", settings=Settings(series=SERIES), run=run)
