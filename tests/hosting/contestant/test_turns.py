import io
import zipfile

import pytest

from arena.hosting.contestant import uploads
from arena.hosting.queues.upload_queue import judge_next
from arena.referee.confine import sandbox
from arena.server.background.queue_workers import queue_workers
from tests.in_process import in_process
from tests.server.serving import GOOD_BOT, eventually, joined

pytestmark = pytest.mark.skipif(bool(sandbox.problem()), reason="bubblewrap does not work here")


@pytest.fixture
def students(home):
    found = [joined(home, f"student{at}", f"bot{at}").person for at in range(3)]
    (home.path / "arena.toml").write_text('move_time = "30s"\n')
    return found


def send(home, person, build=None):
    if build is None:
        return uploads.receive(home, person, "bot.py", [GOOD_BOT.encode()])
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("bot.py", GOOD_BOT)
        archive.writestr("bot.toml", f'build = "{build}"')
    return uploads.receive(home, person, "bot.zip", [packed.getvalue()])


def seen(home, person):
    return [(it.state, it.ahead) for it in reversed(uploads.uploads(home, person))]


@in_process
def test_entries_take_turns_and_each_keeps_its_own_order(home, students):
    eager, second, third = students
    for person in (eager, eager, eager, second):
        send(home, person)
    assert seen(home, eager) == [("queued", 0), ("queued", 2), ("queued", 3)]
    assert seen(home, second) == [("queued", 1)]
    judge_next(home)
    assert send(home, third).ahead == 2
    judge_next(home)
    assert seen(home, second) == [("accepted", 0)]
    assert seen(home, eager) == [("accepted", 0), ("queued", 0), ("queued", 2)]


def test_a_slow_build_holds_up_only_its_own_entry(home, students):
    slow, plain, quick = students
    send(home, slow, "sleep 600")
    send(home, slow, "sleep 601")
    send(home, slow)
    send(home, plain)
    failing = send(home, quick, "echo first line; seq 30; echo missing semicolon; exit 1")
    with queue_workers(home, 1):
        eventually(
            lambda: seen(home, plain) + seen(home, quick) == [("accepted", 0), ("refused", 0)]
        )
        assert seen(home, slow) == [("running", 0), ("queued", 1), ("queued", 2)]
    log = uploads.upload(home, quick, failing.id).log
    assert log.count("first line") == log.count("missing semicolon") == 1
    assert log.endswith("failed with exit code 1.")
