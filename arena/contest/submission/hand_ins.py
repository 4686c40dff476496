"""Keeps the record of which hand-ins came, when, from whom, and what became of each."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from sqlmodel import Session, col, select

from arena.contest.submission.holdings import stored_hand_ins
from arena.contest.submission.owners import Match, Sender, matches
from arena.intake import Label, Platform
from arena.names import key_of, name_from
from arena.store.hosting_tables import ContestRow, PersonRow, UploadRow
from arena.store.tables import BotRow, HandInRow, VersionRow
from arena.text import printable

MAX_LOG_CHARACTERS = 2**15


@dataclass(frozen=True, kw_only=True)
class HandIn:
    id: int
    download: str
    """This is the full path of the folder that it was in."""
    file_name: str
    sender: str
    """This is the platform and its id for the author, as in `canvas:1234`."""
    author: str
    match: Match
    late: bool
    """The platform marked it so. Only Canvas and Moodle's grading worksheet have such a mark."""
    sent_at: float | None
    """This is when the platform says that it came, if it does."""
    received_at: float
    """This is when the arena first read it."""
    bot: str
    version: int | None
    """It is None if the hand-in was refused."""
    digest: str | None
    summary: str
    """This is the reason for a refusal in one line."""
    reason: str


def list_hand_ins(session: Session) -> list[HandIn]:
    """Return every hand-in, the one read last at the end. Its `match` names its entry, if any."""
    rows = stored_hand_ins(session)
    found = matches(session, rows)
    zone = ZoneInfo(ContestRow.read(session).time_zone)
    marks = (ids.get("moodle_late", "") for ids in session.exec(select(PersonRow.ids)))
    late = {f"moodle:{each}" for mark in marks for each in mark.split()}

    def moment(written: str) -> float:
        sent = datetime.fromisoformat(written)
        return sent.replace(tzinfo=sent.tzinfo or zone).timestamp()

    return [
        HandIn(
            **row.model_dump(exclude={"late", "sent_at", "read_at", "set_aside", "build_log"}),
            match=found[row.sender],
            late=row.late or (row.sender in late and found[row.sender].by != "team"),
            sent_at=moment(row.sent_at) if row.sent_at else None,
        )
        for row in sorted(rows, key=lambda row: row.read_at)
    ]


def bots_by_digest(session: Session) -> dict[str, list[str]]:
    """Return for each set of files the names of the bots in play that have had it as a version."""
    query = select(VersionRow.digest, BotRow.name).join(BotRow).where(~col(BotRow.withdrawn))
    found = defaultdict(list)
    for digest, name in session.exec(query.order_by(col(BotRow.key))):
        found[digest].append(name)
    return found


def takeovers(session: Session, hand_ins: Sequence[HandIn]) -> set[int]:
    """Return the ids of the hand-ins that, by name alone, continued a bot stored with no sender."""
    stored: dict[str, dict[int, float]] = defaultdict(dict)
    query = select(BotRow.name, VersionRow.number, VersionRow.submitted_at).join(VersionRow)
    for name, number, at in session.exec(query):
        stored[name][number] = at
    accepted = sorted((it for it in hand_ins if it.version), key=lambda it: -it.id)
    unfiled = {(bot, number) for bot, numbers in stored.items() for number in numbers}
    unfiled -= {(it.bot, it.version or 0) for it in accepted}
    older = {bot for bot, _ in unfiled} - set(session.exec(select(UploadRow.bot).distinct()))
    return {
        first.id
        for first in {it.bot: it for it in accepted}.values()
        if first.bot in older
        and Sender.of(first.sender).platform is not Platform.FILE
        and key_of(first.bot) == key_of(name_from(first.author))
        and stored[first.bot][first.version or 0] >= first.received_at
    }


def place_of(path: Path) -> tuple[str, str]:
    """Return the download and the file name under which the hand-in at a path is recorded."""
    return printable(str(path.absolute().parent.resolve())), printable(path.absolute().name)


def arrival(path: Path, label: Label) -> HandInRow:
    """Return the row for a hand-in that is still to be judged."""
    download, file_name = place_of(path)
    return HandInRow(
        download=download,
        file_name=file_name,
        sender=printable(label.sender),
        author=printable(label.author),
        late=label.late,
        sent_at=label.sent_at.isoformat() if label.sent_at else None,
        bot="",
    )


def record(session: Session, row: HandInRow) -> None:
    """Store a judged hand-in. One that was read before keeps its row and its first time."""
    row.read_at = time.time()
    row.reason, row.build_log = (it[-MAX_LOG_CHARACTERS:] for it in (row.reason, row.build_log))
    same = {"download", "file_name", "digest"}
    for it in session.exec(select(HandInRow).filter_by(sender=row.sender)).all():
        if it.model_dump(include=same) == row.model_dump(include=same):
            row.id, row.received_at, row.set_aside = it.id, it.received_at, it.set_aside
    session.merge(row)
