"""Finds and describes stored tournaments, and reads and changes their schedules."""

import time
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, String, delete, insert, type_coerce
from sqlmodel import Session, col, func, select

from arena.contest.roster.entrants import Entrant, labels
from arena.contest.tournament.stored_settings import change_settings, stored_settings
from arena.durak import Rules
from arena.durak.decks import seed_hash
from arena.errors import ArenaError
from arena.names import key_of
from arena.referee.job import Limits, Meeting
from arena.store.home import Home, database_of
from arena.store.results import Lineup, Results
from arena.store.tables import EntrantRow, IncidentRow, MeetingRow, NoteRow, RoundRow, TournamentRow
from arena.text import did_you_mean

IS_PLAYED = col(MeetingRow.results) != ()
"""This condition leaves out both the meetings still to play and those that were dropped."""
SILENCE_SECONDS = 15
"""Play that has not been heard of for so long is taken to have been killed."""
_ROWS_AT_ONCE = 10_000


@dataclass(frozen=True, kw_only=True)
class Tournament:
    """A stored tournament, match or duel, as it stands at one moment."""

    name: str
    format: str
    is_rated: bool
    rules: Rules
    limits: Limits
    method: str
    seed_hash: str
    """This is the SHA-256 of its seed, which binds its deals from the start."""
    seed: str | None
    """The seed is None until the tournament is closed."""
    confinements: list[str]
    """These kinds of sandbox have been in force. "none" means that bots have run unconfined."""
    queued: bool
    """A server is playing it, or will."""
    problem: str | None
    """This says why the server stopped playing it."""
    created_at: datetime
    entrants: int
    series: int
    """The whole schedule has so many series. An unfinished knockout may need more, or fewer."""
    series_done: int
    """So many are played, or were dropped because a bot was benched."""
    is_playing: bool = field(default=False, compare=False)
    """A command or a server is playing it now."""
    series_in_play: int = field(default=0, compare=False)
    """About so many more have been played, but would be lost if play stopped now."""
    seconds_left: float | None = field(default=None, compare=False)
    """Play should end in so long. It is None unless it is playing, and some bot is measured."""

    @property
    def is_finished(self) -> bool:
        return self.series_done == self.series


def tournaments(home: Home) -> list[Tournament]:
    """Return every tournament, match and duel in the home, oldest first."""
    with database_of(home).reading() as session:
        rows = session.exec(select(TournamentRow).order_by(col(TournamentRow.id))).all()
        return [describe(session, row) for row in rows]


def tournament_called(session: Session, name: str) -> TournamentRow | None:
    """Return the tournament of this name, in any case, or None."""
    return session.exec(select(TournamentRow).where(TournamentRow.key == key_of(name))).first()


def find(session: Session, name: str) -> TournamentRow:
    """Return the tournament of this name, in any case, or raise `ArenaError` with a hint."""
    row = tournament_called(session, name)
    if row is None:
        hint = did_you_mean(name, session.exec(select(TournamentRow.name)))
        hint = hint or " `arena tournament list` lists them."
        raise ArenaError(f"There is no tournament called {name}.{hint}")
    return row


def describe(session: Session, row: TournamentRow) -> Tournament:
    """Return what the public API says of a tournament."""
    counts = select(func.count(), func.count(col(MeetingRow.results)))
    scheduled, done = session.exec(counts.where(MeetingRow.tournament_id == row.id)).one()
    entrants = select(func.count()).where(EntrantRow.tournament_id == row.id)
    rules, stored = Rules.parse(row.rules), stored_settings(row)
    is_playing = done < scheduled and time.time() - (row.heard_at or 0) < SILENCE_SECONDS
    return Tournament(
        name=row.name,
        format=row.format,
        is_rated=row.rated,
        rules=rules,
        limits=stored.limits,
        method=stored.method,
        seed_hash=seed_hash(row.seed),
        seed=row.seed if row.closed else None,
        confinements=row.confinements,
        queued=row.queued,
        problem=row.problem,
        created_at=datetime.fromtimestamp(row.created_at, UTC),
        entrants=session.exec(entrants).one(),
        series=max(scheduled * rules.players, stored.expected_series if done < scheduled else 0),
        series_done=done * rules.players,
        is_playing=is_playing,
        series_in_play=(row.series_in_play or 0) if is_playing else 0,
        seconds_left=row.seconds_left if is_playing else None,
    )


