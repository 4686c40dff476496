"""Works out which bot is meant by a name, a `name@version` or a path."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sqlmodel import Session, select

from arena.contest.names import key_of
from arena.contest.roster import find_bot, last_version, version_with
from arena.contest.shipped import SAMPLES
from arena.contest.upload import open_upload
from arena.errors import ArenaError
from arena.store.home import Home, database_of, files_of
from arena.store.tables import BotRow, EntrantRow, VersionRow
from arena.text import did_you_mean


class Entrant(NamedTuple):
    """What is rated: one version of one bot."""

    name: str
    version: int
    """0 if it was never submitted."""
    digest: str

    @classmethod
    def of(cls, row: EntrantRow) -> "Entrant":
        return cls(row.name, row.version, row.digest)


def labels(entrants: Sequence[Entrant]) -> list[str]:
    """Names, with the version added only where two different entrants share one."""
    shared = Counter(entrant.name for entrant in set(entrants))
    return [
        name if shared[name] == 1 else f"{name}@{version or digest[:7]}"
        for name, version, digest in entrants
    ]


def resolve(home: Home, bot: str | Path) -> Entrant:
    """A submitted bot goes before a sample, and both before a path that is spelt the same."""
    if isinstance(bot, Path):
        return _from_path(home, bot)
    with database_of(home).reading() as session:
        if submitted := _submitted(session, bot):
            return submitted
        known = [*session.exec(select(BotRow.name)), *SAMPLES]
    if key_of(bot) in SAMPLES:
        return _from_path(home, SAMPLES[key_of(bot)])
    if bot and (Path(bot).expanduser().exists() or Path(bot).suffix or Path(bot).name != bot):
        return _from_path(home, Path(bot))
    hint = did_you_mean(bot.partition("@")[0], known) or " `arena bots` lists them."
    raise ArenaError(f"There is no bot called {bot}.{hint}")


def _submitted(session: Session, text: str) -> Entrant | None:
    name, at, number = text.partition("@")
    bot = find_bot(session, name)
    if bot is None:
        return None
    last = last_version(session, bot)
    if at and number not in map(str, range(1, last + 1)):
        raise ArenaError(f"{bot.name} has no version {number}: its last is {bot.name}@{last}.")
    version = session.get_one(VersionRow, (bot.id, int(number) if at else bot.current))
    return Entrant(bot.name, version.number, version.digest)


def _from_path(home: Home, path: Path) -> Entrant:
    with open_upload(path) as upload:
        digest = files_of(home).add(upload.files)
    with database_of(home).reading() as session:
        bot = find_bot(session, upload.name)
        if bot and (version := version_with(session, bot, digest)):
            return Entrant(bot.name, version.number, digest)
    return Entrant(upload.name, 0, digest)
