"""Fixtures for every test, the order in which files run, and the rule that CI allows no skips."""

import gc
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from functools import cache
from pathlib import Path
from unittest import mock

import pytest
import typer
from threadpoolctl import threadpool_limits

from arena import contest
from arena.cli.main import main
from arena.referee.system.processes import usable_cores
from arena.store import upgrade
from tests.in_process import playing_in_process
from tests.postgresql import PostgreSQL, move_to_postgresql

LONG_FILES = [
    "server/test_restarting.py",
    "contest/cluster/test_mishaps.py",
    "contest/cluster/test_workers.py",
    "sample_bots/test_starters.py",
    "server/test_journey.py",
    "server/test_deploying.py",
    "server/pages/test_progress.py",
    "store/test_postgresql.py",
    "sample_bots/test_training.py",
    "hosting/course/test_whole_course.py",
    "promises/test_repeating.py",
    "compiled/test_forms.py",
]
"""They restart servers or runs, use clusters, build, train or grade a class. They are `long`."""
SLOWEST_FILES = [
    *LONG_FILES,
    "test_docs.py",
    "server/pages/test_replay.py",
    "server/pages/test_game.py",
    "server/pages/test_public.py",
    "server/pages/test_finals.py",
    "server/pages/test_every_route.py",
    "hosting/organiser/test_settling.py",
    "releases/test_releases.py",
    "cli/remote/test_remote.py",
    "referee/confine/test_bad_bots.py",
]
"""They begin first, so that no core is left idle while one of them ends the run."""


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    """No test can reach the home or the database of the person who runs it."""
    for name in [name for name in os.environ if name.startswith("ARENA_")]:
        if name != "ARENA_ENGINE":
            monkeypatch.delenv(name)
    monkeypatch.setenv("ARENA_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def postgresql():
    """A server that tests share. Whoever stops it starts it again."""
    with PostgreSQL() as server:
        yield server


@pytest.fixture(autouse=True)
def database_url(_own_home, request, monkeypatch):
    """Empty for the home's SQLite file, unless a mark from `tests.postgresql` says otherwise."""
    if getattr(request, "param", "sqlite") == "sqlite":
        return ""
    url = request.getfixturevalue("postgresql").new_database()
    monkeypatch.setenv("ARENA_DATABASE_URL", url)
    return url


@pytest.fixture(scope="session")
def _empty_tables(tmp_path_factory):
    with contest.Home(tmp_path_factory.mktemp("empty"), database_url="") as home:
        contest.bots(home)
    return home.path / "arena.db"


@pytest.fixture(autouse=True)
def _migrated_once(_empty_tables, request, monkeypatch):
    """A new SQLite database gets a copy of the tables, except in the tests of the store."""

    def copy_or_upgrade(database, really=upgrade.upgrade):
        if not database.is_sqlite or Path(database.url.database).stat().st_size:
            really(database)
            return
        with closing(sqlite3.connect(_empty_tables)) as tables, database.engine.connect() as new:
            tables.backup(new.connection.driver_connection)

    if request.path.parent.name != "store":
        monkeypatch.setattr(upgrade, "upgrade", copy_or_upgrade)


@pytest.fixture
def home(tmp_path, database_url):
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


_built_once = cache(typer.main.get_command)
"""Typer would build all the commands again for each call, which takes longer than most of them."""


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    """Like `arena`, but in this process, which saves a second a call."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(typer.main, "get_command", _built_once)
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)

    def run(*words, exits=0):
        command = ["arena", *map(str, words)]
        capfd.readouterr()
        with (
            mock.patch.object(sys, "argv", command),
            mock.patch.dict(os.environ),
            pytest.raises(SystemExit) as ending,
        ):
            main()
        done = subprocess.CompletedProcess(command, ending.value.code, *capfd.readouterr())
        assert done.returncode == exits, done.stdout + done.stderr
        return done

    return run


@pytest.fixture
def _in_process():
    """Tests ask for this with the mark `in_process`."""
    with playing_in_process():
        yield


@pytest.fixture(scope="session")
def _played_cup(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cup")
    (folder / "mine.py").write_text("def play(view):\n    return view.legal_moves[0]\n")
    with contest.Home(folder / "home", database_url="") as home, playing_in_process():
        contest.submit(home, folder / "mine.py")
        settings = contest.Settings(series=24, seed="cup", limits=contest.Limits(move_time=30))
        contest.run_tournament(home, ["mine", "lowest", "random"], name="cup", settings=settings)
    return home.path


@pytest.fixture
def cup(_played_cup, home):
    """The test's home, in which the submitted bot mine, lowest and random have played `cup`."""
    shutil.copytree(_played_cup, home.path)
    if home.database_url:
        move_to_postgresql(home)
    return home


def pytest_sessionstart():
    """A shell starts background jobs deaf to Ctrl-C, and their children would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Run more tests at once than there are cores, since many of them mostly wait."""
    return len(usable_cores()) + 2


def pytest_ignore_collect(collection_path, config):
    """Each test process imports every file, so spare it those whose mark is not asked for."""
    if collection_path.match("test_*.py"):
        is_long = any(collection_path == Path(__file__).parent / file for file in LONG_FILES)
        if config.option.markexpr == ("not long" if is_long else "long"):
            return True
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    places = {Path(__file__).parent / file: place for place, file in enumerate(SLOWEST_FILES)}
    items.sort(key=lambda item: places.get(item.path, len(places)))
    for item in items:
        if places.get(item.path, len(places)) < len(LONG_FILES):
            item.add_marker("long")
    threadpool_limits(1)  # beside other tests, NumPy's threads would mostly wait for each other
    gc.freeze()  # what is loaded by now stays, and need not be searched for garbage again


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI allows no skips: {report.longrepr[2]}"
    return report
