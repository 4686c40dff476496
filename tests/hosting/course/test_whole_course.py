"""Runs the manual's page on a whole course, for a class of 120 with its usual mishaps."""

import csv
import io
import shlex
from itertools import product
from types import SimpleNamespace

from arena.contest.lifecycle import creating
from tests.in_process import in_process
from tests.intake.making import folder
from tests.test_docs import ROOT, commands

pytestmark = in_process

STRONG = """def play(view):
    cards = [move for move in view.legal_moves if move.card] or view.legal_moves[:1]
    return min(cards, key=lambda it: it.card and (it.card.suit == view.trump, it.card.rank))
"""
WEAK = "def play(view):\n    return view.legal_moves[-1]\n"
BROKEN = ["def play(view:\n", "def play(view):\n    return 1 / 0\n", "def main():\n    pass\n"]
LAST = "Ames Boyd Cruz Diaz Eze Fox Gill Hahn Ito Jain Kim Lund"
FIRST = "Al Bea Cy Dee Eli Flo Gus Hal Ida Jo"
NAMES = [*product(LAST.split(), FIRST.split())]
NAMES[1] = NAMES[2]  # namesakes, of whom one is weak


def fate(number):
    fates = {5: "missing", 9: "broken", 13: "late", 17: "essay" if number < 40 else "broken"}
    return fates.get(number % 20) or ("weak" if number % 3 == 1 else "strong")


def login(number):
    return "bs002" if number == 0 else f"st{number:03}"


def download():
    files = {}
    for number, (last, first) in enumerate(NAMES):
        kind, sender = fate(number), 9876 if number == 0 else 5000 + number
        stem = (last + first).lower() + "_LATE" * (kind == "late")
        source = {"weak": WEAK, "broken": BROKEN[number % 3]}.get(kind, STRONG)
        author = 60 if number == 62 else number  # one has copied another's
        if kind != "missing":
            name = (
                f"{stem}_{sender}_{700000 + number}_{'essay.pdf' if kind == 'essay' else 'bot.py'}"
            )
            files[name] = f"{source}# {author}\n".encode()
    return files


def table(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def test_each_of_120_students_gets_their_own_grade(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(creating, "secrets", SimpleNamespace(token_hex=lambda _: "the deals"))
    rows = [
        f'"{last}, {first}",{5000 + at},00{at},{login(at)},CS1'
        for at, (last, first) in enumerate(NAMES)
    ]
    top = ["Student,ID,SIS User ID,SIS Login ID,Section", "    Points Possible,,,,"]
    (tmp_path / "class.csv").write_text("\n".join([*top, *rows]))
    folder(tmp_path / "week-3", download())
    folder(
        tmp_path / "home", {"arena.toml": b'move_time = "30s"\nrules = "basic,points_to_win=1"\n'}
    )

    for command in commands(ROOT / "docs/organisers/course.md", tmp_path):
        line, _, output = command.replace("--rounds 5", "--rounds 0").partition(" > ")
        if line.startswith("arena"):
            done = cli(*shlex.split(line)[1:], exits=int("submit" in line))
            if output:
                (tmp_path / output).write_text(done.stdout, encoding="utf-8")

    full = {it["login"]: it for it in table((tmp_path / "week-3-in-full.csv").read_text("utf-8"))}
    possible, *imported = table((tmp_path / "week-3.csv").read_text("utf-8"))
    assert (possible["Student"], possible["week-3"], len(imported)) == (
        "Points Possible",
        "10",
        120,
    )
    # The strong play just as `lowest` does, so they win half against it, short of the mark.
    expected = {
        "strong": ("4", "on time"),
        "weak": ("0", "on time"),
        "late": ("3.2", "late, less 20%"),
        "missing": ("0", "nothing handed in"),
        **dict.fromkeys(("broken", "essay"), ("0", "refused")),
    }
    for number, row in enumerate(imported):
        assert (row["ID"], row["SIS User ID"]) == (str(5000 + number), f"00{number}")
        assert (row["week-3"], full[login(number)]["status"]) == expected[fate(number)]
        page = (tmp_path / "week-3-feedback" / f"{login(number)}.html").read_text("utf-8")
        assert f"{row['week-3']} of 10 points" in page
        assert ("was refused" in page) == (fate(number) in ("broken", "essay"))
        assert str(tmp_path) not in page
        others = {(last + first).lower() for last, first in NAMES if (last, first) != NAMES[number]}
        assert not [name for name in others if name in page]
        assert [it for it in full if it in page] == [login(number)]
    assert {it for it, row in full.items() if "identical" in row["to_check"]} == {"st060", "st062"}
    assert "ZeroDivisionError" in (tmp_path / "week-3-feedback/st049.html").read_text("utf-8")

    cli("contest", "feedback", "week-3", "habits", "st004", "--rounds", "16", "--workers", "1")
    assert "<h3>It " in (tmp_path / "habits/st004.html").read_text("utf-8")
