"""The champion, in this process. tests/bench/champion.py measures its strength."""

import importlib
import runpy
import sys
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from arena.durak import DECK, Deal, Round, Rules
from arena.kit import Solver, play_round, position, sample, samples, solve
from arena.kit.learning import SelfPlay
from arena.kit.local import player_for
from arena.sdk import parameter

SAMPLES = Path(__file__).parents[2] / "sample_bots"
FOLDER = SAMPLES / "champion"
LOWEST = runpy.run_path(str(SAMPLES / "lowest" / "bot.py"))["play"]


@pytest.fixture(scope="module")
def champion():
    """Its modules, whose bare names must not be left for other tests' bots to import."""
    names = ("features", "network", "instinct", "endgame", "lookahead")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(FOLDER)
        modules = {name: importlib.import_module(name) for name in names}
        bot = runpy.run_path(str(FOLDER / "bot.py"))
    for name in names:
        del sys.modules[name]
    return SimpleNamespace(**modules, bot=SimpleNamespace(**bot))


def favourite(champion, view):
    return next(iter(champion.instinct.judge_views([view])[0][0]))


def views_of(rules, seed):
    """Yields the view at each choice of a round between bots that play their lowest card."""
    rules = Rules.parse(rules)
    record = play_round([LOWEST] * rules.players, seed=seed, rules=rules)
    round_ = Round(record.deal, rules)
    for seat, move in record.moves:
        if len(round_.legal_moves) > 1:
            yield round_.view(seat)
        round_.play(move)


@pytest.mark.parametrize(
    "rules",
    [
        "podkidnoy",
        "perevodnoy",
        "basic,transfer,beat_any_suit,max_attacks=2",
        "basic,players=3",
        "perevodnoy,players=5",
        "podkidnoy,players=4,teams",
    ],
)
def test_it_plays_legally_in_every_seat(champion, rules, monkeypatch):
    monkeypatch.setitem(champion.bot.play.__globals__, "NODES", 2000)
    rules = Rules.parse(rules)
    round_ = Round(Deal.from_deck(Random(0).sample(DECK, 36), rules.players), rules)
    while not round_.is_over:
        move = champion.bot.play(round_.view(round_.seat_to_move))
        assert move in round_.legal_moves
        round_.play(move)


def test_it_beats_lowest_even_with_no_time_to_search(champion):
    def hurried(view):
        return champion.bot.play(replace(view, deadline=0))

    losers = [play_round([hurried, LOWEST], seed=seed).outcome.loser for seed in range(20)]
    assert losers.count(1) >= 14


def test_it_keeps_a_won_endgame_won_where_instinct_would_not(champion):
    rng, saved = Random(0), 0
    for _ in range(100):
        cards = rng.sample(DECK, 10)
        at = position(f"{' '.join(cards[:5])} | {' '.join(cards[5:])}", trump="S")
        values, view = solve(at), at.view(0)
        assert values[champion.bot.play(view)] == max(values.values())
        saved += values[favourite(champion, view)] < max(values.values())
    assert saved > 0


@pytest.mark.parametrize(
    "rules", ["basic,players=3", "perevodnoy,players=4", "basic,players=4,teams"]
)
def test_it_knows_both_hands_when_two_are_left_of_a_larger_table(champion, rules):
    rules, known = Rules.parse(rules), 0
    for seed in range(5):
        record = play_round([LOWEST] * rules.players, seed=seed, rules=rules)
        round_ = Round(record.deal, rules)
        for seat, move in record.moves:
            view = round_.view(seat)
            if endgame := champion.bot.endgame_of(view):
                assert endgame.hands == (round_.hands[view.attacker], round_.hands[view.defender])
                assert endgame.legal_moves == view.legal_moves
                known += 1
            round_.play(move)
    assert known > 0


def test_with_no_time_left_it_plays_its_favourite(champion):
    for view in views_of("basic", 1):
        assert champion.bot.play(replace(view, deadline=0)) == favourite(champion, view)


def test_it_spends_a_share_of_the_bank_and_never_all_of_its_time(champion):
    def seconds(left, bank):
        return champion.bot.allowance(
            SimpleNamespace(time_left=left, time_bank=bank, stock_size=0)
        )[0]

    assert 0 < seconds(0.01, 0) < 0.003
    assert seconds(0.1, 0) + 0.5 < seconds(10.1, 10) < 2
    assert seconds(10, 10) < 2


