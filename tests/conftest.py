"""Fixtures for every test, and the rule that CI allows no skips."""

import os
import subprocess
import sys

import pytest

from arena import contest


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    """No test can reach the home or the database of the person who runs it."""
    for name in [name for name in os.environ if name.startswith("ARENA_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("ARENA_HOME", str(tmp_path / "home"))


@pytest.fixture
def home(tmp_path):
    with contest.Home(tmp_path / "home") as home:
        yield home


@pytest.fixture
def arena(tmp_path):
    """Runs the real command in `tmp_path`, and checks its exit code."""

    def run(*words, exits=0, **options):
        command = [sys.executable, "-m", "arena", *map(str, words)]
        options = {"cwd": tmp_path, "timeout": 180, "encoding": "utf-8"} | options
        done = subprocess.run(command, capture_output=True, **options)
        assert done.returncode == exits, done.stdout + done.stderr
        return done

    return run


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI allows no skips: {report.longrepr[2]}"
    return report
