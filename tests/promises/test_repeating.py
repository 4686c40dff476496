"""Promises 4 and 5: the same seed gives the same result, however the run is cut up or broken."""

import json
import signal
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace
from zlib import crc32

import pytest

from arena import contest
from arena.durak import Round
from arena.durak.decks import Decks, turn_seed
from arena.referee.workers import pool
from tests.postgresql import on_both_databases
from tests.referee.jobs import AMPLE_SECONDS, BAD_BOTS

# Each move depends on every field of every view that the bot has had at this table.
DIGESTS = """
from zlib import crc32

class Bot:
    digest = 0

    def play(self, view):
        self.digest = crc32(repr(view).partition("(")[2].encode(), self.digest)
        return view.legal_moves[self.digest % len(view.legal_moves)]
"""
# Goes on in small jobs, and sends itself a signal as soon as it has stored one.
INTERRUPTED = """
import signal, sys
from arena import contest
from arena.contest.play import job_size

job_size.MAX_SIZE, seen = 4, set()

def watch(progress):
    seen.add(progress.series_done)
    if len(seen) > 1:
        signal.raise_signal(int(sys.argv[1]))

contest.resume(contest.Home(), "cup", run=contest.Run(workers=2, on_progress=watch))
"""
SETTINGS = contest.Settings(
    series=16,
    seed="again",
    rules=contest.Rules(points_to_win=1),
    limits=contest.Limits(move_time=AMPLE_SECONDS),
)


def run(home, settings=SETTINGS, **how):
    (bot := home.path.parent / "digests.py").write_text(DIGESTS)
    bots = [bot, "random", BAD_BOTS / "misplaying/sloppy.py"]
    contest.run_tournament(home, bots, name="cup", settings=settings, run=contest.Run(**how))


def outcome(home):
    export = [json.dumps(stored.to_json()) for stored in contest.export(home, "cup")]
    return export, contest.rankings(home, "cup")


def series_done(home):
    return contest.tournaments(home)[0].series_done


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    with contest.Home(tmp_path_factory.mktemp("unbroken") / "home", "") as home:
        run(home, workers=1)
        yield home


def test_every_view_that_crosses_the_wire_is_the_engines(unbroken):
    rounds = [stored for stored in contest.export(unbroken, "cup") if "digests" in stored.bots]
    assert {stored.bots.index("digests") for stored in rounds} == {0, 1}
    for stored in rounds:
        round_, digest = Round(stored.record.deal, SETTINGS.rules), 0
        decks = Decks(SETTINGS.seed, (stored.series + 1) // 2)
        for number, (seat, move) in enumerate(stored.record.moves):
            if stored.bots[seat] == "digests":
                view = replace(round_.view(seat), seed=turn_seed(decks.seat_seed(1, seat), number))
                digest = crc32(repr(view).partition("(")[2].encode(), digest)
                assert move == view.legal_moves[digest % len(view.legal_moves)]
            round_.play(move)


def test_workers_tables_transport_and_sandbox_do_not_change_the_result(home, unbroken, monkeypatch):
    monkeypatch.setenv("ARENA_TRANSPORT", "tcp")
    monkeypatch.setenv("ARENA_SANDBOX", "off")
    run(home, replace(SETTINGS, limits=replace(SETTINGS.limits, tables=1)), workers=2)
    assert outcome(home) == outcome(unbroken)
    last = contest.rankings(home, "cup")[-1]
    assert (last.name, last.faults, bool(last.benched)) == ("sloppy", 20, True)


@on_both_databases
def test_host_faults_ctrl_c_and_kill_9_all_resume_to_the_unbroken_result(home, unbroken):
    with pytest.MonkeyPatch.context() as patch:
        # A worker needs its temporary folder to start a bot.
        gone = SimpleNamespace(mkdtemp=lambda **_: str(home.path.parent / "gone"))
        patch.setattr(pool, "tempfile", gone)
        with pytest.raises(contest.ArenaError, match=r"cannot start a bot.* \(3 tries\)"):
            run(home, workers=1)
    assert (series_done(home), contest.report(home, "cup").faults) == (0, [])

    files, away = home.path / "bots", home.path / "away"
    losing = contest.Run(workers=1, on_progress=lambda _: files.exists() and files.rename(away))
    with pytest.raises(contest.ArenaError, match=r"stored copy of .* is damaged"):
        contest.resume(home, "cup", run=losing)
    away.rename(files)
    assert (series_done(home), contest.report(home, "cup").faults) == (0, [])

    for stop in (signal.SIGINT, signal.SIGKILL):
        before, command = series_done(home), [sys.executable, "-c", INTERRUPTED, str(stop.value)]
        stopped = subprocess.run(command, capture_output=True, text=True, timeout=180)
        assert stopped.returncode == -stop, stopped.stderr
        assert before < series_done(home) < 3 * SETTINGS.series

    contest.resume(home, "cup", run=contest.Run(workers=1))
    assert outcome(home) == outcome(unbroken)


def test_resuming_a_finished_tournament_changes_nothing(unbroken):
    before = outcome(unbroken)
    contest.resume(unbroken, "cup")
    assert outcome(unbroken) == before