@pytest.mark.parametrize("rules", ["basic", "perevodnoy,players=3"])
def test_the_same_view_gives_the_same_move_whatever_the_hidden_cards(champion, rules):
    play, differing = player_for("champion:nodes=90000").play, 0
    for view in list(views_of(rules, 2))[::4]:
        worlds = [sample(view, Random(seed)) for seed in range(2)]
        differing += worlds[0].hands != worlds[1].hands
        assert len({play(replace(world.view(view.seat), seed=7)) for world in worlds}) == 1
    assert differing > 1


def test_search_prefers_a_move_that_wins_the_endgame_after_the_last_draw(champion):
    # Seat 0 can tell that the last card is the face-up trump, so the hands are as good as known.
    rng, checked = Random(3), 0
    while checked < 5:
        cards = rng.sample([card for card in DECK if card != "6S"], 10)
        at = position(f"{' '.join(cards[:5])} | {' '.join(cards[5:])}", stock="6S")
        moves = at.legal_moves
        [earned] = champion.lookahead.rewards(at.view(0), moves, [at])
        if set(earned) == {-1, 1}:
            chances = dict.fromkeys([moves[earned.argmin()], moves[earned.argmax()]], 0.5)
            assert champion.lookahead.best_move(at.view(0), chances, np.inf, 30) == [*chances][1]
            checked += 1


def test_with_two_cards_in_the_stock_it_plays_a_move_that_wins_however_they_lie(champion):
    rng, saved = Random(0), 0
    for _ in range(30):
        *cards, top, face_up = rng.sample(DECK, 10)
        ours, theirs = " ".join(cards[:4]), " ".join(cards[4:])
        view = position(f"{ours} | {theirs}", stock=f"{top} {face_up}").view(0)
        solver = Solver(stock=2)
        found = [solver.values(guess) for guess in islice(samples(view), 40)]
        sure = [move for move in view.legal_moves if all(each[move] == 1 for each in found)]
        if sure:
            assert champion.endgame.last_cards_move(view, [*view.legal_moves], solver) == sure[0]
            saved += sure[0] != view.legal_moves[0]
    assert saved > 0


def test_in_a_lost_endgame_it_sets_a_trap_that_lowest_falls_into(champion):
    rng, turned = Random(0), 0
    for _ in range(100):
        cards = rng.sample(DECK, 9)
        at = position(f"{' '.join(cards[:5])} | {' '.join(cards[5:])}", trump="S")
        if max(solve(at).values()) == -1:
            while not at.is_over:
                at.play((champion.bot.play, LOWEST)[at.seat_to_move](at.view(at.seat_to_move)))
            turned += at.outcome.loser == 1
    assert turned >= 5


def test_the_names_of_the_suits_make_no_difference_to_it(champion):
    def chances(suits):
        hands, stock = (
            text.translate(str.maketrans("CDHS", suits))
            for text in ("6C 6D 9C JH 7S AS | 7C 8D TH QH KD 8S", "9D JC QS")
        )
        [(by_move, value)] = champion.instinct.judge_views([position(hands, stock=stock).view(0)])
        return [value, *by_move.values()]

    assert chances("SHCD") == pytest.approx(chances("CDHS"), abs=1e-3)


def test_it_judges_a_view_as_it_judged_that_table_in_training(champion):
    tables = SelfPlay(6, ["basic", "perevodnoy,players=3", "basic,players=4,teams"], history=True)
    turns = tables.reset(0)
    for _ in range(60):
        scores, values = champion.instinct.judge(turns.observations, tables.clues(), turns.masks)
        views = [tables.position(row).view(seat) for row, seat in enumerate(turns.seats.tolist())]
        judged = champion.instinct.judge_views(views)
        assert [value for _, value in judged] == pytest.approx(values, abs=1e-4)
        turns = tables.step(scores.argmax(1))


def test_a_high_level_beats_a_low_one_and_an_unknown_level_is_refused():
    bots = ["champion:level=4", "champion:level=1"]
    assert sum(play_round(bots, seed=seed).outcome.loser for seed in range(12)) >= 9
    with pytest.raises(ValueError, match="level is from 1 to 5"):
        player_for("champion:level=6")


def test_a_callers_own_parameters_do_not_reach_it(monkeypatch):
    monkeypatch.setenv("ARENA_PARAMETERS", '{"level": "9"}')
    assert player_for("champion:nodes=1").play.__globals__["LEVEL"] == 5
    assert parameter("level", 0) == 9


def test_its_weights_are_under_five_megabytes():
    assert (FOLDER / "weights.npz").stat().st_size < 5_000_000
