"""What a forfeit does to a round's result."""

import pytest

from arena.durak import Fault, Reason
from tests.durak.positions import play, position


@pytest.mark.parametrize("seat", [0, 1])
def test_with_two_players_a_fault_ends_the_round_and_loses_it(seat):
    round_ = play(position("6C 9H", "7C TH"), "0:6C")
    round_.forfeit(seat, Reason.TIMEOUT)
    assert (round_.is_over, round_.legal_moves) == (True, ())
    assert (round_.outcome.loser, round_.outcome.winners) == (seat, (1 - seat,))
    assert round_.record().faults == (Fault(seat, Reason.TIMEOUT, move=1),)


def test_with_three_players_play_goes_on_and_the_faulted_seat_is_last_though_first_out():
    round_ = position("6C", "7C", "9H")
    round_.forfeit(0, Reason.CRASH)
    assert not round_.is_over
    outcome = play(round_, "0:6C, 1:7C").outcome
    assert (outcome.places, outcome.winners, outcome.loser) == ((3, 1, 2), (1,), 0)


def test_seats_that_fault_in_one_round_tie_for_last():
    round_ = position("6C", "7C", "9H")
    round_.forfeit(0, Reason.CRASH)
    play(round_, "0:6C")
    round_.forfeit(1, Reason.ILLEGAL_MOVE)
    record = play(round_, "1:7C").record()
    assert record.outcome.places == (2, 2, 1)
    assert record.faults == ((0, "crash", 0), (1, "illegal_move", 1))


@pytest.mark.parametrize(("seats", "places"), [([1], (1, 2, 1, 2)), ([0, 1], (1, 1, 1, 1))])
def test_a_fault_places_the_whole_team_last(seats, places):
    round_ = position("6C", "7C", "8H TH", "9H", rules="basic,teams")
    for seat in seats:
        round_.forfeit(seat, Reason.MEMORY)
    assert play(round_, "0:6C, 1:7C, 2:8H, 3:9H").outcome.places == places
