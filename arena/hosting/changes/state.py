"""Reads all that grades and access to source depend on, and puts back what an act changed."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Table, exc, select, update
from sqlmodel import Session, col

from arena.errors import ArenaError
from arena.store.hosting_tables import EntryRow, UploadRow
from arena.store.tables import BotRow, Row

_COLUMNS = {
    "person": ("login", "name", "is_organiser", "entry_id", "revoked", "ids", "senders"),
    "entry": ("team", "team_key", "alias", "extension"),
    "contest": ("time_zone", "deadline", "quota", "frozen", "final", "milestones"),
    "bot": ("name", "is_staff", "disqualified"),
    "hand_in": ("set_aside",),
    "tournament": ("name", "rated", "cancelled"),
}
_UNIQUE = ("login", "team_key")


class Edit(NamedTuple):
    """An Edit is one changed value in the database. The log stores these."""

    table: str
    row: int
    column: str
    old: Any
    new: Any


class State:
    """A State is a copy of the watched columns, by table and then by the id of a row."""

    def __init__(self, session: Session) -> None:
        session.flush()
        self.tables: dict[str, dict[int, Any]] = {}
        for name, columns in _COLUMNS.items():
            table = _table(name)
            query = select(table.c.id, *table.c[columns]).order_by(table.c.id)
            self.tables[name] = {row.id: row for row in session.connection().execute(query)}
        self.people, self.entries = self.tables["person"], self.tables["entry"]
        self.contest = self.tables["contest"][1]
        self.members: dict[int | None, list[Any]] = defaultdict(list)
        for person in self.people.values():
            self.members[person.entry_id].append(person)
        self.with_work = entries_with_work(session)


def entries_with_work(session: Session) -> set[int]:
    """Return the entries that have an upload or a bot, and so a source and perhaps a grade."""
    has_bot = col(EntryRow.key).in_(select(col(BotRow.key)))
    has_upload = col(EntryRow.id).in_(select(col(UploadRow.entry_id)))
    return set(session.scalars(select(col(EntryRow.id)).where(has_bot | has_upload)))


def edits_between(before: State, after: State) -> list[Edit]:
    edits = []
    for table, rows in after.tables.items():
        for number, row in rows.items():
            was = before.tables[table].get(number)
            if was != row:
                old = _without(table, row) if was is None else was._asdict()
                edits += [Edit(table, number, at, old[at], getattr(row, at)) for at in old]
    return [edit for edit in edits if edit.old != edit.new]


def put_back(session: Session, edits: Sequence[Edit]) -> None:
    """Give each value what it was, or raise `ArenaError` if later acts are in the way."""
    in_the_way = ArenaError("A later act has changed the same things. Undo that one first.")
    now = State(session).tables
    if any(getattr(now[it.table][it.row], it.column) not in (it.old, it.new) for it in edits):
        raise in_the_way

    def store(edit: Edit, value: object) -> None:
        table = _table(edit.table)
        row = update(table).where(table.c.id == edit.row)
        session.connection().execute(row.values({edit.column: value}))

    for edit in edits:
        if edit.column in _UNIQUE:  # two rows may swap their values, and no real one has a tab
            store(edit, f"\t{edit.row}")
    try:
        for edit in edits:
            store(edit, edit.old)
    except exc.IntegrityError:
        raise in_the_way from None
    session.expire_all()
    state = State(session)
    if any(state.members[it.id][1:] and not it.team for it in state.entries.values()):
        raise in_the_way


def _without(table: str, row: Any) -> dict[str, object]:
    """Return the values that make a new row count for nothing. Undoing deletes no row."""
    if table == "person":
        return {"revoked": True} if row.is_organiser else {"entry_id": None}
    if table == "entry":
        return {"team": None, "team_key": None}
    return {"rated": False, "cancelled": True} if table == "tournament" else {}


def _table(name: str) -> Table:
    return Row.metadata.tables[name]
