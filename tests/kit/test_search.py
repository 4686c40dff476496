"""Judging moves by compiled playouts, and by a tree of them."""

import _thread
import threading
from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from arena.durak import Position, Rules
from arena.kit import evaluate, ismcts, play_out, position, sample, solve
from arena.kit.policies import POLICIES, Dice
from arena.kit.search.sampler import Sampler
from tests.durak.positions import shuffled_round
from tests.kit.tables import SEATINGS, every_rules, sample_bot
from tests.kit.test_solver import LARGE


def turn(rules, seed, moves=0):
    """The view after some random moves."""
    round_, rng = shuffled_round(rules, seed), Random(seed)
    for _ in range(moves):
        round_.play(rng.choice(round_.legal_moves))
    return round_.view(round_.seat_to_move)


def cards_in_play(at):
    return sorted(sum(at.hands, at.stock))


def share_won(outcome, rules, seat):
    rivals = [it for it in range(rules.players) if rules.side_of(it) != rules.side_of(seat)]
    mine, places = outcome.places[seat], [outcome.places[rival] for rival in rivals]
    return sum((mine < place) + (mine == place) / 2 for place in places) / len(rivals)


def test_the_dice_are_splitmix64():
    dice = Dice(0)
    assert [dice.word(), dice.word()] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


@pytest.mark.parametrize(("players", "teams"), SEATINGS)
def test_a_playout_fits_the_view_and_goes_as_the_sample_bot_would(players, teams):
    bots = {name: sample_bot(name) for name in ("lowest", "thrifty")}
    for seed, rules in enumerate(every_rules(players, teams)):
        view, policy = turn(rules, seed, moves=seed), Random(seed).choice(list(bots))
        guess = Position(Sampler(view, Dice(Random(seed).getrandbits(64))).guess())
        assert guess.view(view.seat) == view
        assert cards_in_play(guess) == cards_in_play(sample(view))
        move = Random(seed).choice(view.legal_moves)
        guess.play(move)
        expected = share_won(play_out(guess, bots[policy]), rules, view.seat)
        assert evaluate(view, 1, policy=policy, rng=Random(seed))[move] == pytest.approx(expected)


def test_every_way_that_the_cards_can_lie_is_as_likely():
    sampler = Sampler(position("6C | 7C", stock="8C 9C AS").view(0), Dice(1))
    guesses = [Position(sampler.guess()) for _ in range(3000)]
    counts = Counter((guess.hands, guess.stock) for guess in guesses)
    assert len(counts) == 6
    assert all(420 < count < 580 for count in counts.values())


def test_the_random_policy_wins_as_often_as_the_sample_bot_that_is_random():
    def chance(at):
        if at.is_over:
            return share_won(at.outcome, at.rules, 0)
        return sum(map(chance, after_each_move(at))) / len(at.legal_moves)

    def after_each_move(at):
        for move in at.legal_moves:
            after = at.copy()
            after.play(move)
            yield after

    at = position("6C 8D | 6D 9C", trump="S", rules="perevodnoy")
    exact = dict(zip(at.legal_moves, map(chance, after_each_move(at)), strict=True))
    assert evaluate(at.view(0), 2500, policy="random") == pytest.approx(exact, abs=0.03)


@pytest.mark.parametrize("policy", POLICIES)
def test_the_views_seed_fixes_the_shares(policy):
    view = turn(Rules(), 1)
    first, again, other = (evaluate(replace(view, seed=it), 30, policy=policy) for it in (1, 1, 2))
    assert first == again != other
    assert tuple(first) == view.legal_moves


def test_the_tree_finds_the_wins_that_the_solver_proves():
    at = position(
        "6C 7D 8H 8C 6S | 6D 7H 9C 9D 7S", trump="S", rules="podkidnoy,draws=false,max_attacks=2"
    )
    values = solve(at)
    assert values[ismcts(at.view(0), iterations=3000)] == 1 > values["6C"]


def test_with_no_time_the_tree_makes_the_move_of_its_policy():
    view = position("6S 9D AH | 7C TD", stock="8D AS").view(0)
    assert ismcts(view, seconds=-1) == "9D"


@pytest.mark.parametrize(
    ("search", "options", "words"),
    [
        (evaluate, {"playouts": 0}, "playouts must be a whole number from 1, not 0"),
        (evaluate, {"playouts": 1.5}, "playouts must be a whole number"),
        (evaluate, {"policy": "best"}, "choose random, lowest, thrifty"),
        (ismcts, {}, "would never end"),
        (ismcts, {"seconds": float("inf")}, "would never end"),
        (ismcts, {"iterations": 0}, "iterations must be a whole number"),
    ],
)
def test_a_bad_argument_is_refused_with_its_cause(search, options, words):
    with pytest.raises(ValueError, match=words):
        search(turn(Rules(), 1), **options)


def test_only_a_sound_view_of_the_seat_to_move_is_searched():
    at = position("6C 7D | 8C 9D", stock="8D AS")
    with pytest.raises(TypeError, match="is not a view"):
        evaluate(at)
    with pytest.raises(ValueError, match="the seat to move"):
        evaluate(at.view(1))
    with pytest.raises(ValueError, match="3 unseen cards do not fill"):
        evaluate(replace(at.view(0), stock_size=9))


@pytest.mark.parametrize(
    "search",
    [
        lambda at: evaluate(at.view(0), 10**15),
        lambda at: ismcts(at.view(0), iterations=10**15),
        solve,
    ],
)
def test_ctrl_c_interrupts_a_search(search):
    at = position(LARGE, trump="S", rules="podkidnoy")
    threading.Timer(0.05, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        while True:
            search(at)
