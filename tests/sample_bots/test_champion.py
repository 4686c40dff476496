"""The champion and its training, in this process. tests/bench/champion.py measures its strength."""

import importlib
import runpy
import sys
import time
from dataclasses import replace
from pathlib import Path
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from arena.durak import DECK, Deal, Round, Rules
from arena.durak.masks import codes_in
from arena.kit import play_round, position, solve

SAMPLES = Path(__file__).parents[2] / "sample_bots"
FOLDER = SAMPLES / "champion"
LOWEST = runpy.run_path(str(SAMPLES / "lowest" / "bot.py"))["play"]


@pytest.fixture(scope="module")
def champion():
    """Its modules, whose bare names must not be left for other tests' bots to import."""
    names = ("features", "network", "train")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(FOLDER)
        modules = {name: importlib.import_module(name) for name in names}
        bot = runpy.run_path(str(FOLDER / "bot.py"))
    for name in names:
        del sys.modules[name]
    return SimpleNamespace(**modules, bot=SimpleNamespace(**bot))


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
    monkeypatch.setitem(champion.bot.play.__globals__, "NODES", 200)
    rules = Rules.parse(rules)
    round_ = Round(Deal.from_deck(Random(0).sample(DECK, 36), rules.players), rules)
    while not round_.is_over:
        move = champion.bot.play(round_.view(round_.seat_to_move))
        assert move in round_.legal_moves
        round_.play(move)


def test_it_beats_lowest_even_with_no_time_to_search(champion):
    def hurried(view):
        return champion.bot.play(replace(view, deadline=0))

    losers = [play_round([hurried, LOWEST], seed=seed).outcome.loser for seed in range(40)]
    assert losers.count(1) >= 30


def test_it_keeps_a_won_endgame_won_where_instinct_would_not(champion):
    rng, saved = Random(0), 0
    for _ in range(100):
        cards = rng.sample(DECK, 8)
        at = position(f"{' '.join(cards[:4])} | {' '.join(cards[4:])}", trump="S")
        values, view = solve(at), at.view(0)
        assert values[champion.bot.play(view)] == max(values.values())
        saved += values[champion.bot.by_instinct(view)[0]] < max(values.values())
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


def test_it_stops_searching_when_time_is_short(champion, monkeypatch):
    monkeypatch.setitem(champion.bot.play.__globals__, "NODES", 2_000_000)
    hands = "6C 7D 8H 9C TD JH QC KD 6S 9S QS AH | 6D 7H 8C 9D TH JC QD KH 7S TS KS AC"
    view = replace(position(hands, trump="S").view(0), deadline=time.perf_counter() + 0.02)
    begun = time.thread_time()
    assert champion.bot.play(view) in view.legal_moves
    assert time.thread_time() - begun < 0.02


def test_it_transfers_with_a_plain_card_and_not_with_a_trump_it_can_spare(champion):
    def answer(hand):
        stock = "QC QD QH KC KD KH AD AH AS"
        at = position(f"8D 9D TD | {hand}", table="6C", stock=stock, rules="perevodnoy")
        return champion.bot.play(at.view(1))

    assert answer("6H 7C JD") == "transfer 6H"
    assert answer("6S 7C JD") == "7C"


def test_the_names_of_the_suits_make_no_difference_to_it(champion):
    def scores(suits):
        hands, stock = (
            text.translate(str.maketrans("CDHS", suits))
            for text in ("6C 6D 9C JH 7S AS | 7C 8D TH QH KD 8S", "9D JC QS")
        )
        inputs = champion.features.describe(
            champion.bot.sight_of(position(hands, stock=stock).view(0))
        )
        return sorted(champion.bot.NETWORK.run(inputs).scores)

    assert scores("SHCD") == pytest.approx(scores("CDHS"), abs=1e-3)


def test_training_sees_what_the_bot_sees_and_its_critic_sees_the_rival_too(champion):
    rng, tables = Random(1), champion.train.Tables(20, np.random.default_rng(0))
    for _ in range(80):
        (sight, peeking), moves = tables.sights(), []
        for row in range(20):
            at = tables.env.position(row)
            view = at.view(at.seat_to_move)
            assert [field[row] for field in sight] == [f[0] for f in champion.bot.sight_of(view)]
            rival = sorted(champion.bot.bit_of(it, view.trump) for it in at.hands[view.opponent])
            assert codes_in(int(peeking.seen[row])) == rival
            moves.append(champion.bot.bit_of(rng.choice(view.legal_moves).card, view.trump))
        tables.step(np.array(moves))


def test_the_gradient_is_the_slope_of_the_scores(champion):
    rng = np.random.default_rng(0)
    inputs = champion.features.describe(champion.train.Tables(4, rng).sights()[0])
    made = champion.train.Learner(inputs, (8, 6, 4), rng).network
    network = made._make(part + rng.normal(0, 0.1, part.shape) for part in made)
    pull = rng.normal(size=len(inputs.moves))
    slopes = champion.train.gradient(network, inputs, network.run(inputs), pull)
    for name, part in network._asdict().items():
        nudge = rng.normal(0, 1e-7, part.shape)
        moved = network._replace(**{name: part + nudge})
        change = pull @ (moved.run(inputs).scores - network.run(inputs).scores)
        assert change == pytest.approx((getattr(slopes, name) * nudge).sum(), rel=1e-3)


def test_training_writes_weights_of_the_shape_that_is_shipped(champion, monkeypatch, tmp_path):
    monkeypatch.setattr(champion.train, "ROUNDS_AT_ONCE", 8)
    champion.train.train(minutes=0.001, seed=0, path=tmp_path / "weights.npz")
    learned = champion.network.Network.load(tmp_path / "weights.npz")
    assert [part.shape for part in learned] == [part.shape for part in champion.bot.NETWORK]
    assert all(np.isfinite(part).all() for part in learned)
