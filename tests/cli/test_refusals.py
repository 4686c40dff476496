"""Bad input gets one clear message and changes nothing."""

import errno
import os
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from arena import contest
from arena.intake import opening

FILES = {
    "new.py": "def play(view):\n    return view.legal_moves[-1]\n",
    "broken.py": "import random\ndef play(view)\n    pass\n",
    "stray.py": "def play(view):\n    pass\nreturn 1\n",
    "idle.py": "def move(view):\n    pass\n",
    "folder/notes.txt": "To do: write a bot.\n",
}

REFUSED = {
    "submit gone.py": "There is no file or folder gone.py.",
    "submit ''": "The path is empty",
    "submit broken.py": "broken.py, line 2: syntax error",
    "submit stray.py": "stray.py, line 3: syntax error",
    "submit idle.py": "idle.py has no play",
    "submit folder": "no bot.py or bot.toml",
    "submit new.py --name Mine": "differs only in case from the bot mine",
    "submit new.py --name a:b": "cannot name a bot",
    "submit --all new.py": "There is no folder new.py",
    "submit --all folder/empty": "There are no hand-ins in",
    "check ''": "The path is empty",
    "check broken.py": "broken.py, line 2: syntax error",
    "withdraw mnie": "Did you mean mine?",
    "restore lowest": "No bot called lowest has been submitted",
    "logs mnie": "Did you mean mine?",
    "logs mine@2": "mine has no version '2'",
    "logs mine --tournament cap": "There is no tournament called cap",
    "new folder": "folder already exists",
    "new other --language javascrpt": "Did you mean javascript?",
    "match new.py lowst --series 3 --seed 1": "no bot called lowst. Did you mean lowest?",
    "match new lowest": "no bot called new. Did you mean new.py?",
    "match new.py mnie": "Did you mean mine?",
    "match new.py mine@2": "its last is mine@1",
    "match new.py broken.py": "broken.py, line 2",
    "match new.py ~nobody-at-all/bot.py": "There is no file or folder",
    "match new.py lowest --series 10000000": "Lower --series",
    "tournament run": "at least 2 bots, and has 1",
    "tournament run new.py": "at least 2 bots, and has 1",
    "tournament run new.py mine MINE@1": "mine is named twice",
    "tournament run new.py mine --name CUP": "already a tournament called cup",
    "tournament run new.py mine --name ''": "cannot name a tournament",
    "tournament run new.py mine --rules players=3": "at least 3 bots, and has 2",
    "tournament resume cap": "Did you mean cup?",
    "tournament show other": "`arena tournament list` lists them",
    "rankings --tournament cap --json": "There is no tournament called cap",
    "export cap": "There is no tournament called cap",
    "verify gone.jsonl": "gone.jsonl cannot be read",
    "verify new.py": "new.py, line 1: not JSON",
    "replay gone.jsonl": "There is no file gone.jsonl",
    "replay cup:1": "not a round's id",
    "replay cup:999:1": "no played series 999",
    "replay cup:1:99": "not 99",
    "bots --home new.py": "cannot be made",
}

MISUSED = {
    "match new.py mine --move-time soon": "not a duration",
    "match new.py mine --move-time 500": "not a duration",
    "match new.py mine --move-time 0s": "not a duration",
    "match new.py mine --startup-time -1s": "not a duration",
    "match new.py mine --time-bank 10+1": "not a time bank",
    "match new.py mine --time-bank 10s+": "not a time bank",
    "match new.py mine --time-bank 1s+2h": "increment must be 0, or from 1 ms to 1 hour",
    "match new.py mine --move-time 5h": "from 1 ms to 1 hour",
    "match new.py mine --series 0": "--series",
    "match new.py mine --workers 0": "--workers",
    "match new.py mine --seed ''": "A seed must be",
    "match new.py mine --rules poker": "unknown rule set",
    "match new.py": "Missing argument",
    "rankings --json --csv": "one of --json and --csv",
    "rankings --tournament cup --rules basic": "one of --tournament and --rules",
    "submit new.py idle.py --name both": "--name is for one bot",
    "check new.py --python nowhere": "There is no Python at nowhere",
    "bots --home ''": "It is empty",
}


