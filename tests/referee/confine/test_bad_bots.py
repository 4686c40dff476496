"""The folder of bad bots against a good one, in the sandbox, however its limits are held."""

from contextlib import closing

import psutil
import pytest

from arena.durak import Reason
from arena.referee.confine import cgroup
from arena.referee.workers.pool import Worker
from tests.referee.jobs import bad, job_of, needs_sandbox, records, speaking_badly, written
from tests.referee.watching import alive, groups_of

pytestmark = needs_sandbox

GREEDY = {
    "fills_memory": Reason.MEMORY,
    "fills_memory_in_children": Reason.MEMORY,
    "fills_scratch": Reason.CRASH,
    "starts_many_children": Reason.CRASH,
}
LATE = {
    "answers_late": Reason.TIMEOUT,
    "spins": Reason.TIMEOUT,
    "floods_forever": Reason.TIMEOUT,
    "ignores_signals": Reason.TIMEOUT,
    "leaves_a_daemon": Reason.TIMEOUT,
}
THINKS = """
import time

def play(view):
    until = time.process_time() + 0.05
    while len(view.history) < 8 and time.process_time() < until:
        pass
    return view.legal_moves[0]
"""


@pytest.fixture(params=["watched", *["cgroups"] * bool(cgroup.parents())])
def _each_kind_of_limits(request, tmp_path, monkeypatch):
    if request.param == "watched":
        monkeypatch.setenv("ARENA_CGROUP", str(tmp_path / "no such group"))


@pytest.fixture
def play_cleanly(tmp_path_factory, monkeypatch):
    """Plays a job on one core, and checks that the first bot is blameless and nothing is left."""
    temporary = tmp_path_factory.mktemp("t")
    monkeypatch.setattr(
        "arena.referee.system.processes.short_temporary_folder", lambda: str(temporary)
    )

    def play(job):
        before = set(psutil.Process().children(recursive=True))
        with closing(Worker(max(psutil.Process().cpu_affinity()))) as worker:
            result = worker.play(job)
            ours = set(psutil.Process().children(recursive=True)) - before
            assert ["arena.referee.workers.worker" in each.cmdline() for each in ours] == [
                True,
                True,
            ]
            assert list(temporary.glob("*/*")) == []
        assert (alive(ours), groups_of(ours), list(temporary.iterdir())) == ([], [], [])
        assert result.conduct[0].incidents == []
        assert sorted(result.played) == job.meetings
        return result

    return play


def faults_by_name(job, result):
    """For each bad bot, the seat and reason of each fault in its round and in the mirror."""
    return {
        job.setup.programs[meeting.lineup[1]].name: [
            fault[:2] for series in both for record in records(series) for fault in record.faults
        ]
        for meeting, both in result.played.items()
    }


def from_both_seats(reasons):
    return {name: [(1, reason), (0, reason)] for name, reason in reasons.items()}


@pytest.mark.usefixtures("_each_kind_of_limits")
def test_limits_hold_for_a_bots_whole_tree(tmp_path, play_cleanly):
    bots = [written(tmp_path), *(bad(tmp_path, name) for name in GREEDY)]
    job = job_of(bots, memory=128 * 2**20, processes=64, scratch=8 * 2**20)
    result = play_cleanly(job)
    assert faults_by_name(job, result) == from_both_seats(GREEDY)
    memory, _, scratch, children = (result.conduct[at].incidents[0].detail for at in (1, 2, 3, 4))
    assert memory == "it used more than 128 MB of memory"
    assert result.conduct[1].peak_memory >= job.setup.limits.memory
    assert "No space left" in scratch
    assert "BlockingIOError" in children or "more than 64 processes" in children


def test_bots_that_answer_late_twice_or_never_lose_their_own_rounds(tmp_path, play_cleanly):
    rude = dict.fromkeys(("twice", "huge"), Reason.PROTOCOL)
    bots = [bad(tmp_path, name) for name in LATE] + [speaking_badly(tmp_path, it) for it in rude]
    job = job_of([written(tmp_path), *bots], move_time=0.3)
    assert faults_by_name(job, play_cleanly(job)) == from_both_seats(LATE | rude)


def test_a_bot_that_never_connects_forfeits_and_the_job_ends(tmp_path, play_cleanly):
    silent = written(tmp_path, name="silent")
    (silent.folder / "bot.toml").write_text('run = "sleep 120"')
    job = job_of([written(tmp_path), silent], startup_time=1.5)
    assert faults_by_name(job, play_cleanly(job)) == from_both_seats({"silent": Reason.STARTUP})


def test_a_burner_neither_times_out_another_bot_nor_stops_the_job(tmp_path, play_cleanly):
    burner = bad(tmp_path, "burns")._replace(parameters={"children": "16"})
    result = play_cleanly(job_of([written(tmp_path, THINKS), burner], move_time=0.3))
    assert {each.reason for each in result.conduct[1].incidents} <= {Reason.TIMEOUT}
