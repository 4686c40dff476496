"""What Windows needs, as far as any system can show it."""

import subprocess
import sys
from collections import Counter
from types import SimpleNamespace

import psutil
import pytest

from arena.referee.confine.watch import Watch
from arena.referee.job import Limits
from arena.referee.system import processes


@pytest.fixture
def _as_on_windows(monkeypatch):
    windows = SimpleNamespace(platform="win32", executable=sys.executable)
    monkeypatch.setattr(processes, "sys", windows)


@pytest.mark.usefixtures("_as_on_windows")
def test_each_suspension_is_undone_when_the_turn_begins(monkeypatch):
    counts, families = Counter(), iter([[1, 2], [1, 2, 3], [1, 3]])

    def count(pids, act):
        (counts.update if act is psutil.Process.suspend else counts.subtract)(pids)

    monkeypatch.setattr(processes, "_act_on", count)
    monkeypatch.setattr(processes, "family", lambda _: next(families))
    watch = Watch(Limits())
    watch._penalty = 1
    for _ in range(3):
        watch.turn_ends()
    assert counts == {1: 1, 2: 1, 3: 1}
    watch.turn_begins()
    assert counts == {1: 0, 2: 0, 3: 0}


@pytest.mark.usefixtures("_as_on_windows")
def test_a_command_with_quotes_reaches_the_shell_as_written():
    code = "import sys; print(sys.argv[1:], input()); sys.exit(3)"
    command = processes.shell_command(f'"{sys.executable}" -c "{code}" "my bot.js"')
    done = subprocess.run(command, input="heard\n", capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (3, "['my bot.js'] heard\n")
