"""The numbered rules of `basic` that bear on one round. The others are in test_series.py."""

import pytest

from arena.durak import DECK, Deal, IllegalMove, Round, Rules
from tests.durak.positions import hand, legal, play, position, roles


def test_rule_1_the_deck_is_six_to_ace_in_four_suits():
    assert list(DECK) == [rank + suit for rank in "6789TJQKA" for suit in "CDHS"]


def test_rule_3_six_cards_each_and_the_next_lies_under_the_stock_as_trumps():
    deal = Deal.from_deck(DECK)
    assert deal.hands == (DECK[:6], DECK[6:12])
    assert deal.stock == (*DECK[13:], DECK[12])
    for seat in (0, 1):
        view = Round(deal).view(seat)
        assert (view.trump_card, view.trump, view.stock_size) == ("9C", "C", 24)


def test_rule_3_the_face_up_card_is_drawn_last():
    round_ = position("6C 7D 8D 9D TD JD", "7C 7H 8H 9H TH JH", stock="AC 6S")
    play(round_, "0:6C, 1:7C, 0:pass")
    assert hand(round_, 0) == "7D 8D 9D TD JD AC"
    assert hand(round_, 1) == "6S 7H 8H 9H TH JH"


@pytest.mark.parametrize("leader", [0, 1])
def test_rule_5_the_attacker_leads_any_card_and_cannot_pass(leader):
    round_ = position("6C 9S AH", "7D 8S KC", leader=leader)
    assert round_.seat_to_move == leader
    assert legal(round_) == ["6C, 9S, AH", "7D, 8S, KC"][leader]


def test_rule_5_the_defender_may_take_even_when_able_to_beat():
    round_ = play(position("6C 9D", "7C 8H"), "0:6C")
    assert legal(round_) == "7C, take"
    play(round_, "1:take")
    assert hand(round_, 1) == "6C 7C 8H"


def test_rule_6_a_plain_card_is_beaten_by_a_higher_one_of_its_suit_or_any_trump():
    round_ = play(position("9C 6D", "8C TC AC 9D AH 6S KS"), "0:9C")
    assert legal(round_) == "6S, TC, KS, AC, take"


def test_rule_6_a_trump_is_beaten_only_by_a_higher_trump():
    round_ = play(position("9S 6D", "8S TS AC AD AH"), "0:9S")
    assert legal(round_) == "TS, take"


def test_rule_6_trumps_follow_the_face_up_card():
    round_ = play(position("9C 6D", "6H AS", stock="7H"), "0:9C")
    assert legal(round_) == "6H, take"


def test_rule_7_ranks_of_attack_and_defence_cards_may_both_be_added():
    round_ = play(position("6C 6S 7H 9D", "9C TD JD"), "0:6C, 1:9C")
    assert legal(round_) == "6S, 9D, pass"


def test_rule_7_ranks_of_an_earlier_bout_do_not_count():
    round_ = position("6C 6D 9H 9D", "7C TH JH")
    play(round_, "0:6C, 1:take, 0:9H, 1:TH")
    assert legal(round_) == "9D, pass"


def test_rule_8_a_take_picks_up_the_whole_table_and_the_attacker_attacks_again():
    round_ = play(position("6C 6D 6H", "7C 8H 9H"), "0:6C, 1:7C, 0:6D, 1:take")
    assert hand(round_, 1) == "6C 6D 7C 8H 9H"
    assert (roles(round_), round_.seat_to_move) == ((0, 1), 0)
    assert round_.view(0).table == round_.view(0).discards == ()


def test_rule_8_a_pass_discards_the_table_and_the_defender_attacks():
    round_ = play(position("6C 6D", "7C 8H"), "0:6C, 1:7C, 0:pass")
    assert (roles(round_), round_.seat_to_move) == ((1, 0), 1)
    assert (round_.view(0).table, round_.view(0).discards) == ((), ("6C", "7C"))


def test_rule_9_a_bout_has_no_more_attacks_than_the_defender_held():
    round_ = position("6C 6D 6H 7H", "7C 7D", stock="8C 8D 8H 9C 9D 9H TC TS")
    play(round_, "0:6C, 1:7C, 0:6D, 1:7D")
    assert round_.view(0).discards == ("6C", "6D", "7C", "7D")
    assert (roles(round_), round_.seat_to_move) == ((1, 0), 1)


def test_rule_9_there_is_no_cap_of_six():
    round_ = position("6C 6D 6H 7D 7H 8H 9C AC", "7C 8D 9H 9D TH JH QC KC")
    play(round_, "0:6C, 1:7C, 0:6D, 1:8D, 0:6H, 1:9H, 0:7D, 1:9D, 0:7H, 1:TH, 0:8H, 1:JH")
    play(round_, "0:9C, 1:QC")
    assert len(round_.view(0).table) == 7


