"""The cut, the first lead, who deals, and when a series ends."""

import pytest

from arena.durak import DECK, Deal, Outcome, Rules
from arena.durak.decks import Decks
from arena.durak.series import Series, cut, series_winners
from tests.durak.positions import cards

FIRST_WINS, SECOND_WINS, DRAW = Outcome((1, 2)), Outcome((2, 1)), Outcome((1, 1))


class Stacked(Decks):
    """Cuts as written, and every round from a deck that starts with the cards of `top`."""

    def __init__(self, *cuts, top=""):
        self.cuts = cuts
        self.top = cards(top)

    def cut(self, attempt):
        return list(cards(self.cuts[attempt - 1]))

    def deck(self, round_number):
        return [*self.top, *(card for card in DECK if card not in self.top)]


def series_after(outcomes, rules="basic"):
    """A series that seat 0 dealt first, and that was not over before the last of these."""
    series = Series(Rules.parse(rules), Stacked("6C 7C 8C 9C TC"))
    for outcome in outcomes:
        assert not series.is_over
        series.add(outcome)
    return series


@pytest.mark.parametrize(("shown", "dealer"), [("7S 8C", 0), ("AC TS", 1)])
def test_rule_2_the_lower_rank_cut_deals_first(shown, dealer):
    assert Series(Rules(), Stacked(shown)).dealer == dealer


def test_rule_2_equal_ranks_cut_again_whatever_their_suits():
    assert cut(Stacked("7C 7S", "9C 9D", "KC QS"), 2) == 1


def test_only_those_who_tie_for_the_lowest_rank_cut_again():
    assert cut(Stacked("7C AS 7D", "9C 6C 8C"), 3) == 2


@pytest.mark.parametrize("shown", ["6C 7C", "7C 6C"])
@pytest.mark.parametrize(
    ("top", "leader"),
    [
        ("6C 6D 6H 7C 7D 9S  8C 8D 8H 9C AS 8S  6S", 1),
        ("KS QC QD QH KC KD  6C 6D 6H 7C 7D AS  6S", 0),
        ("6C 6D 6H 7C 7D 7H  8C 8D 8H 9C 9D AS  6S", 1),
    ],
)
def test_rule_4_the_lowest_trump_leads_the_first_round_whoever_deals(shown, top, leader):
    round_ = Series(Rules(), Stacked(shown, top=top)).deal()
    assert round_.seat_to_move == leader
    assert round_.view(1 - leader).seen == ((), ())


@pytest.mark.parametrize(("shown", "leader"), [("6C 7C", 1), ("7C 6C", 0)])
def test_rule_4_with_no_trump_dealt_the_non_dealer_leads(shown, leader):
    decks = Stacked(shown, top="6C 6D 6H 7C 7D 7H  8C 8D 8H 9C 9D 9H  6S")
    assert Series(Rules(), decks).deal().seat_to_move == leader


@pytest.mark.parametrize(("outcome", "dealer"), [(FIRST_WINS, 1), (SECOND_WINS, 0)])
def test_rule_4_after_the_first_round_the_loser_deals_and_the_other_leads(outcome, dealer):
    series = series_after([outcome])
    assert (series.dealer, series.deal().seat_to_move) == (dealer, 1 - dealer)


def test_rule_12_the_first_to_five_points_wins():
    series = series_after([FIRST_WINS, SECOND_WINS] * 4 + [SECOND_WINS])
    assert (series.is_over, series.score) == (True, [4, 5])
    assert series_winners(series.score, series.rules) == [1]


def test_points_to_win_sets_the_length():
    assert series_after([FIRST_WINS] * 2, "basic,points_to_win=2").is_over


def test_a_draw_gives_no_point_and_keeps_the_dealer():
    series = series_after([FIRST_WINS, DRAW], "podkidnoy")
    assert (series.score, series.dealer, series.deal().seat_to_move) == ([1, 0], 1, 0)


def test_each_round_is_dealt_from_its_own_deck():
    decks = Decks("seed", 0)
    series = Series(Rules(), decks)
    for number in (1, 2, 3):
        deal = series.deal().deal
        assert deal == Deal.from_deck(decks.deck(number), leader=deal.leader)
        series.add(DRAW)


@pytest.mark.parametrize(("first", "winners"), [(DRAW, []), (SECOND_WINS, [1])])
@pytest.mark.parametrize("points", [2, 5])
def test_a_series_ends_on_points_after_ten_rounds_for_each_point(points, first, winners):
    outcomes = [first] + [DRAW] * (10 * points - 1)
    series = series_after(outcomes, f"podkidnoy,points_to_win={points}")
    assert series.is_over
    assert series_winners(series.score, series.rules) == winners


def test_with_more_players_the_first_out_scores_the_durak_deals_and_the_next_leads():
    series = series_after([Outcome((2, 1, 3))], "basic,players=3")
    assert (series.score, series.dealer, series.deal().seat_to_move) == ([0, 1, 0], 2, 0)


def test_with_more_players_the_series_goes_on_until_one_leads_alone():
    series = series_after([Outcome((1, 1, 2))] * 5, "podkidnoy,players=3")
    assert (series.score, series.is_over) == ([5, 5, 0], False)
    series.add(Outcome((2, 1, 3)))
    assert series.is_over


def test_a_shared_last_place_keeps_the_dealer():
    assert series_after([Outcome((1, 2, 2))], "podkidnoy,players=3").dealer == 0


def test_partners_score_and_win_together():
    series = series_after([Outcome((1, 2, 1, 2))] * 5, "basic,players=4,teams")
    assert (series.score, series.is_over) == ([5, 0, 5, 0], True)
    assert series_winners(series.score, series.rules) == [0, 2]


@pytest.mark.parametrize(("places", "dealer"), [((1, 2, 1, 2), 1), ((2, 1, 2, 1), 0)])
def test_one_of_the_losing_team_deals(places, dealer):
    assert series_after([Outcome(places)], "basic,players=4,teams").dealer == dealer
