"""Whose shortage of memory it was, and which control groups can be used."""

import asyncio
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from arena.referee.blame import HostFaultError
from arena.referee.building.bots import build
from arena.referee.confine import cgroup
from arena.referee.job import Limits
from arena.referee.system import processes, usage
from arena.referee.tables.play import play_meetings
from tests.referee.jobs import FIRST, HOST, job_of, written

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="control groups are Linux's")

MB = 2**20


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"{text}\n")


@pytest.mark.parametrize(
    ("files", "is_the_hosts"),
    [
        ({"memory.events": "max 7\noom 1\noom_kill 1"}, False),
        ({"memory.events": "max 7\noom 0\noom_kill 1"}, True),
        ({"memory.oom_control": "oom_kill 1", "memory.max_usage_in_bytes": 64 * MB - 4096}, False),
        ({"memory.oom_control": "oom_kill 1", "memory.max_usage_in_bytes": 50 * MB}, True),
    ],
)
def test_a_kill_is_the_hosts_unless_the_group_reached_its_limit(tmp_path, files, is_the_hosts):
    group = cgroup.Cgroup([tmp_path], 64 * MB, 16)
    assert not group.lost_a_member()
    write(next(tmp_path.iterdir()), files)
    assert group.lost_a_member()
    assert bool(group.host_fault()) == is_the_hosts


@pytest.mark.parametrize("may_enter", [True, False])
def test_a_delegated_group_counts_only_if_a_child_can_enter_it(tmp_path, monkeypatch, may_enter):
    def mkdir(folder, mkdir=Path.mkdir):
        mkdir(folder)
        if not may_enter:
            mkdir(folder / "cgroup.procs")  # not even root can write to a folder

    write(tmp_path, {"cgroup.subtree_control": "memory pids"})
    monkeypatch.setenv("ARENA_CGROUP", str(tmp_path))
    monkeypatch.setattr(Path, "mkdir", mkdir)
    assert cgroup.parents.__wrapped__() == (tmp_path,) * may_enter


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/a/b:c", {"a/b:c/memory.max": 5 * MB, "a/memory.max": 9 * MB}),
        ("0::/a/b", {"a/b/memory.max": "max", "a/memory.max": 5 * MB, "c/memory.max": MB}),
        ("0::/", {"memory.max": 5 * MB}),
        ("0::/a", {"for/memory.max": 5 * MB}),
        ("4:memory:/a/b\n0::/", {"memory/a/memory.limit_in_bytes": 5 * MB}),
        ("4:memory:/docker/unseen", {"memory/memory.limit_in_bytes": 5 * MB}),
    ],
)
def test_the_tightest_group_around_us_bounds_the_memory(tmp_path, monkeypatch, membership, files):
    write(tmp_path, files | {"membership": membership})
    monkeypatch.setattr(usage, "_CGROUPS", tmp_path)
    monkeypatch.setattr(usage, "_MEMBERSHIPS", str(tmp_path / "membership"))
    monkeypatch.setenv("ARENA_CGROUP", str(tmp_path / "for" / "bots"))
    assert usage.usable_memory() == 5 * MB


if HOST.sandbox and len(cgroup.parents()) == 2:  # version 1, in which groups nest as they are

    @pytest.mark.parametrize("step", ["play", "build"])
    def test_a_real_shortage_around_a_bot_is_not_its_fault(tmp_path, monkeypatch, step):
        bot = written(tmp_path, "held = b'x' * 200 * 2**20\n" + FIRST)
        outer = cgroup.Cgroup(cgroup.parents(), 48 * MB, 512)
        for module in ("confine.cgroup", "bot.process"):
            monkeypatch.setattr(f"arena.referee.{module}.parents", lambda: outer._folders)
        monkeypatch.setattr(processes, "kill_descendants", lambda: None)  # they are the test's
        with pytest.raises(HostFaultError, match="the machine ran out of memory"):
            if step == "play":
                asyncio.run(play_meetings(job_of([bot, bot]), lambda _: None))
            else:
                (bot.folder / "bot.toml").write_text("build = 'python bot.py'")
                build(bot, replace(HOST, caches=(tmp_path / "cache",)), Limits())
        cgroup.sweep()
        outer.remove()
