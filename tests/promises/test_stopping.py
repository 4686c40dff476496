"""However the command ends, it leaves no process, scratch folder, control group or lock."""

import contextlib
import os
import signal
import subprocess
import sys

import psutil
import pytest

from arena import contest
from arena.referee.confine import cgroup
from tests.referee.jobs import BAD_BOTS, needs_sandbox
from tests.referee.watching import (
    alive,
    family_with_daemon,
    groups_of,
    python_bots,
    running,
    wait_until,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux adopts daemons")


class BegunError(Exception):
    pass


def begin_resuming(home):
    def stop(progress):
        raise BegunError

    contest.resume(home, "cup", run=contest.Run(on_progress=stop))


@pytest.fixture(params=[pytest.param("required", marks=needs_sandbox), "off"])
def sandbox(request, monkeypatch):
    monkeypatch.setenv("ARENA_SANDBOX", request.param)
    return request.param


@pytest.fixture
def hung(tmp_path, sandbox):
    """A running tournament in which a bot hangs, and all the processes below it."""
    (tmp_path / "scratch").mkdir()
    bots = [BAD_BOTS / "hanging/leaves_a_daemon.py", "lowest"]
    words = ["tournament", "run", *bots, "--name", "cup", "--workers", "1", "--move-time", "2m"]
    with subprocess.Popen(
        [sys.executable, "-m", "arena", *words],
        env=os.environ | {"TMPDIR": str(tmp_path / "scratch")},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as command:
        family = []
        try:
            family += family_with_daemon(psutil.Process(command.pid))
            yield command, family
        finally:
            command.kill()
            for process in alive(family):
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()


def test_ctrl_c_leaves_nothing_and_says_how_to_go_on(hung, tmp_path):
    command, family = hung
    os.killpg(command.pid, signal.SIGINT)
    _, said = command.communicate(timeout=60)
    assert "arena tournament resume cup" in said
    assert "Traceback" not in said
    assert alive(family) == []
    assert list((tmp_path / "scratch").iterdir()) == []
    assert groups_of(family) == []


def test_a_second_runner_is_refused_until_kill_9_which_leaves_nothing(hung, home, tmp_path):
    command, family = hung
    with pytest.raises(contest.ArenaError, match="cup is already being played"):
        begin_resuming(home)
    command.kill()
    command.wait()
    with pytest.raises(BegunError):
        begin_resuming(home)
    wait_until(lambda: not alive(family))
    assert list((tmp_path / "scratch").iterdir()) == []
    assert groups_of(family) == []


def test_hung_bots_die_even_if_the_arena_and_its_workers_are_killed_at_once(hung, sandbox):
    command, family = hung
    ours = [psutil.Process(command.pid), *running(family, "arena.referee.workers.worker")]
    bots = python_bots(family)
    assert bots
    for stop in (signal.SIGSTOP, signal.SIGKILL):
        for process in ours:
            process.send_signal(stop)
    wait_until(lambda: not alive(bots if sandbox == "off" else family))
    wait_until(lambda: cgroup.sweep() or not groups_of(family))  # as the next run does
