"""Which meetings the dispatcher sends where, and what comes of that on a virtual clock."""

from concurrent.futures import Future

import pytest

from arena.contest.play.agenda import Agenda
from arena.contest.play.dispatcher import Dispatcher
from arena.contest.tournament.stop_rules import StopRule
from arena.referee.results import JobResult
from arena.store.results import read_results
from tests.referee.jobs import job_of
from tests.virtual_clock import round_robin, steady

RESULTS = read_results("12|21")


class Prompt:
    """Plays at most `most` meetings of each job, and hands back the rest."""

    memory_for_job = 2**40

    def __init__(self, slots, most=None):
        self.slots, self.most, self.jobs = slots, most, []

    def submit(self, job, listener):
        self.jobs.append(job)
        played = {meeting: [] for meeting in job.meetings[: self.most]}
        (answer := Future()).set_result(JobResult(played))
        return answer


def dispatched(executor, rule=None, played_before=()):
    """The numbers of the meetings that are played, of 10 for each of 3 pairings."""
    job, played = job_of(["a", "b", "c", "d"], meetings=10), []
    stored = [(it, RESULTS if it.number in played_before else None) for it in job.meetings]
    agenda = Agenda(stored, rule or StopRule())
    for result in Dispatcher(job.setup, agenda, executor).results():
        for meeting in result.played:
            played.append(meeting.number)
            agenda.settle(meeting, RESULTS)
    return sorted(played)


def test_the_workers_share_the_meetings_and_get_only_the_bots_that_they_need():
    executor = Prompt(slots=3)
    assert dispatched(executor) == list(range(1, 31))
    assert [sorted(job.setup.programs) for job in executor.jobs] == [[0, 1], [0, 2], [0, 3]]


def test_meetings_that_are_handed_back_are_sent_again_and_played_once():
    assert dispatched(Prompt(slots=2, most=4)) == list(range(1, 31))


def test_what_an_earlier_run_stored_is_not_sent():
    assert dispatched(Prompt(slots=2), played_before={1, 2, 30}) == list(range(3, 30))


def test_nothing_beyond_the_stop_rules_horizon_is_sent():
    class UpToSeven(StopRule):
        def horizon(self, done, begun, rate):
            return 7

    assert dispatched(Prompt(slots=2), UpToSeven()) == list(range(1, 8))


def test_nothing_is_sent_after_the_deadline():
    class Late(StopRule):
        deadline = 0

    assert dispatched(Prompt(slots=2), Late()) == []


FIELDS = {
    "5 ms": ([steady(0.005)] * 16, 0.8),
    "20 ms": ([steady(0.02)] * 16, 0.9),
    "100 ms": ([steady(0.1)] * 16, 0.9),
    "400 ms": ([steady(0.4)] * 16, 0.9),
    "slow in the endgame": ([lambda how_far: 0.08 if how_far > 0.6 else 0.0001] * 16, 0.9),
    "one slow bot": ([steady(0.005)] * 9 + [steady(0.4)] + [steady(0.005)] * 6, 0.9),
    "one slow bot, met last": ([steady(0.0001)] * 15 + [steady(0.4)], 0.9),
}


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("field", FIELDS)
def test_thinking_is_never_wasted_and_soon_stored_and_its_end_foreseen(field, workers):
    bots, busy = FIELDS[field]
    played = round_robin(bots, workers)
    assert played.wasted == 0
    assert played.most_at_risk <= max(33, played.longest_meeting + 1)
    assert played.busy >= busy
    assert played.worst_forecast() <= 0.25


@pytest.mark.parametrize("workers", [1, 2, 4])
@pytest.mark.parametrize("budget", [300, 900])
@pytest.mark.parametrize(("others", "one"), [(0.0001, 0.1), (0.005, 0.005), (0.005, 0.05)])
def test_a_budget_ends_at_a_whole_pass_and_in_time(others, one, budget, workers):
    played = round_robin([steady(others)] * 7 + [steady(one)], workers, 200, budget)
    assert budget / 2 < played.seconds <= budget
