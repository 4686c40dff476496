"""Reads the log of what organisers have done, and undoes an act."""

from typing import NamedTuple

from sqlmodel import Session, col, select

from arena.errors import ArenaError
from arena.hosting.access import NotFoundError, Person, require_organiser
from arena.hosting.changes.questions import Consent, unattended
from arena.hosting.changes.recording import changing
from arena.hosting.changes.state import Edit, put_back
from arena.hosting.identity.people import end_lost_access
from arena.store.home import Home, database_of
from arena.store.hosting_tables import ActRow
from arena.store.tables import MAX_INTEGER, TournamentRow


class Act(NamedTuple):
    number: int
    at: float
    who: str
    what: str
    effects: list[str]
    can_be_undone: bool


def acts(
    home: Home, by: Person | None, limit: int | None = 500, before: int | None = None
) -> list[Act]:
    """Return the latest acts first, or the latest `before` the one with that number."""
    require_organiser(by)
    query = select(ActRow).where(ActRow.id < min(max(before or MAX_INTEGER, 0), MAX_INTEGER))
    with database_of(home).reading() as session:
        return list(map(_act, session.exec(query.order_by(col(ActRow.id).desc()).limit(limit))))


def undo(home: Home, by: Person | None, number: int, consent: Consent = unattended) -> None:
    """Put back what an act changed. This is an act too, so it can be undone in its turn."""
    with changing(home, by, consent) as change:
        session = change.session
        row = session.get(ActRow, number) if 0 < number <= MAX_INTEGER else None
        if row is None:
            raise NotFoundError(f"The log has no act {number}.")
        if not row.edits:
            raise ArenaError(f"Act {number} has nothing to put back, or is undone already.")
        change.what = f"undid act {number}"
        change.remark(f"In act {number}, {row.who} {_act(row).what}. That is undone.")
        edits, row.edits = [Edit(*each) for each in row.edits], None
        put_back(session, edits)
        end_lost_access(change, by)
        for edit in edits:
            if edit.table == "tournament":
                tournament = session.get_one(TournamentRow, edit.row)
                tournament.queued, tournament.heard_at = False, None


def earlier_final(session: Session, name: str) -> str | None:
    """Return the latest other final that is not cancelled, as far as the log tells."""
    rated = set(session.exec(select(TournamentRow.name).where(col(TournamentRow.rated)))) - {name}
    for edits in session.exec(select(ActRow.edits).order_by(col(ActRow.id).desc())):
        for edit in (Edit(*each) for each in edits or ()):
            if edit.column == "final" and edit.old in rated:
                return str(edit.old)
    return None


def _act(row: ActRow) -> Act:
    what, *effects = row.what.split("\n")
    return Act(row.id, row.at, row.who, what, effects, can_be_undone=bool(row.edits))
