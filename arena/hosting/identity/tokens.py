"""Issues the secrets that stand for a person: in an invitation, a cookie or `arena login`.

Only their hashes are stored. They are random and long, so a quick hash will do.
"""

import hashlib
import secrets
import time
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
    query = select(TokenRow).where(TokenRow.kind == kind, TokenRow.person_id == person_id)
    latest_first = query.order_by(col(TokenRow.expires_at).desc())
    for old in session.exec(latest_first.offset(MAX_OF_A_KIND - 1)):
        session.delete(old)
    token = secrets.token_urlsafe(32)
    expires_at = time.time() + DAYS[kind] * 86400
    session.add(
        TokenRow(sha256=_hashed(token), kind=kind, person_id=person_id, expires_at=expires_at)
    )
    return token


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
