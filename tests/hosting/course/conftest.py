"""Gives a course, and shortens the trials of its many hand-ins, which other tests cover."""

import pytest

from arena.contest.submission import trials
from tests.hosting.course.making import Course


@pytest.fixture
def course(home, tmp_path):
    return Course(home, tmp_path)


@pytest.fixture(autouse=True)
def _short_trials(monkeypatch):
    monkeypatch.setattr(trials, "MAX_TRIAL_ROUNDS", 3)
    monkeypatch.setattr(trials, "MAX_TABLES", 2)
