"""A new format needs only its own class, and a place among the formats."""

import pytest

from arena import contest
from arena.contest.formats import FORMATS
from arena.contest.formats.duel import Duel
from arena.contest.formats.interface import Format, Plan
from arena.contest.lifecycle.creating import create
from arena.contest.lifecycle.starting import conclusion
from arena.contest.roster.entrants import enter
from arena.contest.rounds.records import lost_rounds
from arena.contest.tournament.catalog import entrants_of, find, played_meetings
from arena.store.home import database_of
from tests.in_process import in_process


class Knockout(Format):
    """Whoever loses more rounds of a mirrored pair is out."""

    name = name_stem = "knockout"

    def plan(self, home, bots, settings, files=None):
        lineups = self.pairs(range(len(bots)))
        return Plan(format=self, entrants=enter(home, bots), lineups=lineups, settings=settings)

    def next_meetings(self, session, row):
        return self.pairs([each.number for each in self.survivors(session, row)])

    def conclusion(self, home, name):
        with database_of(home).reading() as session:
            return [f"{each.name} wins." for each in self.survivors(session, find(session, name))]

    def pairs(self, bots):
        return list(zip(bots[::2], bots[1::2], strict=False))

    def survivors(self, session, row):
        out = set()
        for meeting, results in played_meetings(session, row):
            losers = [loser for loser, _ in lost_rounds(row.name, meeting, results)]
            out.add(max(meeting.lineup, key=losers.count))
        return [each for each in entrants_of(session, row) if each.number not in out]


class StopError(Exception):
    pass


@in_process
def test_a_knockout_is_played_stage_by_stage_and_resumed_between_stages(home, monkeypatch, cli):
    def stop_after_the_first_stage(progress):
        if progress.series_done == 4:
            raise StopError

    monkeypatch.setitem(FORMATS, Knockout.name, Knockout())
    settings = contest.Settings(seed="cup", limits=contest.Limits(move_time=30))
    plan = Knockout().plan(home, ["counter", "random", "random:x=1", "random:x=2"], settings)
    name = create(home, plan, None)
    with pytest.raises(StopError):
        contest.resume(home, name, run=contest.Run(on_progress=stop_after_the_first_stage))
    (stopped,) = contest.tournaments(home)
    assert (stopped.name, stopped.series_done, stopped.series) == ("knockout-1", 4, 6)

    assert cli("tournament", "resume", name).stdout.endswith("counter wins.\n")
    assert conclusion(home, name) == ["counter wins."]
    assert contest.tournaments(home)[0].is_finished
    with pytest.raises(contest.ArenaError, match="A knockout cannot be extended"):
        contest.extend(home, name, series=2)


def test_a_format_that_cannot_be_extended_does_not_ask_to_be_finished_first(home):
    name = create(home, Duel().plan(home, ["lowest", "random"], contest.Settings()), None)
    with pytest.raises(contest.ArenaError, match="A duel cannot be extended"):
        contest.extend(home, name, budget=5)
