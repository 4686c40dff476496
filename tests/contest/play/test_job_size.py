"""How many meetings go into a job."""

from arena.contest.play.job_size import MAX_BOTS, MIN_SECONDS, JobSizer
from arena.referee.job import Conduct, JobResult, Meeting

GB = 2**30
ONE_PAIRING = [Meeting(number, (0, 1)) for number in range(1, 1001)]
ONE_AGAINST_ALL = [Meeting(number, (0, number)) for number in range(1, 41)]


def test_a_job_lasts_as_long_as_it_should_at_the_measured_speed():
    sizer = JobSizer(GB)
    sizer.learn(JobResult(dict.fromkeys(ONE_PAIRING[:20]), {}, 0.1, 10.0))
    assert len(sizer.cut(ONE_PAIRING, 1000, 8 * GB)) == 2 * MIN_SECONDS


def test_a_job_takes_its_share_and_any_small_rest():
    assert len(JobSizer(GB).cut(ONE_PAIRING, 500, 8 * GB)) == 500
    sizer = JobSizer(GB)
    sizer.learn(JobResult(dict.fromkeys(ONE_PAIRING), {}, 1.0, 10.0))
    assert len(sizer.cut(ONE_PAIRING, 900, 8 * GB)) == 1000


def test_a_job_has_no_more_bots_than_may_start_or_than_fit_in_memory():
    sizer = JobSizer(GB)
    assert len(sizer.cut(ONE_AGAINST_ALL, 40, 100 * GB)) == MAX_BOTS - 1
    assert len(sizer.cut(ONE_AGAINST_ALL, 40, 2 * GB)) == 3
    sizer.learn(JobResult({ONE_PAIRING[0]: []}, {0: Conduct(peak_memory=GB)}, 0.1, 0.1))
    assert len(sizer.cut(ONE_AGAINST_ALL, 40, 2 * GB)) == 2
    assert len(sizer.cut(ONE_AGAINST_ALL, 40, 1)) == 1
