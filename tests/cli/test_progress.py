"""What the commands say of a run that is playing, and of one that stops."""

import signal
import time

import pytest

from arena import contest
from arena.cli.show.progress import showing_progress
from arena.contest.play.progress import Reporter
from arena.contest.play.runner import running
from arena.contest.tournament import catalog
from arena.store.home import database_of
from tests.in_process import in_process

LINES = {
    "0 of 360 series stored": {"series_done": 0, "series_in_flight": 0},
    "20 of 360 series stored, 0.4 more in play": {"series_in_flight": 0.44},
    "20 of 360 series stored, 106 more in play, about 2.5 min left": {"seconds_left": 150},
    "16 of 356 series stored, 106 more in play": {"series_dropped": 4},
    "20 series stored, 106 more in play, A has won 60%": {"status": (0.5, "A has won 60%")},
    "20 series stored, 106 more in play, at most 8 h left": {
        "status": (0.5, "at most 8 h left"),
        "seconds_left": 8 * 3600,
    },
    "20 series stored, 106 more in play, about 30 s left, at most 8 h left": {
        "status": (0.5, "at most 8 h left"),
        "seconds_left": 30,
    },
}


@pytest.mark.parametrize("line", LINES)
def test_only_what_is_stored_counts_as_done(capfd, line):
    now = {"series_done": 20, "series_in_flight": 106.2, "series": 360, "status": None}
    with showing_progress(None, contest.Run()) as run:
        run.on_progress(contest.Progress(tournament="cup", seed_hash=None, **now | LINES[line]))
    assert capfd.readouterr().err == f"cup: {line}\n"


def ctrl_c():
    raise KeyboardInterrupt


def sigterm():
    signal.raise_signal(signal.SIGTERM)


def error():
    raise contest.ArenaError("It broke.")


@in_process
@pytest.mark.parametrize(
    ("words", "stop", "exits", "then"),
    [
        ("duel lowest random", ctrl_c, 130, "arena tournament resume duel-1"),
        ("duel lowest random", sigterm, 143, "arena tournament resume duel-1"),
        ("duel lowest random", error, 1, "arena tournament resume duel-1"),
        ("match lowest random", ctrl_c, 130, "arena tournament show match-1"),
        ("ladder lowest random", ctrl_c, 130, "run the same command."),
    ],
)
def test_a_stop_just_after_a_commit_counts_that_commit(
    home, cli, monkeypatch, words, stop, exits, then
):
    def report(self, *figures, report=Reporter.report):
        if contest.tournaments(home)[0].series_done:
            stop()
        report(self, *figures)

    monkeypatch.setattr(Reporter, "report", report)
    handler = signal.getsignal(signal.SIGTERM)
    said = cli(*words.split(), "--move-time=30s", exits=exits).stderr.splitlines()[-1]
    kept = {each.series for each in contest.export(home, contest.tournaments(home)[0].name)}
    assert kept and f"{len(kept)} series" in said and said.endswith(then)
    assert signal.getsignal(signal.SIGTERM) == handler


def test_another_shell_sees_it_playing_and_is_not_told_to_resume(cup, cli):
    def publish(**values):
        with database_of(cup).writing() as session:
            catalog.find(session, "cup").sqlmodel_update(values)

    with database_of(cup).writing() as session:
        catalog.add_meetings(session, row := catalog.find(session, "cup"), [(0, 1)] * 14, first=37)
    publish(heard_at=time.time() + 600, series_in_play=6, seconds_left=150)
    with running(cup, row):
        shown = cli("tournament", "show", "cup"), cli("tournament", "list")
    for done in shown:
        assert "laying now: 72 of 100 series, 6 more in play, about 2.5 min left." in done.stdout
        assert "resume" not in done.stderr and "unfinished" not in done.stdout
    # The lock is now free, as after kill -9.
    assert "Go on with: arena tournament resume cup" in cli("tournament", "show", "cup").stderr
    publish(heard_at=time.time() + 600)
    assert "unfinished" in cli("tournament", "list").stdout
    publish(queued=True)
    assert "waits for the server" in cli("tournament", "show", "cup").stderr
    assert "queued" in cli("tournament", "list").stdout
