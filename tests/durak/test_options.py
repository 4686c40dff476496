"""What each option changes in a round for two. Transfers have a file of their own."""

import pytest

from tests.durak.positions import hand, legal, play, position, roles

# Random play seldom gets as far as a sixth attack card, so these hands are made for it.
ATTACKER, DEFENDER = "6C 6D 6H 7D 7H 8H 9C AC", "7C 8D 9H 9D TH JH QC KC"
FIVE_BEATEN = "0:6C, 1:7C, 0:6D, 1:8D, 0:6H, 1:9H, 0:7D, 1:9D, 0:7H, 1:TH"


@pytest.mark.parametrize("rules", ["basic,max_attacks=6", "podkidnoy", "perevodnoy"])
def test_a_cap_of_six_allows_a_sixth_card_and_no_seventh(rules):
    round_ = play(position(ATTACKER, DEFENDER, rules=rules), FIVE_BEATEN)
    assert legal(round_) == "8H, 9C, pass"
    play(round_, "0:8H, 1:JH")
    assert len(round_.view(0).discards) == 12
    assert (roles(round_), legal(round_)) == ((1, 0), "QC, KC")


def test_the_cap_of_six_holds_for_cards_thrown_in_after_a_take():
    round_ = position(ATTACKER, DEFENDER, rules="podkidnoy")
    play(round_, "0:6C, 1:7C, 0:6D, 1:8D, 0:6H, 1:9H, 0:7D, 1:take, 0:7H")
    assert legal(round_) == "8H, 9C, pass"
    play(round_, "0:8H")
    assert round_.view(0).table == ()
    assert round_.view(0).hand_sizes == (2, 14)


def test_nothing_is_thrown_in_when_the_sixth_card_is_taken():
    round_ = play(position(ATTACKER, DEFENDER, rules="podkidnoy"), FIVE_BEATEN)
    play(round_, "0:8H, 1:take")
    assert (round_.view(0).table, legal(round_)) == ((), "9C, AC")


@pytest.mark.parametrize(("most", "cap"), [("1", 1), ("3", 3), ("4", 3), ("none", 3)])
def test_the_cap_is_the_lesser_of_max_attacks_and_the_defenders_hand(most, cap):
    round_ = position("6C 6D", "7C 7D 7H", rules=f"basic,max_attacks={most}")
    assert round_.view(0).attack_cap == cap


def test_the_defenders_hand_caps_cards_thrown_in_after_a_take():
    round_ = play(position("6C 6D 6H 9H", "7C 7D", rules="podkidnoy"), "0:6C, 1:take, 0:6D")
    assert (hand(round_, 1), legal(round_)) == ("6C 6D 7C 7D", "6H, 9H")


def test_without_throw_in_after_take_a_take_ends_the_bout():
    round_ = play(position("6C 6D 9H", "7C 7D 8H"), "0:6C, 1:take")
    assert (hand(round_, 1), legal(round_)) == ("6C 7C 7D 8H", "6D, 9H")


def test_throw_in_after_take_offers_matching_ranks_until_a_pass():
    round_ = position("6C 6D 6H 7H 9H", "7C 8C 9C TC JC", rules="basic,throw_in_after_take")
    play(round_, "0:6C, 1:7C, 0:6D, 1:take")
    assert round_.view(0).taking
    assert legal(round_) == "6H, 7H, pass"
    play(round_, "0:7H")
    assert legal(round_) == "6H, pass"
    play(round_, "0:pass")
    assert hand(round_, 1) == "6C 6D 7C 7H 8C 9C TC JC"
    assert roles(round_) == (0, 1)


def test_a_thrown_in_card_leaves_the_hand():
    round_ = position("6C 6D 9H", "7C 8C 9C", rules="podkidnoy")
    assert hand(play(round_, "0:6C, 1:take, 0:6D"), 0) == "9H"


def test_without_draws_the_last_card_thrown_in_wins_at_once():
    round_ = position("6C 6D", "7C 8C 9C", rules="basic,throw_in_after_take")
    assert play(round_, "0:6C, 1:take, 0:6D").outcome.loser == 1


def test_with_draws_beating_the_last_card_with_the_last_card_is_a_draw():
    round_ = play(position("6C", "7C", rules="basic,draws"), "0:6C")
    assert not round_.is_over
    outcome = play(round_, "1:7C").outcome
    assert outcome.is_draw
    assert (outcome.winners, outcome.losers, outcome.loser) == ((), (), None)


def test_with_draws_a_defender_left_with_a_card_loses():
    assert play(position("6C", "7C 8C", rules="basic,draws"), "0:6C, 1:7C").outcome.loser == 1


def test_with_draws_a_defender_who_alone_is_empty_wins():
    assert play(position("6C 6D", "7C", rules="basic,draws"), "0:6C, 1:7C").outcome.loser == 0


@pytest.mark.parametrize("rules", ["basic,draws", "podkidnoy"])
def test_the_round_ends_when_its_last_bout_is_a_take(rules):
    assert play(position("AC", "7C 8C", rules=rules), "0:AC, 1:take").outcome.loser == 1


def test_two_empty_hands_are_no_draw_while_the_stock_has_a_card():
    round_ = position("6C", "7C", stock="AS", rules="podkidnoy")
    assert play(round_, "0:6C, 1:7C").outcome.loser == 0


def test_beat_any_suit_lets_any_higher_plain_card_beat_a_plain_card():
    round_ = position("9C 6D", "8H 9D TD TC AH 6S", rules="basic,beat_any_suit")
    assert legal(play(round_, "0:9C")) == "6S, TC, TD, AH, take"


def test_beat_any_suit_still_needs_a_higher_trump_against_a_trump():
    round_ = position("9S 6D", "8S TS AH", rules="basic,beat_any_suit")
    assert legal(play(round_, "0:9S")) == "TS, take"
