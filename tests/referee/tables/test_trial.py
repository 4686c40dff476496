"""A trial measures a bot at as many tables as a tournament would give it."""

from arena.durak import Reason, Rules
from arena.referee.job import MAX_TABLES, TrialJob
from tests.referee.jobs import job_of, played, written

SERIES = 6
# With the SDK's clock stopped it answers every turn, as a quick bot does on an idle machine.
HOARDS = """
import arena.sdk.answering as sdk
sdk.perf_counter = lambda: 0.0

class Bot:
    def __init__(self):
        self.weights = b"x" * {size}

    def play(self, view):
        return view.legal_moves[0]
"""
SLOW = "import time\ndef play(view):\n    time.sleep(0.026)\n    return view.legal_moves[0]\n"


def tried(folder, source, series=SERIES, **limits):
    bots = [written(folder, source, "candidate"), written(folder)]
    job = job_of(bots, series + MAX_TABLES, Rules(points_to_win=1), **limits)
    return played(TrialJob(job.setup, job.meetings[:series], job.meetings[series:])).conduct[0]


def test_a_quick_bot_is_measured_at_every_table_and_plays_no_more_rounds_for_it(tmp_path):
    conduct = tried(tmp_path, HOARDS.format(size=2**18))
    assert (conduct.most_tables, conduct.rounds, conduct.incidents) == (MAX_TABLES, SERIES, [])
    assert conduct.peak_memory > MAX_TABLES * 2**18


def test_a_bot_that_keeps_too_much_for_each_table_fails(tmp_path):
    conduct = tried(tmp_path, HOARDS.format(size=2**19), memory=100 * 2**20)
    assert [each.reason for each in conduct.incidents] == [Reason.MEMORY]


def test_a_bots_own_cap_on_tables_holds(tmp_path):
    assert tried(tmp_path, HOARDS.format(size=1) + "max_tables = 9").most_tables == 9


def test_a_slow_bot_is_not_given_tables_that_a_tournament_would_not_open(tmp_path):
    assert tried(tmp_path, SLOW, series=1).most_tables == 2
