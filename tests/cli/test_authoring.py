"""What `logs` and `doctor` say."""

import re
import shlex
import shutil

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


def test_doctor_names_what_is_missing_and_its_cure(cli, home, monkeypatch):
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda name: name not in ("npm", "bwrap") and which(name))
    said = re.sub(" +", " ", cli("doctor").stdout)
    assert "Python bots yes" in said
    assert re.search(r"JavaScript bots NO no .*npm; .*apt install nodejs npm", said)
    assert re.search(r"Sandbox NO (bubblewrap is not installed|it needs Linux)", said)
    assert not home.path.exists()
