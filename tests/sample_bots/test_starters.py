"""The starters, and bots on other runtimes, play within the default limits."""

import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from arena import contest
from arena.durak import Rules
from arena.referee.building.bots import build
from arena.referee.job import Limits, Program
from tests.referee.jobs import HOST, job_of, played

NUMPY_BOT = """
import numpy as np

WEIGHTS = np.random.default_rng(0).random((200, 200))

def play(view):
    return view.legal_moves[int((WEIGHTS @ WEIGHTS[0]).argmax()) % len(view.legal_moves)]
"""
TYPED = "hand 9H AS\nmoves 9H AS\n"
TURN = """arena 1
rules players=3 transfer=1
series 7
round 2
seat 1
score 4 0 3
events 0:attack:9D 2:pass
time 500
bank 400 50
seed 4294967295
hand 7S 9C AH
trump TS
stock 14
sizes 5 3 8
seen 0:TD 2:6C 2:QH
discards
attacker 0
defender 2
taking 1
cap 6
attacks 6D KD
defences 8D
table 6D 8D KD
weather fine
moves 7S transfer:9C take
"""
# Each starter's play function, and a line for it that logs a part of every field of its view.
LOGGING = {
    "java": (
        "Move play(View view) {",
        """System.out.println(java.util.List.of(view.rules.get("players"), view.series, view.round,
        view.seat, view.score.get(2), view.events.get(1), view.millisecondsLeft, view.seed,
        view.hand.get(2).rank, view.trumpCard.suit, view.stockSize, view.handSizes.get(2),
        view.seen.get(2).get(1).rank, view.discards.size(), view.attacker, view.defender,
        view.taking, view.attackCap, view.attacks.get(1).rank, view.defences.get(0).rank,
        view.legalMoves.get(1).isTransfer, view.millisecondsInBank, view.millisecondsAdded));""",
    ),
    "rust": (
        "fn play(view: &View) -> Move {",
        """eprintln!("{:?}", ((view.rules["players"], view.series, view.round, view.seat,
        view.score[2], &view.events[1], view.milliseconds_left, view.seed, view.hand[2].rank,
        view.trump_card.suit), (view.stock_size, view.hand_sizes[2], view.seen[2][1].rank,
        view.discards.len(), view.attacker, view.defender, view.taking, view.attack_cap,
        view.attacks[1].rank, view.defences[0].rank,
        matches!(view.legal_moves[1], Move::Transfer(_))),
        (view.milliseconds_in_bank, view.milliseconds_added)));""",
    ),
    "go": (
        "func play(view View) Move {",
        """println(view.Rules["players"], view.Series, view.Round, view.Seat, view.Score[2],
        view.Events[1], view.MillisecondsLeft, view.Seed, view.Hand[2].Rank,
        string(rune(view.TrumpCard.Suit)), view.StockSize, view.HandSizes[2], view.Seen[2][1].Rank,
        len(view.Discards), view.Attacker, view.Defender, view.Taking, view.AttackCap,
        view.Attacks[1].Rank, view.Defences[0].Rank, view.LegalMoves[1].IsTransfer,
        view.MillisecondsInBank, view.MillisecondsAdded);""",
    ),
    "cpp": (
        "Move play(const View& view) {",
        """[](auto... all) { ((std::cerr << std::boolalpha << all << ' '), ...); }(
        view.rules.at("players"), view.series, view.round, view.seat, view.score[2], view.events[1],
        view.milliseconds_left, view.seed, view.hand[2].rank, view.trump_card.suit, view.stock_size,
        view.hand_sizes[2], view.seen[2][1].rank, view.discards.size(), view.attacker,
        view.defender, view.taking, view.attack_cap, view.attacks[1].rank, view.defences[0].rank,
        view.legal_moves[1].is_transfer, view.milliseconds_in_bank, view.milliseconds_added);""",
    ),
}
NOTE = {"java": "Main.note", "rust": "durak::note", "go": "note", "cpp": "note"}
LOGGED = "3 7 2 1 3 2:pass 500 4294967295 14 S 14 8 12 0 0 2 true 6 13 8 true 400 50"


def need(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"{', '.join(missing)} is not installed")


@pytest.mark.parametrize(
    ("language", "programs"),
    [
        ("python", []),
        ("javascript", ["node", "npm"]),
        ("cpp-grpc", ["c++", "make", "pkg-config", "protoc", "grpc_cpp_plugin"]),
    ],
    ids=["python", "javascript", "cpp-grpc"],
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


@pytest.mark.parametrize(
    ("language", "compiler", "file"),
    [
        ("java", "javac", "Bot.java"),
        ("rust", "rustc", "bot.rs"),
        ("go", "go", "bot.go"),
        ("cpp", "c++", "bot.cpp"),
    ],
    ids=list(LOGGING),
)
def test_a_lines_starter_builds_plays_and_reads_every_field(tmp_path, language, compiler, file):
    need(compiler)
    folder = contest.new_bot(tmp_path / "first", language)
    play, log = LOGGING[language]
    log = rf'{NOTE[language]}("two\nlines"); {log}'
    in_our_turn = f"if (view.{'Series' if language == 'go' else 'series'} == 7) {{ {log} }}"
    (folder / file).write_text((folder / file).read_text().replace(play, play + in_our_turn))
    host = replace(HOST, caches=(tmp_path / "check", tmp_path / "home" / "builds"))
    starter = Program("first", folder)
    rules = Rules(transfer=True, throw_in_after_take=True, points_to_win=2)
    result = played(job_of([starter, starter], rules=rules, host=host))
    assert [each.incidents for each in result.conduct.values()] == [[], []]

    built = build(starter, host, Limits()).runnable
    done = subprocess.run(
        built.command,
        cwd=built.folder,
        input=TYPED + TURN + "series 8\nmoves take\n",
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (0, "9H\ntransfer:9C # two lines\ntake\n")
    assert re.findall(r"[\w:]+", done.stderr) == LOGGED.split()
    kept = list(tmp_path.glob("home/builds/go-*/cache"))
    assert len(kept) == (language == "go")
