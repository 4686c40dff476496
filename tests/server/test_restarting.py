"""A real server that is paused, backed up and killed."""

import secrets
import signal
import stat
import tarfile

import psutil

from arena import contest
from arena.contest.tournament import catalog
from arena.hosting.access import CONSOLE
from arena.hosting.contestant import uploads
from arena.hosting.identity import accounts
from arena.hosting.organiser import organising
from arena.hosting.queues.upload_queue import judge_next
from arena.store.home import database_of
from tests.in_process import playing_in_process
from tests.referee.watching import alive, python_bots
from tests.server.browsing import Client, stored_version
from tests.server.serving import GOOD_BOT, PASSWORD, THINKING_BOT, eventually, joined, serving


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


def test_a_pause_a_restart_and_a_kill_keep_what_is_stored_and_change_no_result(home, tmp_path):
    def begin(home, source):
        toml = 'move_time = "30s"\ntables = 2\nrules = "basic,points_to_win=1"\n'
        organising.set_ladder(home, CONSOLE, False)
        (home.path / "arena.toml").write_text(toml)
        for name in ("one", "two"):
            stored_version(home, name, source)
        organising.start_tournament(home, CONSOLE, name="cup", series=60, seed=seed)

    def cup():
        return organising.tournaments(home, CONSOLE)[0]

    def rounds(home):
        return [each.to_json() for each in contest.export(home, "cup")]

    def answers():
        with database_of(home).reading() as session:
            entrants = catalog.entrants_of(session, catalog.find(session, "cup"))
            return sum(sum(each.timings["answers"].values()) for each in entrants)

    def turn(switch):
        sent = client.submit("/organiser/tournaments/playing", tournament="cup", turn=switch)
        assert sent.status_code == 303

    def stop_once_more_is_stored(stop):
        before = cup().series_done
        shown = eventually(lambda: (now := cup()).series_done > before and now.series_done)
        family = psutil.Process(server.process.pid).children(recursive=True)
        bots = python_bots(family)
        stop()
        eventually(lambda: not alive(bots))
        kept.append(rounds(home))
        assert shown <= len(kept[-1]) == cup().series_done < 60

    seed, kept, organiser = secrets.token_hex(16), [], joined(home, "teacher@example.org")
    begin(home, THINKING_BOT)
    with (
        serving(home.path, "--workers=1") as server,
        Client(server.url.rpartition(":")[2], organiser) as client,
    ):
        stop_once_more_is_stored(lambda: turn("off"))
        eventually(lambda: not cup().is_playing)
        assert f"{len(kept[0])} of 60 series. These are kept" in client.get("/organiser/play").text
        turn("on")
        stop_once_more_is_stored(lambda: server.process.send_signal(signal.SIGTERM))
        assert server.process.wait(30) == 143  # it unwound, and was not killed by the signal
    with serving(home.path, "--workers=1") as server:
        stop_once_more_is_stored(server.process.kill)
    answered = answers()
    with serving(home.path, "--workers=1"):
        eventually(lambda: cup().is_finished)

    with contest.Home(tmp_path / "unbroken", "") as unbroken, playing_in_process():
        begin(unbroken, GOOD_BOT)
        contest.resume(unbroken, "cup")
        whole = rounds(unbroken)
    assert rounds(home) == whole
    assert all(each in whole for stored in kept for each in stored)
    assert answers() - answered <= sum(len(each["moves"]) for each in whole if each not in kept[-1])
