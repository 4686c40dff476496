"""Defines the tables of bots, tournaments and rounds.

A change here needs a migration: see docs/contributors/migrations.md.
"""

import time
from typing import Any

from sqlalchemy import JSON, Index, MetaData, false
from sqlmodel import Field, SQLModel

from arena.store.results import Lineup, LineupText, Results, ResultsText

MAX_INTEGER = 2**31 - 1
"""PostgreSQL neither stores a larger one in these tables nor compares a column with it."""

_CONSTRAINT_NAMES = {
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "fk": "fk_%(table_name)s_%(column_0_N_name)s",
    "ck": "ck_%(table_name)s_%(constraint_name)s",
    "pk": "pk_%(table_name)s",
}


class Row(SQLModel):
    """Rows have metadata of their own, apart from that of any program that imports the arena."""

    metadata = MetaData(naming_convention=_CONSTRAINT_NAMES)


class BotRow(Row, table=True):
    __tablename__ = "bot"

    id: int = Field(default=None, primary_key=True)
    name: str
    key: str = Field(unique=True)
    """The name without case, so that no two differ only in that."""
    current: int
    """The number of the version that plays."""
    withdrawn: bool = False
    is_staff: bool = False
    """It is rated, but takes no place."""
    disqualified: bool = False
    """None of its rounds is rated."""


class VersionRow(Row, table=True):
    __tablename__ = "version"

    bot_id: int = Field(foreign_key="bot.id", primary_key=True)
    number: int = Field(primary_key=True)
    digest: str
    answer_seconds: float
    """Its mean time for a move in its trial."""
    submitted_at: float = Field(default_factory=time.time)


class HandInRow(Row, table=True):
    """A HandInRow is one hand-in from a folder of many, whether it was accepted or refused."""

    __tablename__ = "hand_in"

    id: int = Field(default=None, primary_key=True)
    download: str
    file_name: str
    sender: str = Field(index=True)
    """The platform and its id for the author. Whose it is follows from this and the class list."""
    author: str
    late: bool
    sent_at: str | None
    """The platform's time in ISO 8601. With no offset, it is in the contest's time zone."""
    received_at: float = Field(default_factory=time.time)
    read_at: float = 0.0
    """When it was last submitted."""
    set_aside: bool = False
    """An organiser has said that it is nobody's."""
    bot: str
    version: int | None = None
    """None if it was refused."""
    digest: str | None = None
    """None if no bot was found in it."""
    summary: str = ""
    reason: str = ""
    build_log: str = ""


class TournamentRow(Row, table=True):
    """A tournament is anything that is scheduled and played, a match too."""

    __tablename__ = "tournament"

    id: int = Field(default=None, primary_key=True)
    name: str
    key: str = Field(unique=True)
    format: str
    rated: bool
    seed: str
    rules: str
    settings: dict[str, Any] = Field(sa_type=JSON)
    """They are read and written as `arena.contest.tournament.stored_settings` describes."""
    confinements: list[str] = Field(default_factory=list, sa_type=JSON)
    """Each kind of sandbox that has been in force."""
    seconds_played: float = 0.0
    queued: bool = False
    """A server is to play it."""
    problem: str | None = None
    """Why the server stopped playing it."""
    heard_at: float | None = None
    """A command that is playing it says so every few seconds, with the next two values."""
    series_in_play: int | None = None
    seconds_left: float | None = None
    closed: bool = False
    """Nothing more can be played in it, and its seed is public."""
    created_at: float = Field(default_factory=time.time)
    cancelled: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    """An organiser has taken it off the site, and out of the ratings."""
    revealed_ties: int = Field(default=0, sa_column_kwargs={"server_default": "0"})
    revealed_series: int = Field(default=0, sa_column_kwargs={"server_default": "0"})
    """Of a knockout, the site shows only the ties and the series up to these numbers."""


class EntrantRow(Row, table=True):
    __tablename__ = "entrant"

    tournament_id: int = Field(foreign_key="tournament.id", primary_key=True)
    number: int = Field(primary_key=True)
    name: str = Field(index=True)
    version: int
    """0 for a bot that was never submitted: a sample, or a path."""
    digest: str
    python: str | None = None
    parameters: str = ""
    is_benchmark: bool = False
    """In a gauntlet, it is one of the bots that the candidates meet."""
    benched_after: int | None = None
    """The number of its last series."""
    output: str = ""
    timings: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)


class MeetingRow(Row, table=True):
    """The meetings are the schedule. The work still to do is the meetings without results."""

    __tablename__ = "meeting"
    __table_args__ = ({"sqlite_with_rowid": False},)

    tournament_id: int = Field(foreign_key="tournament.id", primary_key=True)
    number: int = Field(primary_key=True)
    lineup: Lineup = Field(sa_type=LineupText)
    results: Results | None = Field(default=None, sa_type=ResultsText)


class RoundRow(Row, table=True):
    __tablename__ = "round"
    __table_args__ = ({"sqlite_with_rowid": False},)

    tournament_id: int = Field(foreign_key="tournament.id", primary_key=True)
    series: int = Field(primary_key=True)
    number: int = Field(primary_key=True)
    packed: bytes
    prints: str | None = None
    """JSON: what was printed, by the number of moves made before."""


class NoteRow(Row, table=True):
    """One bot's notes on one round are private, so they lie apart from what an export reads."""

    __tablename__ = "note"
    __table_args__ = (Index(None, "tournament_id", "series"),)

    id: int = Field(default=None, primary_key=True)
    tournament_id: int = Field(foreign_key="tournament.id")
    series: int
    round: int
    entrant: int
    bot: str = Field(index=True)
    texts: dict[str, str] = Field(sa_type=JSON)
    """They go by the number of the move, from 1."""


class IncidentRow(Row, table=True):
    __tablename__ = "incident"

    id: int = Field(default=None, primary_key=True)
    tournament_id: int = Field(foreign_key="tournament.id", index=True)
    entrant: int
    reason: str
    detail: str
    output: str
    series: int | None
    round: int | None
    move: int | None