def what_is_kept(home: Home, name: str) -> tuple[int, bool]:
    """Return how many of a tournament's series have their rounds stored, and if it is finished."""
    with database_of(home).reading() as session:
        row = find(session, name)
        firsts = select(func.count()).where(RoundRow.tournament_id == row.id, RoundRow.number == 1)
        return session.exec(firsts).one(), describe(session, row).is_finished


def entrants_of(session: Session, row: TournamentRow) -> Sequence[EntrantRow]:
    """Return the tournament's entrants in the order of their numbers."""
    query = select(EntrantRow).where(EntrantRow.tournament_id == row.id)
    return session.exec(query.order_by(col(EntrantRow.number))).all()


def labels_of(session: Session, row: TournamentRow) -> list[str]:
    """Return the labels of the tournament's entrants in the order of their numbers."""
    return labels([Entrant.of(each) for each in entrants_of(session, row)])


def meetings_of(session: Session, row: TournamentRow) -> Iterator[tuple[Meeting, Results | None]]:
    """Yield each meeting in schedule order, with its results, or None if it is still to play."""
    query = select(MeetingRow.number, MeetingRow.lineup, MeetingRow.results)
    query = query.where(MeetingRow.tournament_id == row.id).order_by(col(MeetingRow.number))
    for number, lineup, results in session.connection().execute(query):
        yield Meeting(number, lineup), results


def played_meetings(
    session: Session,
    row: TournamentRow,
    *only: ColumnElement[bool],
    limit: int | None = None,
    latest_first: bool = False,
) -> Iterator[tuple[Meeting, Results]]:
    """Yield the played meetings that meet these conditions, each with its results."""
    number = col(MeetingRow.number)
    query = select(number, MeetingRow.lineup, MeetingRow.results)
    query = query.where(MeetingRow.tournament_id == row.id, IS_PLAYED, *only)
    query = query.order_by(number.desc() if latest_first else number).limit(limit)
    for at, lineup, results in session.connection().execute(query):
        yield Meeting(at, lineup), results


def seats_entrant(number: int) -> ColumnElement[bool]:
    """Return the condition that a meeting has this entrant."""
    return ("," + type_coerce(MeetingRow.lineup, String) + ",").contains(f",{number},")


def add_entrants(
    session: Session,
    row: TournamentRow,
    entrants: Sequence[Entrant],
    first: int = 0,
    benchmarks: Container[int] = (),
) -> None:
    """Store these entrants, numbered from `first`."""
    for number, entrant in enumerate(entrants, first):
        session.add(
            EntrantRow(
                tournament_id=row.id,
                number=number,
                is_benchmark=number in benchmarks,
                **entrant._asdict(),
            )
        )


def add_meetings(
    session: Session, row: TournamentRow, lineups: Sequence[Lineup], first: int = 1
) -> None:
    """Add a meeting for each lineup to the schedule, numbered from `first`."""
    for start in range(0, len(lineups), _ROWS_AT_ONCE):
        meetings = [
            {"tournament_id": row.id, "number": number, "lineup": lineup}
            for number, lineup in enumerate(lineups[start : start + _ROWS_AT_ONCE], first + start)
        ]
        session.connection().execute(insert(MeetingRow), meetings)


def last_played(session: Session, row: TournamentRow) -> int:
    """Return the number of the last meeting that has been played, or 0."""
    query = select(func.max(col(MeetingRow.number))).where(MeetingRow.tournament_id == row.id)
    return session.exec(query.where(IS_PLAYED)).one() or 0


def cut_schedule(session: Session, row: TournamentRow, last: int) -> None:
    """End the schedule at this meeting: remove later ones, their rounds, and any budget."""
    change_settings(row, budget=None)
    series = last * Rules.parse(row.rules).players
    for table, beyond in (
        (MeetingRow, col(MeetingRow.number) > last),
        (RoundRow, col(RoundRow.series) > series),
        (NoteRow, col(NoteRow.series) > series),
        (IncidentRow, col(IncidentRow.series) > series),
    ):
        session.connection().execute(
            delete(table).where(col(table.tournament_id) == row.id, beyond)
        )
    for entrant in entrants_of(session, row):
        if (entrant.benched_after or 0) > series:
            entrant.benched_after = None
