"""Writes a job's results to the database. Nothing else does, and none is written twice."""

import json
from collections import Counter
from collections.abc import Sequence

from sqlalchemy import bindparam, delete, insert, update
from sqlmodel import Session, col, func, select

from arena.contest.play.agenda import Agenda
from arena.contest.rounds.notes import store_notes
from arena.contest.tournament.catalog import entrants_of, meetings_of
from arena.referee.job import Meeting
from arena.referee.results import Conduct, Incident, JobResult, PlayedRound
from arena.store.results import Results, RoundSummary
from arena.store.tables import EntrantRow, IncidentRow, MeetingRow, NoteRow, RoundRow, TournamentRow

MAX_INCIDENTS = 100
"""The most that are kept for each entrant of a tournament. Later faults are only counted."""


class Writer:
    """A writer stores results within one transaction, and keeps the agenda in step with them."""

    def __init__(self, session: Session, tournament: TournamentRow, agenda: Agenda) -> None:
        self._session = session
        self._tournament = tournament
        self._agenda = agenda

    def store(self, result: JobResult) -> None:
        """Store the meetings that are still on the agenda, and how their bots behaved."""
        played = {
            met: it for met, it in result.played.items() if met.number in self._agenda.unplayed
        }
        if not played:
            return
        self._store_rounds(played)
        entrants = entrants_of(self._session, self._tournament)
        store_notes(self._session, entrants, played)
        stored = {met.series_number(at) for met in played for at in range(len(met.lineup))}
        for number, conduct in result.conduct.items():
            _add_conduct(entrants[number], conduct)
            incidents = [it for it in conduct.incidents if it.series in stored or not it.series]
            self._store_incidents(number, incidents)
        self._store_results({meeting: _summary(series) for meeting, series in played.items()})
        while self._store_benchings(entrants):
            self._drop_benched_series()

    def _store_rounds(self, played: dict[Meeting, list[list[PlayedRound]]]) -> None:
        rows = [
            {
                "tournament_id": self._tournament.id,
                "series": meeting.series_number(rotation),
                "number": number,
                "packed": round_.packed,
                "prints": json.dumps(round_.prints) if round_.prints else None,
            }
            for meeting, series in sorted(played.items())
            for rotation, rounds in enumerate(series)
            for number, round_ in enumerate(rounds, 1)
        ]
        self._session.connection().execute(insert(RoundRow), rows)

    def _store_incidents(self, entrant: int, incidents: list[Incident]) -> None:
        if incidents:
            logged = select(func.count()).where(
                IncidentRow.tournament_id == self._tournament.id, IncidentRow.entrant == entrant
            )
            for it in incidents[: MAX_INCIDENTS - self._session.exec(logged).one()]:
                self._session.add(IncidentRow(tournament_id=self._tournament.id, **it._asdict()))

    def _store_results(self, results: dict[Meeting, Results]) -> None:
        statement = update(MeetingRow).where(
            col(MeetingRow.tournament_id) == self._tournament.id,
            col(MeetingRow.number) == bindparam("meeting"),
        )
        if rows := [{"meeting": meeting.number, "results": it} for meeting, it in results.items()]:
            self._session.connection().execute(statement, rows)
        for meeting, its_results in results.items():
            self._agenda.settle(meeting, its_results)

    def _store_benchings(self, entrants: Sequence[EntrantRow]) -> bool:
        """Mark the entrants that are newly benched, and return whether there are any."""
        benched = self._agenda.bench.benched
        fresh = [row for row in entrants if row.benched_after != benched.get(row.number)]
        for row in fresh:
            row.benched_after = benched[row.number]
        return bool(fresh)

    def _drop_benched_series(self) -> None:
        shortened: dict[Meeting, Results] = {}
        dropped: list[int] = []
        for meeting, results in list(meetings_of(self._session, self._tournament)):
            kept, series = self._agenda.bench.series_kept(meeting), results or ()
            if kept < len(series) or (results is None and not kept):
                shortened[meeting] = series[:kept]
                dropped += map(meeting.series_number, range(kept, len(series)))
        self._session.flush()
        for table in (RoundRow, NoteRow, IncidentRow) if dropped else ():
            statement = delete(table).where(
                col(table.tournament_id) == self._tournament.id,
                col(table.series) == bindparam("dropped"),
            )
            self._session.connection().execute(statement, [{"dropped": it} for it in dropped])
        self._store_results(shortened)


def _add_conduct(entrant: EntrantRow, conduct: Conduct) -> None:
    entrant.output = conduct.output or entrant.output
    times = Counter(entrant.timings.get("answers", {}))
    times.update({str(bucket): count for bucket, count in conduct.answer_times.items()})
    slowest = max(entrant.timings.get("slowest", 0.0), conduct.slowest_reply)
    entrant.timings = {"answers": dict(times), "slowest": slowest}


def _summary(series: list[list[PlayedRound]]) -> Results:
    return tuple(tuple(RoundSummary.of(it.places, it.faults) for it in each) for each in series)
