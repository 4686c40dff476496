"""Rounds of three to five players, and of teams."""

import pytest

from arena.durak import DECK, Deal
from tests.durak.positions import hand, legal, play, position, roles

TEAMS = "basic,teams"


@pytest.mark.parametrize(("players", "stock"), [(3, 18), (4, 12), (5, 6)])
def test_each_player_is_dealt_six_and_the_next_card_sets_trumps(players, stock):
    deal = Deal.from_deck(DECK, players)
    assert [len(cards) for cards in deal.hands] == [6] * players
    assert (len(deal.stock), deal.trump_card) == (stock, DECK[6 * players])


@pytest.mark.parametrize("leader", range(5))
def test_the_defender_is_the_next_player_clockwise(leader):
    round_ = position("6C", "7C", "8C", "9C", "TC", leader=leader)
    assert roles(round_) == (leader, (leader + 1) % 5)


def test_after_a_defence_the_defender_attacks():
    round_ = position("6C 9H", "7C TH", "JH QH")
    assert roles(play(round_, "0:6C, 1:7C, 0:pass, 2:pass")) == (1, 2)


def test_after_a_take_the_player_after_the_defender_attacks():
    assert roles(play(position("6C 9H", "7C TH", "JH QH"), "0:6C, 1:take")) == (2, 0)


def test_throw_ins_are_offered_clockwise_from_the_main_attacker_and_anew_after_each_card():
    round_ = position("6D AH", "KH QH", "6C 9H", "7C 7D TH", leader=2)
    play(round_, "2:6C, 3:7C, 2:pass")
    assert legal(round_) == "6D, pass"
    play(round_, "0:6D, 3:7D, 2:pass, 0:pass")
    assert len(round_.view(0).table) == 2
    play(round_, "1:pass")
    assert (round_.view(0).table, roles(round_)) == ((), (3, 0))


def test_all_may_throw_in_after_a_take_up_to_one_shared_cap():
    round_ = position("6C 6S 9H", "7C 8C 9C", "6D 6H TH", rules="podkidnoy")
    play(round_, "0:6C, 1:take, 0:pass, 2:6D, 0:6S")
    assert (hand(round_, 1), roles(round_)) == ("6C 6D 6S 7C 8C 9C", (2, 0))


def test_the_refill_is_main_attacker_then_the_others_clockwise_then_the_defender():
    round_ = position(
        "8C 8D 8H 8S 9C",
        "TC TD TH TS 9D",
        "6C JC JD JH JS 9H",
        "7C QC QD QH QS 9S",
        stock="AC AD AH AS",
        leader=2,
    )
    play(round_, "2:6C, 3:7C, 2:pass, 0:pass, 1:pass")
    assert [round_.view(seat).hand[-1] for seat in (2, 0, 1, 3)] == ["AC", "AD", "AH", "AS"]


def test_play_goes_on_without_a_player_who_is_out():
    round_ = play(position("6C", "7C 8C 9C", "TH JH QH"), "0:6C, 1:7C, 2:pass, 1:8C, 2:take")
    assert not round_.is_over
    assert roles(round_) == (1, 2)


def test_the_result_is_the_order_of_going_out():
    outcome = play(position("7C 8C", "9H", "6C", leader=2), "2:6C, 0:take, 1:9H").outcome
    assert (outcome.places, outcome.winners, outcome.loser) == ((3, 2, 1), (2,), 0)


def test_a_defender_who_goes_out_leaves_the_lead_to_the_next_player():
    assert roles(play(position("6C 9H", "7C", "TH JH"), "0:6C, 1:7C")) == (2, 0)


@pytest.mark.parametrize(("rules", "places"), [("basic", (1, 2, 3)), ("podkidnoy", (1, 1, 2))])
def test_those_out_in_one_bout_tie_only_with_draws(rules, places):
    assert play(position("6C", "7C", "9H", rules=rules), "0:6C, 1:7C").outcome.places == places


