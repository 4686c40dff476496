"""The starters, and bots on other runtimes, play within the default limits."""

import shutil

import pytest

from arena import contest

NUMPY_BOT = """
import numpy as np

WEIGHTS = np.random.default_rng(0).random((200, 200))

def play(view):
    return view.legal_moves[int((WEIGHTS @ WEIGHTS[0]).argmax()) % len(view.legal_moves)]
"""
JAVA_BRAIN = """
public class Brain {
    public static void main(String[] arguments) {
        var input = new java.util.Scanner(System.in);
        while (input.hasNextLine()) System.out.println(input.nextLine().split(",")[0]);
    }
}
"""
JAVA_BOT = """
from subprocess import PIPE, Popen

BRAIN = Popen(["java", "Brain"], stdin=PIPE, stdout=PIPE, text=True)

def choose(moves):
    print(*moves, sep=",", file=BRAIN.stdin, flush=True)
    return BRAIN.stdout.readline().strip()

choose(["ready"])

def play(view):
    return choose(view.legal_moves)
"""


def need(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"{', '.join(missing)} is not installed")


@pytest.mark.parametrize(
    ("language", "programs"),
    [
        ("python", []),
        ("javascript", ["node", "npm"]),
        ("cpp", ["c++", "make", "pkg-config", "protoc", "grpc_cpp_plugin"]),
    ],
    ids=["python", "javascript", "cpp"],
)
def test_a_starter_passes_its_trial_and_plays_from_the_home(cli, home, language, programs):
    need(*programs)
    assert "arena check ./first" in cli("new", "first", "--language", language).stdout
    assert cli("submit", "first").stdout == "Submitted first@1.\n"
    if programs:
        cli("match", "first", "random", "--series", 2, "--workers", 1, "--move-time", "10s")
        assert cli("logs", "first").stdout.startswith("first has had no faults.")
        assert cli("logs", "first", "--build").stdout.startswith("== ")


def test_a_numpy_bot_passes(home, tmp_path):
    (tmp_path / "bot.py").write_text(NUMPY_BOT)
    trial = contest.check(home, tmp_path / "bot.py")
    assert trial.passed, trial.failure


def test_a_jvm_bot_builds_and_passes(home, tmp_path):
    need("java", "javac")
    files = {"bot.py": JAVA_BOT, "Brain.java": JAVA_BRAIN, "bot.toml": "build = 'javac Brain.java'"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    trial = contest.check(home, tmp_path)
    assert trial.passed, trial.failure
