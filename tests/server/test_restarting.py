"""A real server that is paused, backed up and killed."""

import stat
import tarfile

import psutil

from arena import contest
from arena.hosting.access import CONSOLE
from arena.hosting.contestant import uploads
from arena.hosting.identity import accounts
from arena.hosting.organiser import organising
from arena.hosting.queues.upload_queue import judge_next
from tests.referee.watching import alive, python_bots
from tests.server.browsing import Client, stored_version
from tests.server.serving import GOOD_BOT, PASSWORD, eventually, joined, serving


def states(home):
    return [upload.state for upload in reversed(uploads.uploads(home, CONSOLE))]


def test_after_a_kill_nothing_is_left_running_and_nothing_is_lost(home, tmp_path, cli):
    member = joined(home, "student1@example.org", "mine")
    (home.path / "arena.toml").write_text('move_time = "30s"\n')
    organising.set_ladder(home, CONSOLE, False)
    for name in ("one", "two"):
        stored_version(home, name, f"import time; time.sleep(1)\n{GOOD_BOT}")

    with serving(home.path) as server, Client(server.url.rpartition(":")[2], member) as client:
        for source in (f"import time; time.sleep(1)\n{GOOD_BOT}", GOOD_BOT):
            assert client.submit("/entry/uploads", source).status_code == 303
        organising.start_tournament(home, CONSOLE, name="cup", series=2)
        root = psutil.Process(server.process.pid)
        eventually(lambda: python_bots(root.children(recursive=True)))
        family = root.children(recursive=True)
        server.process.kill()
        eventually(lambda: not alive(family))
    assert states(home)[-1] in uploads.WAITING

    with serving(home.path) as server, Client(server.url.rpartition(":")[2], member) as client:
        cli("backup", "backup.tar.gz")
        eventually(lambda: states(home) == ["accepted", "accepted"])
        eventually(lambda: organising.tournaments(home, CONSOLE)[0].is_finished)
        assert "accepted as version 2" in client.get("/entry").text
    assert [standing.faults for standing in contest.rankings(home, "cup")] == [0, 0]

    assert stat.S_IMODE((tmp_path / "backup.tar.gz").stat().st_mode) == 0o600
    with tarfile.open(tmp_path / "backup.tar.gz") as archive:
        archive.extractall(tmp_path / "restored")
    with contest.Home(tmp_path / "restored") as restored:
        while judge_next(restored):
            pass
        assert states(restored) == ["accepted", "accepted"]
        assert accounts.sign_in(restored, "student1@example.org", PASSWORD)
        assert contest.default_settings(restored).limits.move_time == 30
        assert contest.resume(restored, "cup").tournament.is_finished