@pytest.fixture(autouse=True)
def _files(tmp_path):
    (tmp_path / "folder" / "empty").mkdir(parents=True)
    for name, source in FILES.items():
        (tmp_path / name).write_text(source)


def state(home):
    with closing(sqlite3.connect(home.path / "arena.db")) as connection:
        return list(connection.iterdump()), sorted((home.path / "bots").rglob("*"))


@pytest.mark.parametrize("line", REFUSED)
def test_a_refusal_is_one_line_and_exit_1(cli, cup, line):
    before = state(cup)
    done = cli(*shlex.split(line), exits=1)
    [message] = done.stderr.splitlines()
    assert REFUSED[line] in message
    assert (done.stdout, state(cup)) == ("", before)


@pytest.mark.parametrize("line", MISUSED)
def test_wrong_usage_is_exit_2(cli, home, line):
    done = cli(*shlex.split(line), exits=2)
    assert MISUSED[line] in " ".join(done.stderr.replace("│", "").split())
    assert done.stdout == ""
    assert not home.path.exists()


@pytest.mark.parametrize(("path", "said"), [("new.py", "denied."), ("folder", "denied: new.py.")])
def test_an_unreadable_file_is_named_once(cli, monkeypatch, path, said):
    def deny(*_):
        raise PermissionError(errno.EACCES, "Permission denied", "new.py")

    monkeypatch.setattr(opening, "_read", deny)  # root may read anything
    assert f"Cannot read {path}: Permission {said}\n" in cli("check", path, exits=1).stderr


def with_files_up_to(size, *words):
    """Python ignores the signal, so a write past the limit fails as on a full disk."""
    pytest.importorskip("resource")
    code = (
        f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))\n"
        "from arena.cli.main import main; main()"
    )
    command = [sys.executable, "-B", "-c", code, *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def test_a_bot_that_fills_the_disk_leaves_nothing_behind(cup, tmp_path):
    (tmp_path / "folder" / "bot.py").write_text(FILES["new.py"])
    (tmp_path / "folder" / "data").mkdir()
    (tmp_path / "folder" / "data" / "weights").write_bytes(bytes(200_000))
    before = state(cup)
    done = with_files_up_to(100_000, "submit", tmp_path / "folder")
    [message] = done.stderr.splitlines()
    assert "Free some disk space" in message
    assert (done.returncode, state(cup)) == (1, before)


def test_a_schedule_that_fills_the_disk_is_not_stored(cup):
    before = state(cup)
    done = with_files_up_to(40_000, "tournament", "run", "mine", "lowest", "--series", 20_000)
    [message] = done.stderr.splitlines()
    assert "Free some disk space" in message
    assert (done.returncode, state(cup)) == (1, before)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_an_export_to_a_full_disk_fails_aloud(cup):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        command = [sys.executable, "-m", "arena", "export", "cup"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, timeout=120)
    [message] = done.stderr.splitlines()
    assert "Free some disk space" in message
    assert done.returncode == 1


@pytest.mark.parametrize(
    ("stop", "exits"),
    [(OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)), 1), (KeyboardInterrupt(), 130)],
)
def test_a_run_that_stops_says_how_to_go_on(cli, monkeypatch, stop, exits):
    def run_tournament(*_, run, **__):
        progress = {"series_done": 4, "series_in_flight": 0, "series": 10}
        progress |= {"seed_hash": None, "status": None}
        run.on_progress(contest.Progress(tournament="big cup", **progress))
        raise stop

    monkeypatch.setattr(contest, "run_tournament", run_tournament)
    said = cli("tournament", "run", exits=exits).stderr
    assert said.endswith('4 series are stored. Go on with: arena tournament resume "big cup"\n')
