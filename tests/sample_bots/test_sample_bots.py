"""The sample bots, played in this process: each keeps the rules and does what its lesson says."""

import runpy
from dataclasses import replace
from pathlib import Path

import pytest

from arena.durak import Rules
from arena.durak.decks import Decks
from arena.durak.series import Series
from tests.durak.positions import cards, play, position, shuffled_round

FOLDER = Path(__file__).parents[2] / "sample_bots"
BOTS = {
    name: runpy.run_path(str(FOLDER / name / "bot.py"))["play"]
    for name in ("random", "lowest", "thrifty", "counter")
}
LONG_STOCK = "QC QD QH KD KH AD AH AS"


def choice(name, round_):
    return BOTS[name](round_.view(round_.seat_to_move))


def share_of_rounds(name, rival, meetings):
    """Over whole series of `basic`, each played again with the seats swapped."""
    won = played = 0
    for meeting in range(meetings):
        for seat, seated in enumerate([(name, rival), (rival, name)]):
            series = Series(Rules(), Decks("sample bots", meeting))
            while not series.is_over:
                round_ = series.deal()
                while not round_.is_over:
                    round_.play(choice(seated[round_.seat_to_move], round_))
                series.add(round_.outcome)
            won += series.score[seat]
            played += sum(series.score)
    return won / played


@pytest.mark.parametrize("name", BOTS)
@pytest.mark.parametrize(
    "rules",
    [
        "basic",
        "podkidnoy",
        "perevodnoy",
        "basic,transfer,beat_any_suit,max_attacks=2",
        "basic,players=3",
        "perevodnoy,players=4",
        "podkidnoy,players=5",
        "basic,transfer,players=5",
        "basic,players=4,teams",
        "podkidnoy,players=4,teams",
    ],
)
def test_a_bot_plays_legally_and_by_its_view_alone(name, rules):
    for seed in range(3):
        round_ = shuffled_round(Rules.parse(rules), seed)
        while not round_.is_over:
            view = replace(round_.view(round_.seat_to_move), seed=len(round_.moves))
            move = BOTS[name](view)
            assert move in view.legal_moves
            assert BOTS[name](replace(view)) == move
            round_.play(move)


def test_random_makes_every_legal_move_for_some_seed():
    view = play(position("6C 9H", "7C 8C 6S TH"), "0:6C").view(1)
    moves = {BOTS["random"](replace(view, seed=seed)) for seed in range(50)}
    assert moves == {"6S", "7C", "8C", "take"}


def test_lowest_plays_its_lowest_card_with_trumps_last():
    assert choice("lowest", position("6S KH AC", "7C")) == "KH"
    assert choice("lowest", play(position("6C 9H", "6S KC AC"), "0:6C")) == "KC"


def test_lowest_takes_or_passes_only_when_it_has_no_card_to_play():
    assert choice("lowest", play(position("6C 9H", "AS 7H"), "0:6C")) == "AS"
    assert choice("lowest", play(position("6C 9H", "7D 7H"), "0:6C")) == "take"
    assert choice("lowest", play(position("6C 6S", "7C 7H"), "0:6C, 1:7C")) == "6S"
    assert choice("lowest", play(position("6C 9H", "7C 7H"), "0:6C, 1:7C")) == "pass"


@pytest.mark.parametrize(
    ("card", "stock", "move"),
    [
        ("6S", LONG_STOCK, "pass"),
        ("6D", LONG_STOCK, "6D"),
        ("6S", "", "6S"),
    ],
)
def test_thrifty_keeps_its_trumps_only_while_the_stock_lasts(card, stock, move):
    round_ = position(f"6C 9H {card}", "KC 7H", stock=stock)
    assert choice("thrifty", play(round_, "0:6C, 1:KC")) == move


@pytest.mark.parametrize(("stock", "move"), [("QC QD QH KH AD AH AS", "pass"), ("", "KD")])
def test_thrifty_keeps_its_high_cards_only_while_the_stock_lasts(stock, move):
    round_ = position("6C 9H KD", "KC 7H", stock=stock)
    assert choice("thrifty", play(round_, "0:6C, 1:KC")) == move


@pytest.mark.parametrize(("seen", "move"), [("7H", "8C"), ("8H", "7C")])
def test_counter_defends_with_a_rank_that_it_has_not_seen_the_attacker_pick_up(seen, move):
    view = play(position(f"6C {seen}", "7C 8C"), "0:6C").view(1)
    assert BOTS["counter"](replace(view, seen=(cards(seen), ()))) == move


def test_counter_wins_at_least_65_percent_of_rounds_against_lowest():
    assert share_of_rounds("counter", "lowest", meetings=100) >= 0.65
