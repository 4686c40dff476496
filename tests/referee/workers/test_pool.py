"""Workers: what a job hands back, and what is left when one is killed."""

import sys
from contextlib import closing

import psutil
import pytest

from arena.durak import Reason
from arena.referee.blame import HostFaultError
from arena.referee.workers.pool import WorkerPool
from tests.referee.jobs import FIRST, UNCONFINED, bad, confined_or_not, job_of, played, written
from tests.referee.watching import alive, family_with_daemon, running, wait_until

linux_only = pytest.mark.skipif(
    sys.platform != "linux", reason="it needs the process tree of Linux"
)


@pytest.fixture
def pool():
    with closing(WorkerPool(1)) as pool:
        yield pool


def root():
    """The process that the pool started. On Linux the worker proper is its one child."""
    return wait_until(lambda: running(psutil.Process().children(), "arena.referee.workers.worker"))[
        0
    ]


def test_a_job_out_of_time_hands_back_whole_meetings_only(tmp_path):
    job = job_of([written(tmp_path), written(tmp_path, name="second")], meetings=50, seconds=0)
    result = played(job)
    assert {met: len(series) for met, series in result.played.items()} == {job.meetings[0]: 2}
    assert result.handed_back == job.meetings[1:]


def test_meetings_come_back_once_each_while_the_job_runs_with_the_faults_of_their_own(
    tmp_path, pool
):
    slow = written(tmp_path, "import time\n" + FIRST.replace("return", "time.sleep(0.006); return"))
    job, parts = job_of([slow, bad(tmp_path, "sloppy")], meetings=24), []
    parts.append(pool.submit(job, parts.append).result())
    assert sorted(meeting for part in parts for meeting in part.played) == job.meetings
    assert sum(bool(part.played) for part in parts) > 1
    for part in filter(lambda part: part.played, parts):
        faulty = {
            meeting.series_number(rotation)
            for meeting, series in part.played.items()
            for rotation, (round_,) in enumerate(series)
            if round_.faults
        }
        assert {each.series for each in part.conduct[1].incidents} == faulty


def test_a_folder_too_deep_for_a_unix_socket_is_no_obstacle(tmp_path, monkeypatch):
    (deep := tmp_path / ("deep" * 30)).mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(deep))
    result = played(job_of([written(tmp_path), written(tmp_path, name="second")]))
    assert [(each.rounds, each.incidents) for each in result.conduct.values()] == [(2, [])] * 2
    assert not list(deep.iterdir())


@linux_only
def test_a_killed_worker_costs_nobody_anything(tmp_path, pool):
    job = job_of([written(tmp_path), written(tmp_path, name="second")], meetings=4)
    broken = pool.submit(job)
    (worker,) = wait_until(root().children)
    wait_until(lambda: worker.children() or broken.done())
    worker.kill()
    result = broken.result()
    assert result.played == pool.submit(job).result().played
    assert [conduct.incidents for conduct in result.conduct.values()] == [[], []]


@linux_only
def test_a_job_that_is_tried_again_leaves_out_what_it_had_handed_back(tmp_path, pool):
    def kill_at_the_first_hand_back(part):
        handed_back.extend(part.handed_back)
        if part.handed_back:
            root().children()[0].kill()

    slow = written(tmp_path, "import time\n" + FIRST.replace("return", "time.sleep(0.03); return"))
    job, handed_back = job_of([slow, written(tmp_path, name="b")], meetings=3, seconds=0), []
    last = pool.submit(job, kill_at_the_first_hand_back).result()
    assert (list(last.played), handed_back + last.handed_back) == (
        job.meetings[:1],
        job.meetings[1:],
    )


@linux_only
@confined_or_not
def test_killed_workers_leave_no_bot_or_daemon_and_the_third_stops_the_job(tmp_path, pool, host):
    future = pool.submit(job_of([written(tmp_path), bad(tmp_path, "leaves_a_daemon")], host=host))
    for _ in range(3):
        family = [root(), *family_with_daemon(root())]
        root().children()[0].kill()
        wait_until(lambda family=family: not alive(family))
    with pytest.raises(HostFaultError, match="died 3 times"):
        future.result()


@linux_only
def test_hung_bots_and_their_daemons_end_with_their_job(tmp_path, pool):
    bots = [written(tmp_path), bad(tmp_path, "leaves_a_daemon")]
    job = job_of(bots, host=UNCONFINED, move_time=0.3)
    incidents = pool.submit(job).result().conduct[1].incidents
    assert [each.reason for each in incidents] == [Reason.TIMEOUT] * 2
    (worker,) = root().children()
    assert worker.children() == []


@linux_only
def test_another_python_cannot_read_the_workers_input(tmp_path):
    python = tmp_path / "python"
    check = '[ "$(readlink /proc/self/fd/0)" = /dev/null ]'
    python.write_text(f'#!/bin/sh\n{check} && exec {sys.executable} "$@"')
    python.chmod(0o700)
    bot = written(tmp_path)._replace(python=str(python))
    result = played(job_of([bot, bot], host=UNCONFINED))
    assert len(result.played) == 1 and result.conduct[0].incidents == []
