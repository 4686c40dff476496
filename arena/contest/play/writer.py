"""The one writer of results. Each job is stored whole or not at all, and never twice."""

import json
from collections import Counter
from collections.abc import Sequence
from time import monotonic

from sqlalchemy import bindparam, delete, insert, update
from sqlmodel import Session, col, func, select

from arena.contest.tournament.benching import Bench
from arena.contest.tournament.catalog import cut_schedule, entrants_of, last_played, meetings_of
from arena.contest.tournament.stop_rules import Course
from arena.referee.job import Conduct, Incident, JobResult, Meeting, PlayedRound
from arena.store import results as text
from arena.store.database import Database
from arena.store.tables import EntrantRow, IncidentRow, MeetingRow, RoundRow, TournamentRow

MAX_INCIDENTS = 100
"""For each entrant of a tournament. Later faults are counted, but their details are not kept."""


class Writer:
    def __init__(self, database: Database, tournament: TournamentRow, course: Course) -> None:
        self.unplayed: dict[int, Meeting] = {}
        """By number, in order."""
        self.played_before = 0
        """The last meeting that an earlier run played. Some before it may be unplayed."""
        self.dropped = 0
        """How many meetings will not be played, because a bot was benched."""
        self._database = database
        self._tournament = tournament
        self._course = course
        self._bench = Bench()
        self._counted_until = monotonic()
        with database.reading() as session:
            for meeting, results in meetings_of(session, tournament):
                if results is None:
                    self.unplayed[meeting.number] = meeting
                else:
                    self._judge(meeting, results)
                if results:
                    self.played_before = meeting.number

    def store(self, result: JobResult) -> None:
        played = {
            meeting: series
            for meeting, series in result.played.items()
            if meeting.number in self.unplayed
        }
        if not played:
            return
        with self._database.writing() as session:
            self._store_rounds(session, played)
            entrants = entrants_of(session, self._tournament)
            stored = {met.series_number(at) for met in played for at in range(len(met.lineup))}
            for number, conduct in result.conduct.items():
                _add_conduct(entrants[number], conduct)
                incidents = [
                    each for each in conduct.incidents if each.series in stored or not each.series
                ]
                self._store_incidents(session, number, incidents)
            self._settle(session, {meeting: _summary(series) for meeting, series in played.items()})
            while self._bench_anew(entrants):
                self._drop_benched_series(session)
            self._count_time(session)

    def finish(self) -> None:
        """The run has gone as far as its course."""
        with self._database.writing() as session:
            row = self._count_time(session)
            last = self._course.last_meeting(last_played(session, row))
            if last is not None:
                cut_schedule(session, row, last)
                row.settings = row.settings | {"budget": None}

    def _count_time(self, session: Session) -> TournamentRow:
        row, now = session.get_one(TournamentRow, self._tournament.id), monotonic()
        row.seconds_played += now - self._counted_until
        self._counted_until = now
        return row

    def _judge(self, meeting: Meeting, results: str) -> None:
        for judged, said in self._bench.add(meeting, results):
            kept = text.split_series(said)[: self._bench.series_kept(judged)]
            self.dropped += not kept
            self._course.settle(judged, text.join_series(kept))

    def _store_rounds(
        self, session: Session, played: dict[Meeting, list[list[PlayedRound]]]
    ) -> None:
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
        session.connection().execute(insert(RoundRow), rows)

    def _store_incidents(self, session: Session, entrant: int, incidents: list[Incident]) -> None:
        if incidents:
            logged = select(func.count()).where(
                IncidentRow.tournament_id == self._tournament.id, IncidentRow.entrant == entrant
            )
            for incident in incidents[: MAX_INCIDENTS - session.exec(logged).one()]:
                session.add(IncidentRow(tournament_id=self._tournament.id, **incident._asdict()))

    def _settle(self, session: Session, results: dict[Meeting, str]) -> None:
        statement = update(MeetingRow).where(
            col(MeetingRow.tournament_id) == self._tournament.id,
            col(MeetingRow.number) == bindparam("meeting"),
        )
        rows = [{"meeting": meeting.number, "results": said} for meeting, said in results.items()]
        if rows:
            session.connection().execute(statement, rows)
        for meeting, said in results.items():
            if self.unplayed.pop(meeting.number, None):
                self._judge(meeting, said)

    def _bench_anew(self, entrants: Sequence[EntrantRow]) -> bool:
        benched = self._bench.benched
        fresh = [row for row in entrants if row.benched_after != benched.get(row.number)]
        for row in fresh:
            row.benched_after = benched[row.number]
        return bool(fresh)

    def _drop_benched_series(self, session: Session) -> None:
        shortened: dict[Meeting, str] = {}
        dropped: list[int] = []
        for meeting, results in list(meetings_of(session, self._tournament)):
            kept, series = self._bench.series_kept(meeting), text.split_series(results or "")
            if kept < len(series) or (results is None and not kept):
                shortened[meeting] = text.join_series(series[:kept])
                dropped += map(meeting.series_number, range(kept, len(series)))
        if dropped:
            for table in (RoundRow, IncidentRow):
                statement = delete(table).where(
                    col(table.tournament_id) == self._tournament.id,
                    col(table.series) == bindparam("dropped"),
                )
                session.flush()
                session.connection().execute(statement, [{"dropped": each} for each in dropped])
        self._settle(session, shortened)


def _add_conduct(entrant: EntrantRow, conduct: Conduct) -> None:
    entrant.output = conduct.output or entrant.output
    times = Counter(entrant.timings.get("answers", {}))
    times.update({str(bucket): count for bucket, count in conduct.answer_times.items()})
    slowest = max(entrant.timings.get("slowest", 0.0), conduct.slowest_reply)
    entrant.timings = {"answers": dict(times), "slowest": slowest}


def _summary(series: list[list[PlayedRound]]) -> str:
    return text.join_series(
        text.join_rounds(text.write_round(round_.places, round_.faults) for round_ in rounds)
        for rounds in series
    )
