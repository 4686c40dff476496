"""Which meetings go into a job."""

from itertools import product

from arena.contest.play.job_size import MAX_BOTS, JobCutter, job_seconds
from arena.contest.play.speeds import Speeds
from arena.durak import Rules
from arena.referee.job import Effort, Limits, Meeting
from arena.referee.results import Conduct, JobResult

GB = 2**30
ONE_PAIRING = [Meeting(number, (0, 1)) for number in range(1, 1001)]
ONE_AGAINST_ALL = [Meeting(number, (0, number)) for number in range(1, 51)]
ALL_MEASURED = {f"b{bot}": 0.001 for bot in range(51)}


def cutter(memory=100 * GB, peaks=(), **seconds_a_round):
    """Series have one round, so two bots of half a second make a meeting of two seconds."""
    speeds = Speeds(Rules(points_to_win=1))
    efforts = {int(bot[1:]): Effort(seconds, 1, 1, 1) for bot, seconds in seconds_a_round.items()}
    conduct = {bot: Conduct(peak_memory=peak) for bot, peak in enumerate(peaks)}
    speeds.learn(JobResult(conduct=conduct, efforts=efforts))
    return JobCutter(speeds, Limits(memory=GB), memory)


def test_a_job_lasts_as_long_as_it_should_at_the_measured_speed():
    assert cutter(b0=0.5, b1=0.5).in_order(ONE_PAIRING, 30) == ONE_PAIRING[:15]
    assert cutter(b0=0.5, b1=0.5).among_few_bots(ONE_PAIRING, 30) == ONE_PAIRING[:15]
    assert cutter(b0=100, b1=0.5).in_order(ONE_PAIRING, 30) == ONE_PAIRING[:1]


def test_a_job_takes_a_square_of_pairings_and_not_a_row():
    block = [Meeting(*each) for each in enumerate(product(range(8), range(8, 16)), 1)]
    chosen = cutter(b0=0.5).among_few_bots(block, 24)
    assert (len(chosen), len({bot for each in chosen for bot in each.lineup})) == (12, 7)


def test_a_job_has_no_more_bots_than_may_start_or_than_fit_in_memory():
    for choose in (JobCutter.in_order, JobCutter.among_few_bots):
        assert len(choose(cutter(), ONE_AGAINST_ALL, 30)) == MAX_BOTS - 1
        assert len(choose(cutter(2 * GB, **ALL_MEASURED), ONE_AGAINST_ALL, 30)) == 3
        assert len(choose(cutter(2 * GB, peaks=[GB], **ALL_MEASURED), ONE_AGAINST_ALL, 30)) == 2
        assert len(choose(cutter(1), ONE_AGAINST_ALL, 30)) == 1


def test_bots_that_have_never_played_are_left_the_memory_that_the_others_do_not_need():
    two_are_known = cutter(2 * GB, peaks=[GB // 8, GB // 4], b0=0.001, b1=0.001)
    assert len(two_are_known.among_few_bots(ONE_AGAINST_ALL, 30)) == MAX_BOTS - 1
    assert two_are_known.spare_memory(range(MAX_BOTS)) == 2 * GB - GB // 4 - GB // 2


def test_jobs_grow_until_a_stop_would_lose_half_a_minute():
    assert [job_seconds(2, elapsed) for elapsed in (0, 20, 1000)] == [16, 40, 52]
    assert job_seconds(5, 1000) == 32.5
