"""A whole small contest in a home of its own."""

import tempfile

from arena.contest.playing import run_tournament
from arena.contest.reporting import Report
from arena.contest.roster import submit
from arena.contest.runner import Run
from arena.contest.settings import Settings
from arena.contest.shipped import SAMPLES
from arena.store.home import Home

SERIES = 40


def demo(run: Run | None = None) -> Report:
    """Submit the sample bots and play a round robin. Nothing is kept, and no home is touched."""
    with tempfile.TemporaryDirectory(prefix="arena-demo-") as folder, Home(folder, "") as home:
        for path in SAMPLES.values():
            submit(home, path)
        return run_tournament(home, name="demo", settings=Settings(series=SERIES), run=run)
