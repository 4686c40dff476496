"""How many tables, and how many bots, a job takes on."""

import pytest

from arena.durak import Rules
from arena.referee.job import Effort
from arena.referee.tables.allowance import FirstRotation, play_in
from tests.referee.jobs import job_of, played, written


def test_the_fixed_cost_of_a_small_quick_request_is_not_play():
    assert play_in(0.0005, turns=1, max_tables=256) == pytest.approx(0.00005)
    assert play_in(0.0025, turns=2, max_tables=256) == pytest.approx(0.0015)


@pytest.mark.parametrize(
    ("seconds", "turns", "max_tables"), [(0.005, 1, 256), (0.002, 64, 256), (0.0005, 1, 1)]
)
def test_all_is_play_where_more_tables_would_save_little(seconds, turns, max_tables):
    assert play_in(seconds, turns, max_tables) == seconds


def test_each_finished_round_earns_a_bot_one_more_table():
    efforts = {0: Effort(0.001, rounds=2), 1: Effort(0.001, rounds=2)}
    allowance, opened = FirstRotation(10, 10, Rules(), efforts), 0
    allowance.review()
    while allowance.has_earned_a_table(0) and allowance.take((0, 1)):
        opened += 1
    assert opened == 3


@pytest.mark.parametrize(("spare", "meetings"), [(1, 1), (2**40, 3)])
def test_bots_that_have_never_played_start_only_while_memory_is_spare(tmp_path, spare, meetings):
    job = job_of([written(tmp_path, name=name) for name in "abcd"])
    result = played(job._replace(spare_memory=spare))
    assert list(result.played) == job.meetings[:meetings]
    assert result.handed_back == job.meetings[meetings:]
