"""Passing an attack on to the next player, and the stalls that this makes possible."""

import pytest

from tests.durak.positions import hand, legal, play, position, roles

RULES = "perevodnoy"


def test_a_card_of_the_attacks_rank_may_transfer_and_a_trump_may_also_beat():
    round_ = play(position("6C 8H 9H", "6D 6S 7C", rules=RULES), "0:6C")
    assert legal(round_) == "6S, 7C, transfer 6D, transfer 6S, take"


@pytest.mark.parametrize("rules", ["basic", "podkidnoy"])
def test_other_rule_sets_offer_no_transfer(rules):
    assert legal(play(position("6C 8H 9H", "6D 7C", rules=rules), "0:6C")) == "7C, take"


def test_a_transfer_swaps_the_roles_and_its_card_leaves_the_hand():
    round_ = play(position("6C 8H 9H", "6D 7C", rules=RULES), "0:6C, 1:transfer 6D")
    assert (roles(round_), round_.seat_to_move, hand(round_, 1)) == ((1, 0), 0, "7C")
    assert round_.view(0).table == (("6C", None), ("6D", None))


def test_the_cards_are_answered_one_at_a_time_in_the_order_laid():
    round_ = play(position("6D 8C 8D 9H", "6C 8H", rules=RULES), "0:6D, 1:transfer 6C")
    assert legal(round_) == "8D, take"
    assert legal(play(round_, "0:8D")) == "8C, take"
    assert legal(play(round_, "0:8C")) == "8H, pass"


def test_a_take_after_a_transfer_picks_up_beaten_and_unbeaten_cards():
    round_ = position("6C 8C 9H", "6D TH", rules=RULES)
    play(round_, "0:6C, 1:transfer 6D, 0:8C, 0:take")
    assert (hand(round_, 0), roles(round_)) == ("6C 6D 8C 9H", (1, 0))


def test_an_attack_may_be_transferred_again():
    round_ = position("6C 6H 8H 9H", "6D 7C 7D 7H", rules=RULES)
    play(round_, "0:6C, 1:transfer 6D, 0:transfer 6H")
    assert (roles(round_), len(round_.view(0).table)) == ((0, 1), 3)


def test_there_is_no_transfer_once_a_card_is_beaten():
    round_ = position("6C 6H 8H 9H TH", "6D 7C 7D", rules=RULES)
    assert legal(play(round_, "0:6C, 1:7C, 0:6H")) == "take"


@pytest.mark.parametrize(
    ("attacker", "moves"), [("6C 8H", "take"), ("6C 8H 9H", "transfer 6D, take")]
)
def test_the_next_player_must_hold_as_many_cards_as_would_lie_on_the_table(attacker, moves):
    assert legal(play(position(attacker, "6D 7D", rules=RULES), "0:6C")) == moves


def test_a_transfer_may_not_exceed_max_attacks():
    round_ = position("6C 6H 8H 9H", "6D 7C 7D 7H", rules=f"{RULES},max_attacks=2")
    assert legal(play(round_, "0:6C, 1:transfer 6D")) == "take"


def test_the_cap_shrinks_to_the_new_defenders_hand():
    round_ = position("6C 8H 9H", "6D 6H 7D 7H TH", rules=RULES)
    play(round_, "0:6C, 1:transfer 6D, 0:take")
    assert (hand(round_, 0), round_.view(0).table) == ("6C 6D 8H 9H", ())


def test_the_cap_grows_to_the_new_defenders_hand():
    round_ = position("6C 8H 9H TH JH", "6D 6H", rules=RULES)
    play(round_, "0:6C, 1:transfer 6D, 0:take")
    assert (round_.view(0).attack_cap, legal(round_)) == (4, "6H, pass")


def test_the_last_to_transfer_refills_first():
    round_ = position("6C 7C 7D 9H", "6D TH", stock="KS AS", rules=RULES)
    play(round_, "0:6C, 1:transfer 6D, 0:7C, 0:7D, 1:pass")
    assert (hand(round_, 0), hand(round_, 1)) == ("9H", "TH KS AS")


def test_with_three_players_the_attack_moves_on_clockwise():
    round_ = position("6C 6H TH", "6D 9H", "7C 7D 8H", rules=RULES)
    play(round_, "0:6C, 1:transfer 6D, 2:7C, 2:7D, 1:pass")
    assert (roles(round_), round_.seat_to_move, legal(round_)) == ((1, 2), 0, "6H, pass")


def test_without_draws_a_transfer_of_the_last_card_wins_at_once():
    round_ = position("6C 7C 7D", "6D", rules="basic,transfer")
    assert play(round_, "0:6C, 1:transfer 6D").outcome.loser == 0


def test_with_draws_a_transfer_of_the_last_card_can_still_be_drawn():
    round_ = position("6C 7C 7D", "6D", rules=RULES)
    assert play(round_, "0:6C, 1:transfer 6D, 0:7C, 0:7D").outcome.is_draw


def test_a_cycle_of_transfers_is_drawn_after_100_bouts():
    round_ = position("6C 6D 8H 9H", "7C 7D TH JH", rules=RULES)
    bouts = [
        "0:6C, 1:take, 0:pass",
        "0:6D, 1:transfer 6C, 0:take",
        "1:7C, 0:take, 1:pass",
        "1:7D, 0:transfer 7C, 1:take",
    ]
    for number in range(100):
        assert not round_.is_over
        play(round_, bouts[number % 4])
    assert round_.outcome.is_draw
