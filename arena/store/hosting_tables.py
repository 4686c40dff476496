"""Defines a hosted contest's tables. To change one, see docs/contributors/migrations.md."""

import time
from typing import Any, Self

from sqlalchemy import JSON
from sqlmodel import Field, Session

from arena.store.tables import Row


class ContestRow(Row, table=True):
    """A ContestRow holds the contest's terms. There is at most one."""

    __tablename__ = "contest"

    id: int = Field(default=1, primary_key=True)
    title: str = "Durak Arena"
    time_zone: str = "UTC"
    deadline: float | None = None
    quota: int = 20
    """Submissions for each entry in any 24 hours."""
    frozen: bool = False
    ladder_on: bool = True
    final: str | None = None
    """The name of the final's tournament."""
    analysis_share: int = Field(default=10, sa_column_kwargs={"server_default": "10"})
    """The percentage of one core that analysis may take. With 0 it is off."""
    milestones: list[Any] = Field(default_factory=list, sa_type=JSON)
    """`arena.hosting.milestone` describes them."""

    @classmethod
    def read(cls, session: Session) -> Self:
        """Return the stored row, or else one with the defaults, which a writer must add itself."""
        return session.get(cls, 1) or cls()


class EntryRow(Row, table=True):
    """An EntryRow is a contestant's or a team's place in the contest. Its bot has its alias."""

    __tablename__ = "entry"

    id: int = Field(default=None, primary_key=True)
    team: str | None = None
    team_key: str | None = Field(default=None, unique=True)
    alias: str | None = None
    key: str | None = Field(default=None, unique=True)
    extension: float | None = None
    """The entry's own deadline, if it has one."""
    final_version: int | None = None
    """The version that plays in the final, or None for the current one."""


class PersonRow(Row, table=True):
    __tablename__ = "person"

    id: int = Field(default=None, primary_key=True)
    login: str = Field(unique=True)
    """An email address or a student number, without case."""
    name: str
    is_organiser: bool
    entry_id: int | None = Field(foreign_key="entry.id")
    """It is None for an organiser, and for a contestant who has been removed."""
    own_entry_id: int | None = None
    """The entry that they last had alone, which they get back when they leave a team."""
    password_hash: str | None = None
    """It is None until they first choose a password, and empty once that is taken from them."""
    revoked: bool = False
    ids: dict[str, str] = Field(default_factory=dict, sa_type=JSON)
    """The cells by which class lists know them. `arena.hosting.identity.columns` has the keys."""
    senders: list[str] = Field(default_factory=list, sa_type=JSON)
    """An organiser has said that the hand-ins of these senders are theirs."""


class TokenRow(Row, table=True):
    __tablename__ = "token"

    sha256: str = Field(primary_key=True)
    kind: str
    person_id: int | None = Field(foreign_key="person.id", index=True)
    """None for the link by which anyone may join."""
    expires_at: float


class UploadRow(Row, table=True):
    """An UploadRow is an upload that waits for its build and trial, or has had them."""

    __tablename__ = "upload"

    id: int = Field(default=None, primary_key=True)
    person_id: int = Field(foreign_key="person.id")
    entry_id: int | None = Field(foreign_key="entry.id", index=True)
    """None for a staff bot."""
    bot: str
    only_check: bool
    received_at: float
    file_name: str
    sha256: str
    state: str = Field(index=True)
    tries: int = 0
    needs_build: bool = False
    queued_at: float = Field(default_factory=time.time)
    """When it came, or when its entry's previous upload was judged, if that is later."""
    log: str = ""
    version: int | None = None


class ActRow(Row, table=True):
    """An ActRow records something that an organiser did."""

    __tablename__ = "act"

    id: int = Field(default=None, primary_key=True)
    at: float = Field(default_factory=time.time)
    who: str
    what: str
    """The act, and then a line for each of its effects."""
    edits: list[Any] | None = Field(default=None, sa_type=JSON)
    """The values that it changed, as `Edit`s, while it can be undone."""


class RatingPointRow(Row, table=True):
    """A RatingPointRow holds a bot's rating as it was shown at one time."""

    __tablename__ = "rating_point"

    id: int = Field(default=None, primary_key=True)
    bot: str = Field(index=True)
    version: int
    rules: str | None = None
    """It is None for a point that 0.1.0 stored."""
    at: float
    rounds: int
    mu: float
    mu_low: float
    mu_high: float
