"""Times whole `arena tournament run` commands, start-up and database included."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from arena import contest
from arena.contest.shipped import SAMPLES, STARTERS
from tests.bench import baseline


class Measured(NamedTuple):
    seconds: float
    rounds: int
    decisions: int
    bytes_on_disk: int

    @property
    def speed(self):
        return self.decisions / self.seconds


def arena(*words):
    begun = time.perf_counter()
    subprocess.run([sys.executable, "-m", "arena", *words], check=True, capture_output=True)
    return time.perf_counter() - begun


def measure(*options, bots=2, bot=SAMPLES["lowest"]):
    """A round robin of copies of a bot."""
    with tempfile.TemporaryDirectory() as folder, contest.Home(folder, "") as home:
        for number in range(bots):
            contest.submit(home, bot, f"copy-{number}")
        home.close()
        seconds = arena("--home", folder, "tournament", "run", "--name=b", "--seed=b", *options)
        size = sum(file.stat().st_size for file in Path(folder).glob("arena.db*"))
        moves = [len(stored.record.moves) for stored in contest.export(home, "b")]
    return Measured(seconds, len(moves), sum(moves), size)


def against_baseline(what, *options, **field):
    before = baseline.decisions_a_second()
    measured = measure(*options, **field)
    yardstick = (before + baseline.decisions_a_second()) / 2
    print(
        f"{what}: {measured.speed / yardstick:.2f} times the baseline"
        f" ({measured.speed:,.0f} decisions a second against {yardstick:,.0f};"
        f" {measured.rounds:,} rounds in {measured.seconds:.1f} s)"
    )
    return measured


def speed():
    measured = against_baseline("Two bots, 1,500 series", "--series=1500")
    print(f"On disk: {measured.bytes_on_disk / measured.rounds:.0f} bytes a round")
    against_baseline("Two bots, 3,000 series", "--series=3000")


def one_table():
    against_baseline("Two bots, 3,000 series, one table a message", "--series=3000", "--tables=1")


def lines():
    for language in ("cpp", "rust", "go", "java"):
        what = f"Two {language} starters, 1,500 series"
        against_baseline(what, "--series=1500", bot=STARTERS[language])


def wide_field():
    against_baseline("40 bots, 10 series a pairing", "--series=10", bots=40)


def workers():
    """One, two, two, one: a drift in the machine's speed cancels out."""
    seconds = {1: 0, 2: 0}
    for count in (1, 2, 2, 1):
        seconds[count] += measure("--series=3000", f"--workers={count}").seconds
    print(f"Two workers: {seconds[1] / seconds[2]:.2f} times the speed of one")


def sandbox():
    """Off, on, on, off: a drift in the machine's speed cancels out."""
    seconds = {"off": 0, "required": 0}
    for choice in ("off", "required", "required", "off"):
        with mock.patch.dict(os.environ, ARENA_SANDBOX=choice):
            seconds[choice] += measure("--series=1500").seconds
    print(f"With the sandbox: {seconds['off'] / seconds['required']:.0%} of the speed without")


def start_up():
    with tempfile.TemporaryDirectory() as folder:
        for command in ("--help", "bots"):
            seconds = statistics.median(arena("--home", folder, command) for _ in range(9))
            print(f"arena {command}: {seconds:.2f} s")


def demo():
    print(f"The demo: {arena('demo'):.1f} s")
