"""A server never runs strangers' code unconfined, nor beside another server."""

import os

import pytest

from arena.contest import ArenaError, Home, rankings
from arena.contest.configuration import host_of
from arena.hosting.contestant import uploads
from arena.hosting.opening import open_contest
from arena.referee.confine import sandbox
from arena.server.background.queue_workers import queue_workers
from tests.server.browsing import stored_version
from tests.server.serving import GOOD_BOT, eventually, joined


@pytest.fixture
def problems(monkeypatch):
    """The sandbox works while this list is empty."""
    listed = []
    monkeypatch.setenv("ARENA_SANDBOX", "auto")
    monkeypatch.setattr(sandbox, "problem", lambda: listed[0] if listed else None)
    return listed


def test_a_second_server_on_one_sqlite_file_is_refused(home, tmp_path, problems):
    other = Home(tmp_path / "other", f"sqlite:///{home.path / 'arena.db'}")
    refused = pytest.raises(ArenaError, match="already being served")
    with open_contest(home), refused, open_contest(other):
        pass
    with open_contest(other) as opened:
        assert opened.invitation


def test_play_stops_if_the_sandbox_stops_working(home, problems):
    with open_contest(home) as opened:
        problems.append("it broke")
        with pytest.raises(ArenaError, match="sandbox is required"):
            host_of(opened.home)
    assert os.environ["ARENA_SANDBOX"] == "auto"


def test_the_process_that_plays_requires_the_sandbox_too(home, problems, monkeypatch, capfd):
    home.path.mkdir()
    for name in ("one", "two"):
        stored_version(home, name)
    monkeypatch.setenv("PATH", "")  # so the side processes find no bwrap
    said = []

    def has_refused():
        said.append(capfd.readouterr().err)
        return "Will try again: The sandbox is required" in "".join(said)

    with open_contest(home) as opened, queue_workers(opened.home, 1):
        eventually(has_refused)
    assert not any(standing.rounds_won for standing in rankings(home))


def test_without_a_sandbox_only_a_home_with_no_uploads_is_served(home, problems):
    problems.append("it is missing")
    with open_contest(home) as opened:
        assert opened.warnings == [
            "No uploads are taken, since there is no sandbox: it is missing."
        ]
    problems.clear()
    uploads.receive(home, joined(home, "student", "heron").person, "bot.py", [GOOD_BOT.encode()])
    problems.append("it is missing")
    with pytest.raises(ArenaError, match="holds uploaded bots"), open_contest(home):
        pass
