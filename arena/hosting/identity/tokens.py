"""Issues the secrets that stand for a person: in an invitation, a cookie or `arena login`.

Only their hashes are stored. They are random and long, so a quick hash will do.
"""

import hashlib
import secrets
import time
from collections import Counter
from collections.abc import Collection
from enum import StrEnum

from sqlalchemy import delete
from sqlmodel import Session, col, select

from arena.store.hosting_tables import TokenRow

MAX_OF_A_KIND = 20
"""A person may hold this many tokens of a kind. The oldest gives way."""


class Kind(StrEnum):
    INVITATION = "invitation"
    OPEN_INVITATION = "open_invitation"
    SESSION = "session"
    COMMAND_LINE = "command_line"


DAYS = {Kind.INVITATION: 30, Kind.OPEN_INVITATION: 30, Kind.SESSION: 30, Kind.COMMAND_LINE: 180}


def issue(session: Session, kind: Kind, person_id: int | None) -> str:
    return issue_each(session, kind, [person_id])[person_id]


def issue_each(session: Session, kind: Kind, ids: Collection[int | None]) -> dict[int | None, str]:
    """Return a new token for each of these people, in a few queries however many they are."""
    made = {person_id: secrets.token_urlsafe(32) for person_id in ids}
    held: Counter[int | None] = Counter()
    theirs = (
        col(TokenRow.person_id).is_(None) if None in made else col(TokenRow.person_id).in_(made)
    )
    query = select(TokenRow).where(TokenRow.kind == kind, theirs)
    for old in session.exec(query.order_by(col(TokenRow.expires_at).desc())).all():
        held[old.person_id] += 1
        if held[old.person_id] >= MAX_OF_A_KIND:
            session.delete(old)
    expires_at = time.time() + DAYS[kind] * 86400
    session.add_all(
        TokenRow(sha256=_hashed(token), kind=kind, person_id=person_id, expires_at=expires_at)
        for person_id, token in made.items()
    )
    return made


def find(session: Session, token: str, *kinds: Kind) -> TokenRow | None:
    row = session.get(TokenRow, _hashed(token))
    return row if row and row.kind in kinds and row.expires_at > time.time() else None


def any_of(session: Session, kind: Kind) -> bool:
    query = select(TokenRow).where(TokenRow.kind == kind, TokenRow.expires_at > time.time())
    return session.exec(query).first() is not None


def cancel_all(session: Session, person_id: int | None) -> None:
    session.connection().execute(delete(TokenRow).where(col(TokenRow.person_id) == person_id))


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
