"""`arena debug`, `arena play` and `arena replay --review`."""

import json
import re
import sys
from pathlib import Path

import pytest

from arena import contest, kit
from arena.contest.shipped import SAMPLES
from arena.durak import IllegalMove
from tests.referee.jobs import lines_bot

FIRST = "def play(view):\n    return view.legal_moves[0]\n"


def a_round_of(home, bot):
    return next(
        each for each in contest.export(home, "cup") if bot in each.bots and each.round == 2
    )


def test_a_bot_that_goes_by_chance_repeats_its_recorded_moves(cup, arena):
    said = arena("debug", a_round_of(cup, "random").id, SAMPLES["random"]).stdout
    assert re.fullmatch(r"It chooses otherwise in 0 of \d\d turns.\n", said)


def test_a_changed_bot_is_shown_where_it_differs_and_a_breakpoint_works(cup, arena, tmp_path):
    stored = a_round_of(cup, "mine")
    turns = contest.recorded_turns(contest.find_round(cup, stored.id), stored.bots.index("mine"))
    turn = next(each for each in turns if len(each.view.legal_moves) > 1)
    (tmp_path / "mine.py").write_text(
        "def play(view):\n    breakpoint()\n    return view.legal_moves[-1]\n"
    )
    typed = "p sum(view.score), view.time_left\nc\n"
    said = arena("debug", stored.id, "mine.py", "--move", turn.number, input=typed).stdout
    assert "(1, inf)" in said
    assert f"it played {turn.move}, and now chooses {turn.view.legal_moves[-1]}\n" in said


def test_an_error_under_debug_shows_the_bots_own_lines(cup, arena, tmp_path):
    (tmp_path / "bad.py").write_text("def play(view):\n    return 1 / 0\n")
    said = arena("debug", "cup:1:1", "bad.py", exits=1).stderr
    assert 'bad.py", line 2' in said
    assert "arena/" not in said.replace(str(tmp_path), "")


def test_the_review_marks_the_move_that_threw_away_a_win(cup, cli):
    reviews = ((each, kit.review(each.record, nodes=2000)) for each in contest.export(cup, "cup"))
    stored, blunder = next((each, it.blunders[-1]) for each, it in reviews if it.blunders)
    said = cli("replay", stored.id, "--review").stdout
    assert re.search(
        rf" {blunder.number} .*\n +\?\? {blunder.played} turns a win into a loss", said
    )


def test_a_person_plays_a_whole_series_in_the_terminal(arena):
    # Trying every move in turn gets through any position.
    moves = "\n".join(
        ["nonsense", "pass", "take", *(r + s for r in "6789TJQKA" for s in "CDHS"), ""]
    )
    said = arena("play", "lowest", "random", "--rules=points_to_win=1", input=moves * 400).stdout
    assert "'nonsense' is not a move" in said
    assert re.search(r"lowest has 6 cards|lowest (attacks|beats)", said)
    assert re.search(r"round \d+\. Final score: You \d, lowest \d, random \d\n$", said)


def test_a_persons_games_have_fresh_decks_refuse_illegal_moves_and_store_nothing(home):
    settings = contest.Settings(seed="ignored")
    with (
        contest.Game(home, ["lowest"], settings=settings) as first,
        contest.Game(home, ["lowest"], settings=settings) as second,
    ):
        before = first.view
        assert (before.hand, before.trump_card) != (second.view.hand, second.view.trump_card)
        with pytest.raises(IllegalMove):
            first.play(before.unseen[0])
        assert first.view is before
    assert contest.tournaments(home) == []


@pytest.mark.skipif(sys.platform == "win32", reason="the bot is a shell command")
def test_debug_prints_what_a_bot_that_reads_lines_was_sent_as_the_manual_shows(cli, tmp_path):
    lines_bot(tmp_path, name="first")
    cli("match", "./first", "lowest", "--rules=points_to_win=1", "--seed=lines")
    printed = cli("debug", "match-1:1:1", "./first").stdout
    page = (Path(__file__).parents[2] / "docs/authors/lines.md").read_text(encoding="utf-8")
    assert printed.startswith(re.search(r"```text\n(.*?)```", page, re.DOTALL)[1])
    assert printed.endswith("\nplaces 2 1\nfaulted\nend series\n")
    moves = json.loads(cli("export", "match-1").stdout.splitlines()[0])["moves"]
    assert re.findall(r"(?m)^moves (\S+)", printed) == [move for seat, move in moves if seat == 0]
    one = cli("debug", "match-1:1:1", "./first", "--move=4").stdout
    assert re.findall(r"(?m)^moves (\S+)", one) == [moves[3][1]]
    assert "no such move" in cli("debug", "match-1:1:1", "./first", "--move=1", exits=1).stderr
