"""A server never runs strangers' code unconfined."""

import pytest

from arena.contest import ArenaError
from arena.contest.configuration import host_of
from arena.hosting.contestant import uploads
from arena.hosting.opening import open_contest
from arena.referee.confine import sandbox
from tests.server.serving import GOOD_BOT, joined


@pytest.fixture
def problems(monkeypatch):
    """The sandbox works while this list is empty."""
    listed = []
    monkeypatch.setenv("ARENA_SANDBOX", "auto")
    monkeypatch.setattr(sandbox, "problem", lambda: listed[0] if listed else None)
    return listed


def test_play_stops_if_the_sandbox_stops_working(home, problems):
    with open_contest(home):
        problems.append("it broke")
        with pytest.raises(ArenaError, match="sandbox is required"):
            host_of(home)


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
