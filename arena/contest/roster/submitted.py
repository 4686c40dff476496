"""Adds versions to the submitted bots, and withdraws and restores them."""

from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, col, func, select

from arena.errors import ArenaError
from arena.names import key_of
from arena.store.home import Home, database_of
from arena.store.tables import BotRow, VersionRow
from arena.text import did_you_mean

REPAIRED = "The stored copy was damaged, and is now repaired."


@dataclass(frozen=True, kw_only=True)
class Bot:
    """A Bot describes a submitted bot, at its current version."""

    name: str
    version: int
    digest: str
    """The SHA-256 hash of its files."""
    submitted_at: datetime
    withdrawn: bool
    """It keeps its history, but plays only where it is named."""
    is_staff: bool
    disqualified: bool
    status: str = ""
    """This is playing, benched, left out, withdrawn or disqualified."""
    status_reason: str = ""
    """This sentence says why it is not playing."""


@dataclass(frozen=True, kw_only=True)
class Submission:
    """A Submission says which version of which bot the submitted files became."""

    name: str
    version: int
    digest: str
    is_new: bool
    """False if these files were already a version of this bot. That version plays again."""
    withdrawn: bool = False
    """Its files have not changed since it was withdrawn, so it stays out."""
    repaired: bool = False
    """The stored copy of these files was damaged, and has been replaced."""


def withdraw(home: Home, name: str) -> None:
    """Leave a bot out of tournaments that do not name it. Raise ArenaError if it is unknown."""
    _set_withdrawn(home, name, True)


def restore(home: Home, name: str) -> None:
    """Bring back a withdrawn bot. Raise ArenaError if it is unknown."""
    _set_withdrawn(home, name, False)


def digests(home: Home, name: str) -> set[str]:
    """Return the hashes of all the versions submitted under this name."""
    with database_of(home).reading() as session:
        bot = _bot_named_exactly(session, name)
        query = select(VersionRow.digest).where(VersionRow.bot_id == (bot.id if bot else None))
        return set(session.exec(query))


def add_version(home: Home, name: str, digest: str, answer_seconds: float) -> Submission:
    """Make these stored files the version that plays. A change brings a withdrawn bot back."""
    with database_of(home).writing() as session:
        bot, _, is_new = put_version(session, name, digest, answer_seconds)
    return Submission(
        name=name, version=bot.current, digest=digest, is_new=is_new, withdrawn=bot.withdrawn
    )


def put_version(
    session: Session, name: str, digest: str, answer_seconds: float
) -> tuple[BotRow, VersionRow, bool]:
    """Do what `add_version` does. Return the bot, its version, and whether that is new."""
    bot = _bot_named_exactly(session, name) or BotRow(name=name, key=key_of(name), current=0)
    session.add(bot)
    session.flush()
    known = version_with(session, bot, digest)
    version = known or VersionRow(
        bot_id=bot.id,
        number=last_version(session, bot) + 1,
        digest=digest,
        answer_seconds=answer_seconds,
    )
    session.add(version)
    if version.number != bot.current:
        bot.current, bot.withdrawn = version.number, False
    return bot, version, not known


def find_bot(session: Session, name: str) -> BotRow | None:
    return session.exec(select(BotRow).where(BotRow.key == key_of(name))).first()


def version_with(session: Session, bot: BotRow, digest: str) -> VersionRow | None:
    return session.exec(select(VersionRow).filter_by(bot_id=bot.id, digest=digest)).first()


def last_version(session: Session, bot: BotRow) -> int:
    query = select(func.max(col(VersionRow.number))).where(VersionRow.bot_id == bot.id)
    return session.exec(query).one() or 0


def roster_stamp(session: Session) -> tuple[object, ...]:
    """Return a value that changes whenever a bot is added, withdrawn or otherwise changed."""
    bots = session.exec(select(BotRow).order_by(col(BotRow.id)))
    return tuple(tuple(bot.model_dump().values()) for bot in bots)


def _bot_named_exactly(session: Session, name: str) -> BotRow | None:
    bot = find_bot(session, name)
    if bot is not None and bot.name != name:
        raise ArenaError(
            f"{name} differs only in case from the bot {bot.name}. Use --name {bot.name} for a new"
            " version of it, or choose another name."
        )
    return bot


def _set_withdrawn(home: Home, name: str, withdrawn: bool) -> None:
    with database_of(home).writing() as session:
        bot = find_bot(session, name)
        if bot is None:
            hint = did_you_mean(name, session.exec(select(BotRow.name)))
            raise ArenaError(f"No bot called {name} has been submitted.{hint}")
        bot.withdrawn = withdrawn
