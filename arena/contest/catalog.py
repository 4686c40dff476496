"""Stored tournaments: making, finding and listing them."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from itertools import count

from sqlalchemy import insert
from sqlmodel import Session, col, func, select

from arena.contest.entrants import Entrant
from arena.contest.names import checked_name, key_of
from arena.contest.schedule import Lineup
from arena.contest.settings import Settings
from arena.durak import Rules
from arena.errors import ArenaError
from arena.ratings.model import Environment
from arena.referee.job import Limits, Meeting
from arena.store.home import Home, database_of
from arena.store.results import read_lineup, write_lineup
from arena.store.tables import EntrantRow, MeetingRow, TournamentRow
from arena.text import did_you_mean

UNRATED_FORMATS = ("match",)
_ROWS_AT_ONCE = 10_000


@dataclass(frozen=True, kw_only=True)
class Tournament:
    name: str
    format: str
    is_rated: bool
    rules: Rules
    limits: Limits
    confinements: list[str]
    """Each kind of sandbox that has been in force; "none" if bots have run unconfined."""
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


def tournaments(home: Home) -> list[Tournament]:
    """Matches too, oldest first."""
    with database_of(home).reading() as session:
        rows = session.exec(select(TournamentRow).order_by(col(TournamentRow.id))).all()
        return [describe(session, row) for row in rows]


def create(home: Home, plan: Plan, name: str | None) -> str:
    """Store a tournament with its whole schedule, and return its name."""
    rules = plan.settings.rules
    can_tie = rules.draws or rules.transfer or rules.players > 2
    environment = Environment() if can_tie else Environment(draw_probability=0.0)
    with database_of(home).writing() as session:
        name = free_name(session, name, plan.format)
        row = TournamentRow(
            name=name,
            key=key_of(name),
            format=plan.format,
            rated=plan.format not in UNRATED_FORMATS,
            seed=plan.settings.seed or secrets.token_hex(16),
            rules=str(rules),
            settings={
                "limits": asdict(plan.settings.limits),
                "method": plan.settings.method,
                "trueskill": asdict(environment),
            },
        )
        session.add(row)
        session.flush()
        for number, entrant in enumerate(plan.entrants):
            session.add(EntrantRow(tournament_id=row.id, number=number, **entrant._asdict()))
        _add_meetings(session, row, plan.lineups)
    return name


def free_name(session: Session, wanted: str | None, format_: str) -> str:
    taken = dict(session.exec(select(TournamentRow.key, TournamentRow.name)).all())
    if wanted is None:
        stem = format_ if format_ in UNRATED_FORMATS else "tournament"
        return next(name for number in count(1) if (name := f"{stem}-{number}") not in taken)
    name = checked_name(wanted, "tournament")
    if other := taken.get(key_of(name)):
        raise ArenaError(
            f"There is already a tournament called {other}. Choose another --name, or go on with"
            " it by `arena tournament resume`."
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
        confinements=row.confinements,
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


def _add_meetings(session: Session, row: TournamentRow, lineups: Sequence[Lineup]) -> None:
    for start in range(0, len(lineups), _ROWS_AT_ONCE):
        meetings = [
            {"tournament_id": row.id, "number": number, "lineup": write_lineup(lineup)}
            for number, lineup in enumerate(lineups[start : start + _ROWS_AT_ONCE], start + 1)
        ]
        session.connection().execute(insert(MeetingRow), meetings)
