"""Follows the time and memory of a tournament, and of its export, up to a million rounds."""

import contextlib
import subprocess
import sys
import tempfile
import time

import psutil

from tests.bench import baseline
from tests.referee.watching import running

SERIES = (13_500, 135_000)
"""For about 100,000 rounds, and a million."""


def followed(folder, *words, output=subprocess.DEVNULL):
    """Seconds, and the most MB that the command and its workers have resident together."""
    begun, peak = time.perf_counter(), 0
    command = [sys.executable, "-m", "arena", "--home", folder, *words]
    process = psutil.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with contextlib.suppress(psutil.NoSuchProcess):
            ours = [process, *running(process.children(), "arena.referee.workers.worker")]
            peak = max(peak, sum(each.memory_info().rss for each in ours))
        time.sleep(0.25)
    assert process.returncode == 0
    return time.perf_counter() - begun, peak / 1e6


def million():
    for series in SERIES:
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as export:
            before = baseline.decisions_a_second()
            words = ["lowest:copy=1..2", "--name=b", "--seed=b", f"--series={series}"]
            seconds, peak = followed(folder, "tournament", "run", *words)
            yardstick = (before + baseline.decisions_a_second()) / 2
            export_seconds, export_peak = followed(folder, "export", "b", output=export)
            export.seek(0)
            rounds = sum(1 for _ in export)
        print(
            f"{rounds:,} rounds: {seconds / rounds * 1e6:.0f} µs each, the time of"
            f" {seconds / rounds * yardstick:.2f} baseline calls, in at most {peak:.0f} MB;"
            f" exported in {export_seconds:.0f} s and {export_peak:.0f} MB"
        )
