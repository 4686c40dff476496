"""Stored tournaments: making, finding and listing them."""

import secrets
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from itertools import count
from typing import Any

from sqlalchemy import delete, insert
from sqlmodel import Session, col, func, select

from arena.contest.roster.entrants import Entrant
from arena.contest.settings import Settings, environment_for
from arena.contest.tournament.schedule import Lineup
from arena.durak import Rules
from arena.durak.decks import seed_hash
from arena.errors import ArenaError
from arena.names import checked_name, key_of
from arena.referee.job import Limits, Meeting
from arena.store.home import Home, database_of
from arena.store.results import read_lineup, write_lineup
from arena.store.tables import EntrantRow, IncidentRow, MeetingRow, RoundRow, TournamentRow
from arena.text import did_you_mean

UNRATED_FORMATS = ("match", "duel")
_ROWS_AT_ONCE = 10_000


@dataclass(frozen=True, kw_only=True)
class Tournament:
    name: str
    format: str
    is_rated: bool
    rules: Rules
    limits: Limits
    method: str
    seed_hash: str
    """The SHA-256 of its seed, which binds its deals from the start."""
    seed: str | None
    """Given once it is closed."""
    confinements: list[str]
    """Each kind of sandbox that has been in force; "none" if bots have run unconfined."""
    queued: bool
    """A server is playing it, or will."""
    problem: str | None
    """Why the server stopped playing it."""
    created_at: datetime
    entrants: int
    series: int
    """In the whole schedule."""
    series_done: int
    """Played, or dropped because a bot was benched."""

    @property
    def is_finished(self) -> bool:
        return self.series_done == self.series


@dataclass(frozen=True, kw_only=True)
class Plan:
    """A tournament that is not stored yet."""

    format: str
    entrants: Sequence[Entrant]
    lineups: Sequence[Lineup]
    settings: Settings
    benchmarks: Container[int] = ()
    extras: Mapping[str, Any] = field(default_factory=dict)
    """The format's own settings."""


def tournaments(home: Home) -> list[Tournament]:
    """Matches too, oldest first."""
    with database_of(home).reading() as session:
        rows = session.exec(select(TournamentRow).order_by(col(TournamentRow.id))).all()
        return [describe(session, row) for row in rows]


def create(home: Home, plan: Plan, name: str | None) -> str:
    """Store a tournament with its whole schedule, and return its name."""
    with database_of(home).writing() as session:
        return add_tournament(session, plan, name).name


def add_tournament(session: Session, plan: Plan, name: str | None) -> TournamentRow:
    rules = plan.settings.rules
    name = free_name(session, name, plan.format)
    row = TournamentRow(
        name=name,
        key=key_of(name),
        format=plan.format,
        rated=plan.format not in UNRATED_FORMATS,
        seed=plan.settings.seed or secrets.token_hex(16),
        rules=str(rules),
        settings={
            "budget": plan.settings.budget,
            "limits": asdict(plan.settings.limits),
            "method": plan.settings.method if rules.players == 2 else "classic",
            "trueskill": asdict(environment_for(rules)),
            "first_entrants": len(plan.entrants),
            **plan.extras,
        },
    )
    session.add(row)
    session.flush()
    add_entrants(session, row, plan.entrants, benchmarks=plan.benchmarks)
    add_meetings(session, row, plan.lineups)
    return row


def settings_of(row: TournamentRow) -> Settings:
    return Settings(
        seed=row.seed,
        rules=Rules.parse(row.rules),
        limits=Limits(**row.settings["limits"]),
        method=row.settings["method"],
    )


def free_name(session: Session, wanted: str | None, format_: str) -> str:
    taken = dict(session.exec(select(TournamentRow.key, TournamentRow.name)).all())
    if wanted is None:
        stem = "tournament" if format_ in ("round-robin", "gauntlet") else format_
        return next(name for number in count(1) if (name := f"{stem}-{number}") not in taken)
    name = checked_name(wanted, "tournament")
    if other := taken.get(key_of(name)):
        raise ArenaError(
            f"There is already a tournament called {other}. Choose another --name, or go on with"
            " it by `arena tournament resume` or `extend`."
        )
    return name


def find(session: Session, name: str) -> TournamentRow:
    row = session.exec(select(TournamentRow).where(TournamentRow.key == key_of(name))).first()
    if row is None:
        hint = did_you_mean(name, session.exec(select(TournamentRow.name)))
        hint = hint or " `arena tournament list` lists them."
        raise ArenaError(f"There is no tournament called {name}.{hint}")
    return row


def describe(session: Session, row: TournamentRow) -> Tournament:
    counts = select(func.count(), func.count(col(MeetingRow.results)))
    scheduled, done = session.exec(counts.where(MeetingRow.tournament_id == row.id)).one()
    entrants = select(func.count()).where(EntrantRow.tournament_id == row.id)
    rules = Rules.parse(row.rules)
    return Tournament(
        name=row.name,
        format=row.format,
        is_rated=row.rated,
        rules=rules,
        limits=Limits(**row.settings["limits"]),
        method=row.settings["method"],
        seed_hash=seed_hash(row.seed),
        seed=row.seed if row.closed else None,
        confinements=row.confinements,
        queued=row.queued,
        problem=row.problem,
        created_at=datetime.fromtimestamp(row.created_at, UTC),
        entrants=session.exec(entrants).one(),
        series=scheduled * rules.players,
        series_done=done * rules.players,
    )


def entrants_of(session: Session, row: TournamentRow) -> Sequence[EntrantRow]:
    """By number."""
    query = select(EntrantRow).where(EntrantRow.tournament_id == row.id)
    return session.exec(query.order_by(col(EntrantRow.number))).all()


def meetings_of(session: Session, row: TournamentRow) -> Iterator[tuple[Meeting, str | None]]:
    """In schedule order, each with its results if it has any."""
    query = (
        select(MeetingRow.number, MeetingRow.lineup, MeetingRow.results)
        .where(MeetingRow.tournament_id == row.id)
        .order_by(col(MeetingRow.number))
    )
    for number, lineup, results in session.connection().execute(query):
        yield Meeting(number, read_lineup(lineup)), results


def add_entrants(
    session: Session,
    row: TournamentRow,
    entrants: Sequence[Entrant],
    first: int = 0,
    benchmarks: Container[int] = (),
) -> None:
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
    for start in range(0, len(lineups), _ROWS_AT_ONCE):
        meetings = [
            {"tournament_id": row.id, "number": number, "lineup": write_lineup(lineup)}
            for number, lineup in enumerate(lineups[start : start + _ROWS_AT_ONCE], first + start)
        ]
        session.connection().execute(insert(MeetingRow), meetings)


def last_played(session: Session, row: TournamentRow) -> int:
    query = select(func.max(col(MeetingRow.number))).where(MeetingRow.tournament_id == row.id)
    return session.exec(query.where(MeetingRow.results != "")).one() or 0


def cut_schedule(session: Session, row: TournamentRow, last: int) -> None:
    """Remove the meetings after this one, and all that came of them."""
    series = last * Rules.parse(row.rules).players
    for table, beyond in (
        (MeetingRow, col(MeetingRow.number) > last),
        (RoundRow, col(RoundRow.series) > series),
        (IncidentRow, col(IncidentRow.series) > series),
    ):
        session.connection().execute(
            delete(table).where(col(table.tournament_id) == row.id, beyond)
        )
    for entrant in entrants_of(session, row):
        if (entrant.benched_after or 0) > series:
            entrant.benched_after = None