def test_rule_10_the_bouts_attacker_refills_fully_before_the_roles_change():
    round_ = position("6C 6D 9H TH JH QH", "7C 7D 9D TD JD QD", stock="AC AD AS")
    play(round_, "0:6C, 1:7C, 0:6D, 1:7D, 0:pass")
    assert hand(round_, 0) == "9H TH JH QH AC AD"
    assert hand(round_, 1) == "9D TD JD QD AS"


def test_rule_10_a_hand_of_six_or_more_draws_nothing():
    round_ = position("6C 8H 9H TH JH QH", "7D 8D 9D TD JD QD", stock="AC AD AS")
    play(round_, "0:6C, 1:take")
    assert (round_.view(0).hand_sizes, round_.view(0).stock_size) == ((6, 7), 2)


def test_rule_11_an_attacker_wins_with_the_last_card_before_it_can_be_beaten():
    round_ = play(position("6C", "7C"), "0:6C")
    assert round_.is_over
    assert (round_.outcome.winners, round_.outcome.loser) == ((0,), 1)


def test_rule_11_an_attacker_wins_in_the_middle_of_a_bout():
    assert play(position("6C 6D", "7C 7D 8H"), "0:6C, 1:7C, 0:6D").outcome.loser == 1


def test_rule_11_a_defender_wins_by_beating_with_the_last_card():
    assert play(position("6C 6D", "7C"), "0:6C, 1:7C").outcome.loser == 0


def test_rule_11_nobody_wins_while_the_stock_has_cards():
    round_ = play(position("6C", "7C 8H", stock="AS"), "0:6C")
    assert not round_.is_over
    play(round_, "1:7C")
    assert not round_.is_over
    assert hand(round_, 0) == "AS"


def test_rule_11_a_hand_that_the_refill_leaves_empty_wins():
    round_ = play(position("6C", "7C", stock="KS AS"), "0:6C, 1:7C")
    assert hand(round_, 0) == "KS AS"
    assert round_.outcome.loser == 0


def test_a_defender_who_can_only_take_is_still_asked():
    round_ = play(position("AC 6D", "7C 8H"), "0:AC")
    assert (round_.seat_to_move, legal(round_)) == (1, "take")


def test_an_attacker_who_can_only_pass_is_still_asked():
    round_ = play(position("6C AD", "7C 8H"), "0:6C, 1:7C")
    assert (round_.seat_to_move, legal(round_)) == (0, "pass")


def test_an_attacker_with_no_cards_is_not_asked():
    round_ = play(position("6C", "7C 8H", stock="AS"), "0:6C, 1:7C")
    assert (round_.seat_to_move, legal(round_)) == (1, "8H")


def test_a_round_in_play_has_no_outcome():
    with pytest.raises(ValueError, match="not over"):
        position("6C", "7C").record()


def test_a_deal_must_have_a_hand_for_each_player():
    with pytest.raises(ValueError, match="2 hands are dealt for 3 players"):
        Round(Deal.from_deck(DECK), Rules(players=3))


@pytest.mark.parametrize(
    ("rules", "before", "move", "message"),
    [
        ("basic", "", "take", "take is illegal: only the defender may take"),
        ("basic", "", "pass", "the attacker must lead"),
        ("basic", "", "AC", "AC is not in the hand"),
        ("basic", "", "fold", "'fold' is not a move"),
        ("basic", "", None, "None is not a move"),
        ("basic", "0:6C", "pass", "the defender must beat or take"),
        ("basic", "0:6C", "8H", "8H is illegal: it does not beat 6C"),
        ("basic", "0:6C", "transfer 6D", "these rules have no transfers"),
        ("basic", "0:6C, 1:7C", "9H", "no card of its rank is on the table"),
        ("basic", "0:6C, 1:7C", "take", "only the defender may take"),
        ("basic", "0:6C, 1:take, 0:6H, 1:take, 0:9H", "take", "the round is over"),
        ("perevodnoy", "", "transfer 6C", "only the defender may transfer"),
        ("perevodnoy", "0:6C", "transfer 7C", "not of the attack's rank"),
        ("perevodnoy", "0:6C", "transfer 6S", "6S is not in the hand"),
        ("perevodnoy", "0:6C, 1:7C, 0:6H", "transfer 6D", "a card has already been beaten"),
        ("perevodnoy,max_attacks=1", "0:6C", "transfer 6D", "cannot be attacked with that many"),
    ],
)
def test_an_illegal_move_names_the_rule_and_changes_nothing(rules, before, move, message):
    round_ = position("6C 6H 9H", "6D 7C 8H", rules=rules)
    if before:
        play(round_, before)
    state = round_.view(0), round_.view(1), list(round_.moves)
    with pytest.raises(IllegalMove, match=message):
        round_.play(move)
    assert (round_.view(0), round_.view(1), round_.moves) == state
