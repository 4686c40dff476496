"""Defines an attempt, and makes attempts of the hand-ins and uploads that are stored."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sqlmodel import Session, col, select

from arena.contest.submission.hand_ins import place_of
from arena.hosting.contestant.uploads import WAITING
from arena.hosting.organiser.settling import Owned
from arena.store.hosting_tables import UploadRow
from arena.store.tables import BotRow, VersionRow


class Attempt(NamedTuple):
    """An attempt is one hand-in or upload."""

    file_name: str
    digest: str | None
    """It is None unless the attempt was accepted."""
    reason: str
    """This says why it was refused."""
    at: float | None
    """This is when the student sent it, if that is known."""
    owned: Owned | None = None
    """It is None for an upload."""
    is_waiting: bool = False
    is_gone: bool = False
    """Its download is still there, and no longer has it."""

    @property
    def summary(self) -> str:
        """This is the reason in one line."""
        return self.owned.hand_in.summary if self.owned else self.reason.partition("\n")[0]


ByEntry = dict[int | None, list[Attempt]]
"""Each entry's attempts are in the order in which they came."""


def of_uploads(session: Session, entry_ids: Collection[int | None]) -> ByEntry:
    versions = select(BotRow.name, VersionRow.number, VersionRow.digest).join(VersionRow)
    digests = {(bot, number): digest for bot, number, digest in session.exec(versions)}
    uploads = select(UploadRow).filter_by(only_check=False)
    uploads = uploads.where(col(UploadRow.entry_id).in_(entry_ids))
    found: ByEntry = defaultdict(list)
    for row in session.exec(uploads.order_by(col(UploadRow.received_at), col(UploadRow.id))):
        digest = digests[row.bot, row.version] if row.version else None
        attempt = Attempt(row.file_name, digest, row.log, row.received_at)
        found[row.entry_id].append(attempt._replace(is_waiting=row.state in WAITING))
    return found


def of_hand_ins(hand_ins: Iterable[Owned]) -> ByEntry:
    found: ByEntry = defaultdict(list)
    names_in = cache(_names_in)
    # An attempt that is read again keeps its place, since the platform's time says the order.
    for owned in sorted(hand_ins, key=lambda it: it.hand_in.sent_at or math.inf):
        it = owned.hand_in
        attempt = Attempt(it.file_name, it.digest if it.version else None, it.reason, it.sent_at)
        is_gone = bool(names := names_in(it.download)) and it.file_name not in names
        found[it.match.entry_id].append(attempt._replace(owned=owned, is_gone=is_gone))
    return found


def _names_in(download: str) -> set[str]:
    try:
        return {place_of(path)[1] for path in Path(download).iterdir()}
    except OSError:  # a download that has been read may be deleted
        return set()
