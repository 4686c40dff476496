"""What `logs` and `doctor` say."""

import re
import shlex
import shutil

from arena import contest
from tests.in_process import in_process

NOISY = r"""
def play(view):
    if view.stock_size < 20:
        print("\x1b]0;title\x07 my hand:", *view.hand)
        raise ValueError("\x1b[2J lost")
    return view.legal_moves[0]
"""


def test_logs_show_a_fault_s_position_output_and_replay_command(cli, tmp_path):
    (tmp_path / "noisy.py").write_text(NOISY)
    limits = ["--series", 2, "--workers", 1, "--tables", 1, "--move-time", "30s"]
    cli("match", "noisy.py", "lowest", "--seed", "logs", *limits)
    done = cli("logs", "noisy", "--limit", 1)
    position, _, rest = done.stdout.partition("Traceback")
    assert re.match(r"A fault in round \S+: crash\n", position)
    hand = re.search(r"\\x1b\]0;title\\x07 my hand: (.*)", rest)[1].split()
    assert set(hand) <= set(re.findall(r"\w+", position))
    assert r"ValueError: \x1b[2J lost" in rest
    assert not re.search(r"[\x00-\x09\x0b-\x1f]", done.stdout)
    assert "raise --limit" in done.stderr
    replay = re.search(r"See it with: arena (.*)", rest)[1]
    assert "crash" in cli(*shlex.split(replay)).stdout
    assert cli("logs", "lowest").stdout == "lowest has had no faults.\n"


@in_process
def test_logs_take_a_bot_as_its_label_names_it(cli, home, tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "twin.py").write_text("def play(view): return view.legal_moves[0]")
    (tmp_path / "twin.py").write_text("def play(view): return None")
    quick = ("--rules", "points_to_win=1", "--move-time", "30s", "--workers", 1)
    cli("match", "other/twin.py:n=1", "twin.py:n=2", *quick)
    good, bad = (each.label for each in contest.rankings(home, "match-1"))
    for label in (bad, bad.removesuffix(":n=2"), "twin:n=2", "twin"):
        assert cli("logs", label).stdout.count("A fault in round") == 2
    for label in (good, good.removesuffix(":n=1"), "twin:n=1"):
        assert "has had no faults" in cli("logs", label).stdout
    assert "twin:n=3 has not played" in cli("logs", "twin:n=3", exits=1).stderr
    assert "twin has no version '2'" in cli("logs", "twin@2", exits=1).stderr


def test_doctor_names_what_is_missing_and_its_cure(cli, home, monkeypatch):
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda name: name not in ("npm", "bwrap") and which(name))
    said = re.sub(" +", " ", cli("doctor").stdout)
    assert "Python bots yes" in said
    assert re.search(r"JavaScript bots NO no npm; .*apt install nodejs npm", said)
    assert re.search(r"Sandbox NO (bubblewrap is not installed|it needs Linux)", said)
    assert not home.path.exists()
