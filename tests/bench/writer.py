"""How fast one coordinator stores rounds, if its workers take no time at all."""

import pickle
import tempfile
import time
from concurrent.futures import Future
from contextlib import closing
from dataclasses import replace
from unittest import mock

from arena import contest
from arena.referee.workers.pool import WorkerPool
from tests.postgresql import PostgreSQL

SERIES = 40_000
WORKERS = 16


class Echo:
    """An executor that plays one real job, and then answers each at once with those rounds."""

    slots = WORKERS
    memory_for_job = 2**40
    series_in_flight = 0.0

    def __init__(self):
        self.pickled = None
        self.rounds = 0

    def submit(self, job, _listener):
        if self.pickled is None:
            with closing(WorkerPool(1)) as pool:
                real = pool.submit(job._replace(meetings=job.meetings[:100])).result()
            self.pickled, self.begun = pickle.dumps(real), time.perf_counter()
        copies = [pickle.loads(self.pickled) for _ in range(0, len(job.meetings), 100)]
        series = [each for copy in copies for each in copy.played.values()]
        played = dict(zip(job.meetings, series, strict=False))
        self.rounds += sum(len(rounds) for both in played.values() for rounds in both)
        (answer := Future()).set_result(replace(copies[0], played=played))
        return answer

    def close(self):
        self.seconds = time.perf_counter() - self.begun


def rounds_a_second(database_url):
    echo = Echo()
    with (
        tempfile.TemporaryDirectory() as folder,
        contest.Home(folder, database_url) as home,
        mock.patch("arena.contest.play.runner.WorkerPool", lambda _: echo),
    ):
        settings = contest.Settings(series=SERIES)
        contest.run_tournament(home, ["lowest", "thrifty"], settings=settings)
    return echo.rounds / echo.seconds


def ceiling():
    print(f"The writer, on SQLite: {rounds_a_second(''):,.0f} rounds a second")
    with PostgreSQL() as server:
        print(f"On PostgreSQL: {rounds_a_second(server.new_database()):,.0f} rounds a second")
