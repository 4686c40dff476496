"""What is inferred from the play so far: the clues, and the guesses that they weigh."""

import pickle
from collections import Counter
from dataclasses import replace
from itertools import islice
from random import Random

import numpy as np
import pytest

from arena.durak import DECK, Card, Rules
from arena.durak.events import DREW, PER_SEAT, event_of
from arena.kit import evaluate, ismcts, position, samples
from arena.kit.encoding import action_of, move_of
from arena.kit.learning import SelfPlay, clues_in

TOOK, BEAT_DEARER, PASSED, ATTACKED_DEARER = range(4)
STOCK = "6H 7H 8H TC JC 6S QC KC AC 7S TH JH QH AS"


def after(*moves):
    """The view of the seat to move. Spades are trumps."""
    at = position("9C 9H TD JD QD KD | 6D 7D 8D 9D AD 8S", stock=STOCK)
    for move in moves:
        at.play(move)
    return at.view(at.seat_to_move)


def clues(view, kind):
    row = clues_in(view).reshape(4, 36)[kind]
    return {move_of(view, action): float(row[action]) for action in np.flatnonzero(row)}


def test_a_seat_that_took_is_doubted_for_each_unseen_card_that_would_have_beaten():
    beating = ["TC", "JC", "QC", "KC", "AC", "6S", "7S", "8S"]
    assert clues(after("9C", "take"), TOOK) == dict.fromkeys(beating, 1.0)


def test_a_seat_that_spent_a_trump_is_doubted_for_the_cheaper_cards():
    cheaper = ["TC", "JC", "QC", "KC", "AC", "6S", "7S"]
    assert clues(after("9C", "8S"), BEAT_DEARER) == dict.fromkeys(cheaper, 1.0)


def test_a_clue_fades_as_the_seat_draws():
    view = after("9C", "8S", "pass")  # seat 0 keeps five hidden cards, and draws one
    assert clues(view, PASSED) == pytest.approx({"8H": 5 / 6, "9H": 5 / 6}, abs=0.01)
    assert clues(view, ATTACKED_DEARER) == pytest.approx({"6H": 5 / 6, "8H": 5 / 6}, abs=0.01)


def test_guesses_agree_with_the_view_and_seldom_give_a_taker_a_card_that_beats():
    view, held = after("9C", "take"), {False: Counter(), True: Counter()}
    for infer, counter in held.items():
        for guess in islice(samples(view, Random(0), infer=infer), 300):
            assert guess.view(0) == view
            counter.update(guess.hands[1])
    assert held[True]["AC"] < held[False]["AC"] / 3
    assert held[True]["6D"] > held[False]["6D"]


def test_the_searches_infer_if_asked_and_repeat_themselves():
    view = after("9C", "take")
    plain, one, two = (evaluate(view, 20, rng=Random(0), infer=it) for it in (False, True, True))
    assert one == two != plain
    assert ismcts(view, iterations=20, infer=True) in view.legal_moves


def test_self_play_gives_the_clues_of_each_view_through_many_rounds_and_a_pickle():
    rules = ["basic", "perevodnoy,players=3", "podkidnoy,players=4,teams", "players=5"]
    env, rng = SelfPlay(4, rules, skip_forced=True, history=True), np.random.default_rng(0)
    turns, ended = env.reset(seed=0), 0
    for step in range(150):
        views = [env.position(table).view(seat) for table, seat in enumerate(turns.seats)]
        assert np.array_equal(env.clues(), [clues_in(view) for view in views])
        env = pickle.loads(pickle.dumps(env)) if step == 20 else env
        turns = env.step((turns.masks * rng.uniform(1, 1.1, 74) * np.arange(99, 25, -1)).argmax(1))
        ended += turns.ended.sum()
    assert ended > 4


def test_self_play_goes_on_from_positions_and_leaves_them_as_they_are():
    view = after("9C", "take")
    guesses, env = list(islice(samples(view), 2)), SelfPlay(2, history=True)
    assert env.start_from(guesses).seats.tolist() == [0, 0]
    assert np.array_equal(env.clues()[0], clues_in(view))
    env.step([action_of(view, "9H"), action_of(view, "TD")])
    assert [env.position(table).view(0).to_beat for table in (0, 1)] == [Card("9H"), Card("TD")]
    assert guesses[0].view(0) == view
    with pytest.raises(ValueError, match="a position for each table"):
        SelfPlay(2, Rules(draws=True)).start_from(guesses)
    with pytest.raises(ValueError, match="history=True"):
        SelfPlay(2).clues()


def test_any_history_gives_clues_in_range_and_guesses_with_every_card():
    rng, view = Random(0), after()
    for _ in range(30):
        codes = [rng.randrange(2) * PER_SEAT + rng.randrange(DREW + 7) for _ in range(300)]
        codes = [code for code in codes if code % PER_SEAT not in (110, 111, 112)]
        made_up = replace(view, history=tuple(map(event_of, codes)))
        assert 0 <= clues_in(made_up).min() <= clues_in(made_up).max() <= 1
        guess = next(samples(made_up, rng, infer=True))
        cards = {*guess.hands[0], *guess.hands[1], *guess.stock, *view.discards}
        assert cards == set(DECK)