def test_hands_that_the_refill_leaves_empty_go_out_in_the_order_of_refill():
    round_ = position("6C 9H", "7C 7D", "6D", stock="AS")
    play(round_, "0:6C, 1:7C, 0:pass, 2:6D, 1:7D")
    assert round_.outcome.places == (3, 2, 1)


def test_all_going_out_together_is_a_draw():
    round_ = position("6C", "7C 7D", "6D", rules="podkidnoy")
    assert play(round_, "0:6C, 1:7C, 2:6D, 1:7D").outcome.places == (1, 1, 1)


def test_the_last_two_going_out_together_leave_a_winner_and_no_durak():
    round_ = position("6C", "7C 8H", "9H", rules="podkidnoy")
    outcome = play(round_, "0:6C, 1:7C, 2:pass, 1:8H, 2:9H").outcome
    assert (outcome.places, outcome.winners, outcome.loser) == ((1, 2, 2), (0,), None)
    assert str(outcome) == "seats 1 and 2 are last"


def take_in_turn(round_, bouts):
    """Whoever is on lead plays the 6C or 7D that they hold, and it is taken."""
    for _ in range(bouts):
        assert not round_.is_over
        round_.play("6C" if "6C" in round_.legal_moves else "7D")
        round_.play("take")


def test_a_cycle_of_three_players_is_drawn_after_100_bouts():
    round_ = position("6C 8H", "9H", "7D TH")
    take_in_turn(round_, 100)
    assert round_.outcome.places == (1, 1, 1)


def test_a_discard_restarts_the_count_towards_a_stall():
    round_ = position("6C 8H QC KH", "9H KC QD", "7D TH KD QH")
    take_in_turn(round_, 96)
    play(round_, "0:QC, 1:KC, 0:pass, 2:pass, 1:QD, 2:KD, 1:pass, 0:pass")
    play(round_, "2:QH, 0:KH, 2:pass, 1:pass")
    take_in_turn(round_, 100)
    assert round_.outcome.is_draw


def test_a_card_drawn_restarts_the_count_towards_a_stall():
    round_ = position("6C 8H", "9H", "7D TH", stock="AS")
    take_in_turn(round_, 101)
    assert round_.outcome.is_draw


def test_a_stall_ties_only_those_still_in():
    round_ = position("8H", "7D 9H", "TH", "6C", leader=3)
    take_in_turn(round_, 100)
    assert round_.outcome.places == (2, 2, 2, 1)


def test_a_partner_is_not_asked_to_throw_in_against_the_defender():
    round_ = position("6C 9H", "7C TH", "JH QH", "6D 7D", rules=TEAMS)
    assert roles(play(round_, "0:6C, 1:7C, 0:pass, 2:pass")) == (1, 2)


def test_the_attackers_partner_may_throw_in():
    round_ = position("6C 9H", "7C TH", "7H QH", "6D 7D", rules=TEAMS)
    assert legal(play(round_, "0:6C, 1:7C, 0:pass")) == "7H, pass"


def test_the_defender_is_the_next_opponent_still_in():
    round_ = position("7C 9H", "6C", "TH JH", "QH KH", rules=TEAMS, leader=1)
    play(round_, "1:6C, 2:take, 3:QH, 0:take")
    assert roles(round_) == (2, 3)
    play(round_, "2:6C, 3:take")
    assert roles(round_) == (0, 3)


def test_the_team_left_with_cards_loses_even_if_it_had_the_first_out():
    round_ = position("6C", "7C", "8H TH", "9H", rules=TEAMS)
    outcome = play(round_, "0:6C, 1:7C, 2:8H, 3:9H").outcome
    assert (outcome.places, outcome.winners, outcome.losers) == ((2, 1, 2, 1), (1, 3), (0, 2))
    assert outcome.loser is None


def test_teams_draw_when_their_last_players_go_out_together():
    round_ = position("6C", "7C", "8H", "9H", rules="podkidnoy,teams")
    assert play(round_, "0:6C, 1:7C, 2:8H, 3:9H").outcome.is_draw
