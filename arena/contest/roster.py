"""Submitted bots and their versions."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from sqlmodel import Session, col, func, select

from arena.contest.names import checked_name, key_of
from arena.contest.upload import open_upload
from arena.errors import ArenaError
from arena.store.home import Home, database_of, files_of
from arena.store.tables import BotRow, VersionRow
from arena.text import typed_path


@dataclass(frozen=True, kw_only=True)
class Bot:
    """A submitted bot, at the version that now plays."""

    name: str
    version: int
    digest: str
    """The SHA-256 hash of its files."""
    submitted_at: datetime


@dataclass(frozen=True, kw_only=True)
class Submission:
    name: str
    version: int
    digest: str
    is_new: bool
    """False if these files were already a version of this bot. That version plays again."""


def submit(home: Home, path: str | Path, name: str | None = None) -> Submission:
    """Store the bot at `path` as the current version of `name`, by default the path's own name."""
    if not path:
        raise ArenaError("The path is empty. Name a bot's file or folder.")
    with open_upload(typed_path(path)) as upload:
        name = checked_name(upload.name if name is None else name, "bot")
        with database_of(home).reading() as session:
            _bot_named_exactly(session, name)
        digest = files_of(home).add(upload.files)
    with database_of(home).writing() as session:
        return _add_version(session, name, digest)


def bots(home: Home) -> list[Bot]:
    """By name."""
    query = select(BotRow, VersionRow).join(VersionRow).where(VersionRow.number == BotRow.current)
    with database_of(home).reading() as session:
        rows = sorted(session.exec(query), key=lambda row: row[0].key)
    return [
        Bot(
            name=bot.name,
            version=version.number,
            digest=version.digest,
            submitted_at=datetime.fromtimestamp(version.submitted_at, UTC),
        )
        for bot, version in rows
    ]


def find_bot(session: Session, name: str) -> BotRow | None:
    return session.exec(select(BotRow).where(BotRow.key == key_of(name))).first()


def version_with(session: Session, bot: BotRow, digest: str) -> VersionRow | None:
    query = select(VersionRow).where(VersionRow.bot_id == bot.id, VersionRow.digest == digest)
    return session.exec(query).first()


def last_version(session: Session, bot: BotRow) -> int:
    query = select(func.max(col(VersionRow.number))).where(VersionRow.bot_id == bot.id)
    return session.exec(query).one() or 0


def _bot_named_exactly(session: Session, name: str) -> BotRow | None:
    bot = find_bot(session, name)
    if bot is not None and bot.name != name:
        raise ArenaError(
            f"{name} differs only in case from the bot {bot.name}. Use --name {bot.name} for a new"
            " version of it, or choose another name."
        )
    return bot


def _add_version(session: Session, name: str, digest: str) -> Submission:
    bot = _bot_named_exactly(session, name) or BotRow(name=name, key=key_of(name), current=0)
    session.add(bot)
    session.flush()
    known = version_with(session, bot, digest)
    bot.current = known.number if known else last_version(session, bot) + 1
    if not known:
        session.add(VersionRow(bot_id=bot.id, number=bot.current, digest=digest))
    return Submission(name=name, version=bot.current, digest=digest, is_new=not known)
