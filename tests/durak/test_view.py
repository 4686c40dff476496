"""What a seat is told. test_invariants.py checks that it is told no more."""

import time
from dataclasses import replace
from random import Random

import pytest

from arena.durak import DECK, TAKE, Deal, Event, EventKind, Move, Round
from tests.durak.positions import play, position


def test_a_view_names_the_roles_and_the_card_to_beat():
    round_ = play(position("6C 6D 9H", "7C 7D TH"), "0:6C, 1:7C")
    assert round_.view(0).to_beat is None
    play(round_, "0:6D")
    attacker, defender = round_.view(0), round_.view(1)
    assert (attacker.is_defending, attacker.opponent, attacker.legal_moves) == (False, 1, ())
    assert (defender.is_defending, defender.opponent, defender.to_beat) == (True, 0, "6D")
    assert defender.table == (("6C", "7C"), ("6D", None))


def test_cards_picked_up_are_seen_until_they_are_played():
    round_ = play(position("7C 7D 6C 9H", "8C TH JH"), "0:7C, 1:8C, 0:7D, 1:take")
    assert round_.view(0).seen == ((), ("7C", "7D", "8C"))
    assert play(round_, "0:6C, 1:7C").view(0).seen == ((), ("7D", "8C"))


def test_of_the_cards_drawn_only_the_face_up_one_is_seen():
    round_ = play(position("6C 9H", "7C TH", stock="AC AS"), "0:6C, 1:take")
    assert round_.view(1).seen == (("AS",), ("6C",))


def test_at_the_start_all_but_the_hand_and_the_face_up_card_are_unseen():
    assert Round(Deal.from_deck(DECK)).view(0).unseen == (*DECK[6:12], *DECK[13:])


def test_the_history_tells_every_public_event_in_order():
    round_ = position("6C 7C 7D 8H", "6D 9H", stock="AS", rules="perevodnoy")
    play(round_, "0:6C, 1:transfer 6D, 0:7C, 0:7D, 1:pass, 0:8H, 1:take")
    assert round_.view(1).history == (
        Event(EventKind.ATTACK, 0, "6C"),
        Event(EventKind.TRANSFER, 1, "6D"),
        Event(EventKind.DEFEND, 0, "7C"),
        Event(EventKind.DEFEND, 0, "7D"),
        Event(EventKind.PASS, 1),
        Event(EventKind.DISCARD, 0),
        Event(EventKind.DRAW, 1, drawn=1),
        Event(EventKind.ATTACK, 0, "8H"),
        Event(EventKind.TAKE, 1),
        Event(EventKind.PICK_UP, 1),
        Event(EventKind.OUT, 0),
    )


def test_rng_is_one_stream_made_from_the_seed():
    view, expected = replace(position("6C", "7C").view(0), seed=42), Random(42)
    assert [view.rng.random(), view.rng.random()] == [expected.random(), expected.random()]


def test_time_left_counts_down_to_the_deadline():
    view = replace(position("6C", "7C").view(0), deadline=time.perf_counter() + 60)
    assert 0 < view.time_left <= 60


@pytest.mark.parametrize("other", [TAKE, Move("transfer 7C"), "7C", None])
def test_only_cards_beat_and_are_beaten(other):
    view = position("6C", "7C").view(0)
    for pair in ((other, DECK[0]), (DECK[-1], other)):
        with pytest.raises(TypeError, match="beats takes two cards"):
            view.beats(*pair)
