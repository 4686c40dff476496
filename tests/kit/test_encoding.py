"""Views and moves as numbers."""

import subprocess
import sys

import numpy as np
import pytest

from arena.durak import Suit
from arena.durak.cards import MOVES
from arena.kit import position
from arena.kit.encoding import ACTIONS, FEATURES, action_mask, action_of, encode, move_of


@pytest.mark.parametrize("trump", Suit)
def test_each_move_has_one_action_and_trumps_come_last_in_their_rank(trump):
    view = position("6C | 7C", trump=trump).view(0)
    assert [action_of(view, move_of(view, action)) for action in range(ACTIONS)] == [*range(74)]
    assert {move_of(view, action) for action in np.arange(ACTIONS)} == set(MOVES)
    moves = [f"6{trump}", f"a{trump}", f"transfer 6{trump}", "take", "pass"]
    assert [action_of(view, move) for move in moves] == [3, 35, 39, 72, 73]


@pytest.mark.parametrize("action", [-1, 74, 1.0, "6C", None, np.zeros(2, int)])
def test_what_is_no_action_is_refused(action):
    with pytest.raises(ValueError, match="is not an action: give a whole number from 0 to 73"):
        move_of(position("6C | 7C", trump="S").view(0), action)


def test_an_observation_is_laid_out_as_the_manual_says():
    made = position("6C 9H 9S | 7C TD | 8H", stock="8D AS", table="9C/JC 9D", rules="perevodnoy")
    view = made.view(1)
    features = encode(view)
    sets = [
        " ".join(move_of(view, action) for action in np.flatnonzero(row))
        for row in features[:468].reshape(13, 36)
    ]
    assert (features.shape, FEATURES) == ((491,), 491)
    assert sets[:5] == ["7C TD", "9D", "9D", "9C", "JC"]
    assert sets[5:] == [" ".join(view.discards), "6C 8D 8H 9H 9S", "AS", "", "", "", "", ""]
    assert features[468:473] * 36 == pytest.approx([2, 1, 3, 0, 0])
    assert features[473:483].tolist() == [0, 0, 1, 0, 0, 1, 0, 0, 0, 0]
    assert features[483:] == pytest.approx([2 / 36, 3 / 36, 0, 1, 1, 1, 0, 0])
    assert [move_of(view, action) for action in np.flatnonzero(action_mask(view))] == ["TD", "take"]


def test_cards_that_a_seat_was_seen_to_take_are_in_its_row():
    made = position("6C 9H | 7C", trump="S", table="8D")
    made.play("take")
    rows = encode(made.view(0))[:468].reshape(13, 36)
    assert np.argwhere(rows[8:]).tolist() == [[1, action_of(made.view(0), "8D")]]


def test_the_same_position_with_other_trumps_and_seats_looks_the_same():
    spades = position("6C 9S | 7C TS", stock="8D AS", table="7D").view(1)
    clubs = position("7D TC | 6D 9C", stock="8H AC", table="7H", attacker=1).view(0)
    assert encode(spades).tolist() == encode(clubs).tolist()
    assert action_mask(spades).tolist() == action_mask(clubs).tolist()


def test_only_the_environment_needs_the_extra_and_it_says_so():
    code = """
import sys
sys.modules["pettingzoo"] = sys.modules["gymnasium"] = None
import arena.kit
print("numpy" in sys.modules)
import arena.kit.encoding, arena.kit.learning
print("encoding")
import arena.kit.environment
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert done.stdout.split() == ["False", "encoding"]
    assert "needs gymnasium: install the extra called learning" in done.stderr.splitlines()[-1]
