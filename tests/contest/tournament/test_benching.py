"""A bot is benched by its faults in schedule order, whatever order the results come in."""

from random import Random

import pytest

from arena import contest
from arena.contest.play.agenda import Agenda
from arena.contest.play.writer import Writer
from arena.contest.tournament.benching import Bench
from arena.contest.tournament.catalog import find, meetings_of
from arena.contest.tournament.stop_rules import StopRule
from arena.durak import DECK, Deal, Reason, Round
from arena.durak.records.packing import pack
from arena.referee.job import Meeting
from arena.referee.results import Conduct, Incident, JobResult, PlayedRound
from arena.store.home import database_of
from arena.store.results import read_results


def benched_after(faults):
    """Entrant 1 plays one round a series, and faults in those marked x."""
    bench = Bench()
    for at in range(0, len(faults), 2):
        first = "12,1:crash" if faults[at] == "x" else "12"
        second = "21,0:crash" if faults[at + 1] == "x" else "21"
        bench.add(Meeting(at // 2 + 1, (0, 1)), read_results(f"{first}|{second}"))
    return bench.benched


@pytest.mark.parametrize(
    ("faults", "benched"),
    [
        ("x" * 19 + "." * 41, {}),
        ("x" * 60, {1: 20}),
        ("x" * 19 + "." * 20 + "x", {1: 40}),
        ("x" * 19 + "." * 21 + "x.", {}),
        ("x.." * 40, {}),
        ("." * 101 + "x" * 21, {1: 121}),
    ],
    ids=["19", "all", "20 of 40", "20 of 41", "a third", "late"],
)
def test_twenty_faults_in_forty_rounds_bench_a_bot(faults, benched):
    assert benched_after(faults) == benched


def test_nothing_is_judged_past_a_gap_in_the_schedule():
    bench = Bench()
    five_faults = read_results("|".join([" ".join([f"12,{seat}:crash"] * 5) for seat in (1, 0)]))
    for number in (4, 3, 2):
        bench.add(Meeting(number, (0, 1)), five_faults)
    assert bench.benched == {}
    bench.add(Meeting(1, (0, 1)), five_faults)
    assert bench.benched == {1: 4}
    assert [bench.series_kept(Meeting(3, lineup)) for lineup in [(0, 1), (0, 2)]] == [0, 2]


class ScheduledError(Exception):
    pass


def agenda_of(home, name):
    with database_of(home).reading() as session:
        return Agenda(meetings_of(session, find(session, name)), StopRule())


def result_of(meeting):
    """The higher entrant forfeits all three rounds of each series."""
    loser, series, conduct = max(meeting.lineup), [], Conduct()
    for rotation in range(2):
        round_ = Round(Deal.from_deck(DECK))
        round_.forfeit(meeting.seats(rotation).index(loser), Reason.CRASH)
        record = round_.record()
        series.append([PlayedRound(pack(record, 0), record.outcome.places, record.faults, {})] * 3)
        number = meeting.series_number(rotation)
        conduct.incidents.append(Incident(loser, Reason.CRASH, "", "", number, 1))
    return JobResult({meeting: series}, {loser: conduct}, 1.0, 1.0)


def stored_in_order(home, name, arrange):
    def stop(progress):
        raise ScheduledError

    settings = contest.Settings(series=20, seed="bench", rules=contest.Rules(points_to_win=3))
    with pytest.raises(ScheduledError):
        bots, run = ["random", "lowest", "thrifty"], contest.Run(on_progress=stop)
        contest.run_tournament(home, bots, name=name, settings=settings, run=run)
    agenda = agenda_of(home, name)
    for number, meeting in enumerate(arrange(list(agenda.unplayed.values()))):
        if number % 7 == 0:
            agenda = agenda_of(home, name)  # as after a resume
        with database_of(home).writing() as session:
            Writer(session, find(session, name), agenda).store(result_of(meeting))
    report = contest.report(home, name)
    assert report.tournament.is_finished
    rounds = [(each.series, each.round, each.bots) for each in contest.export(home, name)]
    logged = sorted(int(fault.round_id.split(":")[1]) for fault in report.faults)
    return rounds, logged, report.standings


def test_later_series_are_dropped_alike_whatever_the_order_and_however_often_they_come(home):
    rounds, logged, standings = expected = stored_in_order(home, "in-order", list)
    kept = [*range(1, 8), *range(17, 24)]  # the 20th fault of each is in its 7th series
    assert sorted({series for series, _, _ in rounds}) == logged == kept
    assert (standings[0].name, standings[0].benched) == ("random", None)
    assert all(each.benched for each in standings[1:])
    assert stored_in_order(home, "backwards", reversed) == expected
    assert stored_in_order(home, "twice", lambda met: Random(1).sample(met * 2, 60)) == expected
