"""Submitting and checking, with real builds and trials."""

import importlib.util
import os
import signal
import subprocess
import sys
import sysconfig
import tempfile
import venv
import zipfile
from pathlib import Path

import psutil
import pytest

from arena import contest
from arena.contest.submission import submitting
from tests.referee.building.wheels import serve
from tests.referee.watching import alive, family_with_daemon, wait_until

BOT = "def play(view):\n    return view.legal_moves[0]\n"
needs_sh = pytest.mark.skipif(sys.platform == "win32", reason="the commands are for sh")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def leftovers(home):
    return [*home.path.rglob("incoming-*"), *home.path.rglob("making-*")]


@needs_sh
def test_a_folder_of_hand_ins_gives_a_table_of_what_became_of_each(cli, home, tmp_path):
    files = {
        "Анна Ю.py": BOT,
        "bob/bot.toml": "build = 'echo a.cc:1: error: oops; echo 1 failed; exit 2'\nrun = './a'",
        "bob.py": BOT,
        "cut.zip": "PK",
        "olga.py": "import nosuch\n" + BOT,
        ".DS_Store": "",
    }
    write(tmp_path / "in", files)
    with zipfile.ZipFile(tmp_path / "in" / "cy.zip", "w") as archive:
        archive.writestr("final/Main.PY", "def play(view):\n    raise ValueError('\\x1b[2J')")
    done = cli("submit", "--all", "in", exits=1)
    rows = [" ".join(row.split()) for row in done.stdout.splitlines()[2:]]
    assert rows[0].startswith("bob refused The build")
    assert rows[0].endswith("failed with exit code 2. a.cc:1: error: oops")
    assert rows[1] == "bob.py refused bob is also called bob. Rename one of them."
    assert rows[2].startswith("cut.zip refused the archive is broken")
    assert rows[3:] == [
        "cy.zip refused crash: ValueError: \\x1b[2J",
        "olga.py refused startup: ModuleNotFoundError: No module named 'nosuch'",
        "Анна Ю.py accepted as Анна-Ю@1",
    ]
    assert 'File "Main.PY", line 2' in done.stderr
    assert 'File "olga.py", line 1' in done.stderr
    assert done.stderr.count("its packages in requirements.txt") == 1
    assert "\x1b" not in done.stderr
    assert done.stderr.endswith("5 of 6 hand-ins refused.\n")
    assert ([bot.name for bot in contest.bots(home)], leftovers(home)) == (["Анна-Ю"], [])


def test_after_a_failed_trial_the_previous_version_keeps_playing(cli, cup, tmp_path):
    before = contest.bots(cup), sorted((cup.path / "bots").rglob("*"))
    write(tmp_path, {"mine.py": "from brain import play", "brain.py": "def play(view): 1 / 0"})
    said = cli("submit", "mine.py", exits=1).stderr
    assert 'File "brain.py", line 1' in said
    assert said.endswith("division by zero\nIts previous version keeps playing.\n")
    assert (contest.bots(cup), sorted((cup.path / "bots").rglob("*"))) == before


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("raise SystemExit(3)\n" + BOT, "as it started (startup):\nit exited with code 3"),
        ("def play(view): return 'resign'", "in play (illegal_move):\nplay returned 'resign'"),
    ],
    ids=["start", "play"],
)
def test_check_names_the_step_that_broke(cli, tmp_path, source, said):
    write(tmp_path, {"ann.py": source})
    assert said in cli("check", "ann.py", exits=1).stderr


@needs_sh
def test_check_builds_and_measures_a_bot_and_stores_nothing(home, tmp_path, monkeypatch):
    source = "assert open('data').read() + open('made').read() == 'ab'\nheavy = b'x' * 2**26\n"
    manifest = "build = 'printf b > made'"
    write(tmp_path / "ann", {"bot.py": source + BOT, "data": "a", "bot.toml": manifest})
    with tempfile.TemporaryDirectory() as scratch:
        monkeypatch.setattr(tempfile, "tempdir", scratch)
        trial = contest.check(home, tmp_path / "ann")
        assert list(Path(scratch).iterdir()) == []
    assert trial.passed, trial.failure
    assert 2 <= trial.rounds <= 20
    assert trial.tables > 1
    assert trial.peak_memory > 2**26
    assert not home.path.exists()


