"""Where the state lives, how large it grows, and sharing it."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from arena import contest
from arena.store.home import database_of, lock
from arena.store.tables import BotRow
from tests.in_process import in_process
from tests.postgresql import on_both_databases

# The imports take most of a command's time, so they are done before the start is given.
ON_THE_WORD = """
import arena.contest, arena.store.upgrade
from arena.cli.main import main
print(flush=True)
input()
main()
"""


def test_two_commands_at_once_on_a_new_home_both_work(home, tmp_path):
    commands = []
    for number in (1, 2):
        path = tmp_path / f"{number}.py"
        path.write_text(f"def play(view): return view.legal_moves[-{number - 1}]")
        words = [sys.executable, "-c", ON_THE_WORD, "submit", path, "--name", "same"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        commands.append(subprocess.Popen(words, text=True, **pipes))
    for command in commands:
        command.stdout.readline()
    with ThreadPoolExecutor() as threads:
        said = sorted(threads.map(lambda each: each.communicate("\n", timeout=120)[0], commands))
    assert [command.returncode for command in commands] == [0, 0]
    assert said == ["Submitted same@1.\n", "Submitted same@2.\n"]


@in_process
def test_a_round_takes_at_most_400_bytes_on_disk(cup):
    """The empty tables take 150 KB, so it takes some thousand rounds to show their own size."""
    contest.extend(cup, "cup", series=100)
    rounds = sum(1 for _ in contest.export(cup, "cup"))
    cup.close()
    assert sum(file.stat().st_size for file in cup.path.glob("arena.db*")) / rounds <= 400


@on_both_databases
def test_a_write_that_fails_stores_nothing(home):
    with pytest.raises(ZeroDivisionError), database_of(home).writing() as session:
        session.add(BotRow(name="a", key="a", current=1))
        session.flush()
        raise ZeroDivisionError
    with database_of(home).reading() as session:
        assert session.get(BotRow, 1) is None


@on_both_databases
@in_process
def test_a_reader_does_not_hold_up_a_writer(cup, tmp_path):
    reading = contest.export(cup, "cup")
    next(reading)
    (tmp_path / "late.py").write_text("def play(view): return view.legal_moves[0]")
    assert contest.submit(cup, tmp_path / "late.py").is_new
    assert next(reading).round == 2
    reading.close()


@on_both_databases
def test_a_held_lock_refuses_and_a_freed_one_does_not(cup):
    with lock(cup, "x"), pytest.raises(contest.ArenaError, match="busy"), lock(cup, "x", "busy"):
        pass
    with lock(cup, "x", "busy"):
        pass


def test_the_database_url_picks_another_database(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_DATABASE_URL", f"sqlite:///{tmp_path / 'other.db'}")
    with contest.Home() as home:
        assert contest.bots(home) == []
    assert (tmp_path / "other.db").exists()
    assert not (home.path / "arena.db").exists()


@pytest.mark.parametrize(
    "url", ["nonsense", "nosuchengine://", "mysql:///arena", "sqlite://host/a"]
)
def test_a_useless_database_url_is_named(url):
    with pytest.raises(contest.ArenaError, match="ARENA_DATABASE_URL cannot be used"):
        contest.bots(contest.Home(database_url=url))


def test_a_file_that_is_no_database_is_named_and_kept(home):
    home.path.mkdir()
    (home.path / "arena.db").write_text("notes " * 100)
    with pytest.raises(contest.ArenaError, match=r"arena\.db failed: file is not a database"):
        contest.bots(home)
    assert (home.path / "arena.db").read_text() == "notes " * 100
