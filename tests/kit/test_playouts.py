"""Playing a position to its end."""

from random import Random

import pytest

from arena.durak import Position, Rules
from arena.kit import IllegalMove, play_out, position
from tests.durak.positions import shuffled_round
from tests.kit.tables import SEATINGS, every_rules, sample_bot


@pytest.mark.parametrize(("players", "teams"), SEATINGS)
def test_the_quick_playout_makes_the_moves_of_lowest(players, teams, monkeypatch):
    copies, copy = [], Position.copy
    monkeypatch.setattr(Position, "copy", lambda self: copies.append(copy(self)) or copies[-1])
    lowest = sample_bot("lowest")
    for seed, rules in enumerate(every_rules(players, teams)):
        round_ = shuffled_round(rules, seed)
        quick = play_out(round_), copies[-1].view(0).history
        assert quick == (play_out(round_, lowest), copies[-1].view(0).history), rules


def test_a_policy_gets_a_new_seed_at_every_turn_and_the_generator_fixes_them():
    def seeds(**options):
        given = []

        def policy(view):
            given.append(view.seed)
            return view.legal_moves[0]

        play_out(shuffled_round(Rules(), 0), policy, **options)
        return given

    assert len(set(seeds())) == len(seeds()) > 10
    assert seeds() == seeds()
    assert seeds(rng=Random(1)) == seeds(rng=Random(1)) != seeds(rng=Random(2))


def test_a_position_that_is_over_gives_its_outcome():
    ended = position("6C | 7C", trump="S")
    ended.play("6C")
    assert play_out(ended).loser == 1


def test_an_illegal_move_of_the_policy_is_raised():
    with pytest.raises(IllegalMove, match="only the defender may take"):
        play_out(position("6C | 7C", trump="S"), lambda view: "take")


def test_a_sample_is_a_policy_by_its_name():
    for seed in range(5):
        round_ = shuffled_round(Rules(players=4), seed)
        assert play_out(round_, "thrifty") == play_out(round_, sample_bot("thrifty"))
    with pytest.raises(ValueError, match="'best' is not a sample bot"):
        play_out(round_, "best")