def test_a_path_can_run_in_its_author_s_own_python(cli, tmp_path):
    venv.create(tmp_path / ".venv", symlinks=sys.platform != "win32")
    packages = sysconfig.get_path("purelib", "venv", {"base": tmp_path / ".venv"})
    write(tmp_path / packages, {"only_here.py": ""})
    write(tmp_path / "ann", {"bot.py": "import only_here\n" + BOT, "requirements.txt": "-e ."})
    assert "ann passed" in cli("check", "ann", "--python", ".venv").stdout


def test_bots_get_their_own_packages_before_the_organiser_s(cli, home, tmp_path, monkeypatch):
    serve(monkeypatch, tmp_path / "wheels", tiny=[1, 2])
    write(home.path, {"arena.toml": "packages = ['tiny==2']"})
    hand_ins = {"ann": ("tiny==1", 1), "bob": ("# mine\nTiny == 1", 1), "cy": ("", 2)}
    for name, (wanted, version) in hand_ins.items():
        source = f"import tiny\nassert tiny.VERSION == {version}\n{BOT}"
        write(tmp_path / "in" / name, {"bot.py": source, "requirements.txt": wanted})
    write(tmp_path / "in" / "dee", {"bot.py": BOT, "requirements.txt": "tiny==3"})
    results = list(contest.submit_all(home, contest.hand_ins(tmp_path / "in")))
    assert [bot.name for bot in contest.bots(home)] == list(hand_ins), results
    assert "No matching distribution found for tiny==3" in results[-1].summary
    assert len(list((home.path / "builds").glob("python-*/tiny.py"))) == 2
    assert importlib.util.find_spec("tiny") is None
    logs = [contest.logs(home, name).build for name in hand_ins]
    assert sum("Successfully installed tiny-1" in log for log in logs) == 1


@needs_sh
def test_only_the_latest_logs_of_refused_builds_are_kept(home, tmp_path):
    refused = home.path / "builds" / "refused"
    write(refused, {f"{number}.log": "" for number in range(submitting.REFUSED_LOGS)})
    os.utime(refused / "7.log", (0, 0))
    write(tmp_path / "ann", {"bot.toml": "build = 'seq 100; false'\nrun = './a'"})
    with pytest.raises(contest.ArenaError, match="The whole log is") as refusal:
        contest.submit(home, tmp_path / "ann")
    assert "\n1\n2\n" in (refused / str(refusal.value).rpartition("/")[2]).read_text()
    assert len(list(refused.iterdir())) == submitting.REFUSED_LOGS
    assert not (refused / "7.log").exists()


@needs_sh
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_a_stopped_submit_leaves_no_process_and_no_folder_for_long(cup, tmp_path, stop):
    write(tmp_path / "ann", {"bot.toml": "build = 'sleep 100 & sleep 100'\nrun = './a'"})
    code = "from arena.cli.main import main; main()"
    words = [sys.executable, "-c", code, "submit", tmp_path / "ann"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as command:
        try:
            family = family_with_daemon(psutil.Process(command.pid))
            command.send_signal(getattr(signal, stop))
            assert "Traceback" not in command.communicate(timeout=60)[1]
        finally:
            command.kill()
    wait_until(lambda: not alive(family))
    assert bool(leftovers(cup)) == (stop == "SIGKILL")

    (cup.path / "bots" / "incoming-old").mkdir()
    os.utime(cup.path / "bots" / "incoming-old", (0, 0))
    write(tmp_path, {"mine.py": BOT})
    contest.submit(cup, tmp_path / "mine.py")
    assert ([bot.name for bot in contest.bots(cup)], leftovers(cup)) == (["mine"], [])
