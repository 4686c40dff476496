"""Measures the commands that show a full round robin of 300 bots, and of 1,000."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from arena import contest
from tests.bench.ratings.speed import fill

FIELDS = (300, 1000)
COMMANDS = (
    "rankings",
    "tournament show simulated",
    "tournament show simulated --json",
    "report simulated --rounds 0 --out site",
)


def make_up(folder, bots):
    with contest.Home(folder, "") as home:
        fill(home, bots, pairs=1)


def measured(folder, words):
    """Seconds of processor time, the most MB resident, and the lines printed."""
    with tempfile.TemporaryFile() as output:
        command = [sys.executable, "-m", "arena", "--home", folder, *words.split()]
        process = subprocess.Popen(command, stdout=output, cwd=folder)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        assert process.returncode == 0
        output.seek(0)
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, sum(1 for _ in output)


def wide():
    for bots in FIELDS:
        with tempfile.TemporaryDirectory() as folder:
            # A child's peak memory begins at its parent's, so the parent must stay small.
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                pool.apply(make_up, (folder, bots))
            for words in COMMANDS:
                seconds, peak, lines = measured(folder, words)
                print(f"{bots:,} bots, `{words}`: {seconds:.1f} s, {peak:.0f} MB, {lines:,} lines")
            print(f"Its page has {Path(folder, 'site/index.html').stat().st_size / 1e3:.0f} kB")
