"""Shortens the trial of each hand-in, which other tests cover, since a course has many."""

import pytest

from arena.contest.submission import trials


@pytest.fixture(autouse=True)
def _short_trials(monkeypatch):
    monkeypatch.setattr(trials, "MAX_TRIAL_ROUNDS", 3)
    monkeypatch.setattr(trials, "MAX_TABLES", 2)
