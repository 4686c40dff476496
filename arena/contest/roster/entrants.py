"""Works out which bot is meant by a name, a `name@version` or a path."""

import re
import warnings
from collections import Counter
from collections.abc import Container, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from sqlmodel import Session, select

from arena.contest.roster import parameters
from arena.contest.roster.namesakes import warn_of_namesake
from arena.contest.roster.submitted import REPAIRED, find_bot, last_version, version_with
from arena.contest.shipped import SAMPLES
from arena.errors import ArenaError
from arena.intake import Upload, open_upload
from arena.names import key_of
from arena.referee.building.damage import require_whole
from arena.referee.job import Program
from arena.store.files import Files, digest_of
from arena.store.home import Home, database_of, files_of
from arena.store.tables import BotRow, EntrantRow, VersionRow
from arena.text import did_you_mean, typed_path

SHOWN_DIGEST = 7
"""So many characters of its hash tell apart the files of a bot that was never submitted."""
_LABEL = re.compile(r"(.*?)(?:@(.*)| \(files (\w+)\))?", re.DOTALL)


class Entrant(NamedTuple):
    """An Entrant is what is rated: one version of one bot, with its parameters."""

    name: str
    version: int
    """The version is 0 if the bot was never submitted."""
    digest: str
    python: str | None = None
    parameters: str = ""

    @classmethod
    def of(cls, row: EntrantRow) -> "Entrant":
        return cls(row.name, row.version, row.digest, row.python, row.parameters)

    def is_one_of(self, submitted: Container[str]) -> bool:
        """Return whether it is one of these submitted bots, not a path or sample so named."""
        return self.version > 0 and self.name in submitted


def labels(entrants: Sequence[Entrant]) -> list[str]:
    """Return each entrant's name and parameters, and its version or hash where names are shared."""
    shared = Counter(name for name, *_ in {(it.name, it.version, it.digest) for it in entrants})
    return [
        it.name
        + ("" if shared[it.name] == 1 else _mark(it))
        + (f":{it.parameters}" if it.parameters else "")
        for it in entrants
    ]


def _mark(entrant: Entrant) -> str:
    return f"@{entrant.version}" if entrant.version else f" (files {entrant.digest[:SHOWN_DIGEST]})"


def read_label(label: str) -> tuple[str, str]:
    """Return the name in a label without parameters, and its version or hash, if it has one."""
    parts = _LABEL.fullmatch(label)
    assert parts is not None
    return parts[1], parts[2] or parts[3] or ""


def variant_count(bots: Sequence[str | Path]) -> int:
    return sum(len(_split(bot)[1]) for bot in bots)


def enter(
    home: Home,
    bots: Sequence[str | Path],
    *,
    distinct: bool = True,
    beside: Sequence[Entrant] = (),
    python: str | None = None,
    files: Files | None = None,
) -> list[Entrant]:
    """Return an entrant for each variant of each bot, and store the files of those not stored.

    Raise ArenaError, and store nothing, if a bot is unknown, refused or wrongly named twice.
    """
    with ExitStack() as stack:
        uploads, entrants = [], []
        for bot, variants in map(_split, bots):
            found = _look_up(home, bot)
            if isinstance(found, Path):
                upload = stack.enter_context(open_upload(found))
                found = _entrant(home, upload, None if found in SAMPLES.values() else python)
                uploads.append((upload, found.digest))
            entrants += [found._replace(parameters=variant) for variant in variants]
        for entrant, times in Counter([*beside, *entrants]).items():
            if distinct and times > 1:
                raise ArenaError(
                    f"{entrant.name} is named twice. Only `arena match` plays a bot against itself."
                )
        for upload, digest in uploads:
            is_repair = files is None and _is_damaged(home, digest)
            if (files or files_of(home)).add(upload.files) != digest:
                raise ArenaError(f"{upload.name} changed while it was being read. Try again.")
            if is_repair:
                warnings.warn(f"{upload.name}: {REPAIRED}", stacklevel=1)
    return entrants


def program_of(entrant: Entrant, files: Files) -> Program:
    given = parameters.as_dict(entrant.parameters)
    folder = files.folder(entrant.digest)
    return Program(entrant.name, folder, entrant.python, given, entrant.digest)


def locate(home: Home, bot: str) -> tuple[Path, dict[str, str]]:
    """Return where a bot's files lie, which for a path is that path, and its parameters."""
    name, variants = _split(bot)
    found = _look_up(home, name)
    if isinstance(found, Entrant):
        require_whole([program := program_of(found, files_of(home))])
        found = program.folder
    return found, parameters.as_dict(variants[0])


def bot_named(home: Home, word: str, folder: Path) -> Entrant | Path | None:
    """Return the submitted bot or else the sample, and warn if it hides another in `folder`."""
    with database_of(home).reading() as session:
        found = _submitted(session, word)
    if found:
        warn_of_namesake(word, f"the submitted {found.name}@{found.version}", found.digest, folder)
        return found
    if sample := SAMPLES.get(key_of(word)):
        warn_of_namesake(word, "the sample bot", sample, folder)
    return sample


def _is_damaged(home: Home, digest: str) -> bool:
    """Return whether the home has stored these files before, and no longer has them whole."""
    if files_of(home).has(digest):
        return False
    with database_of(home).reading() as session:
        queries = (select(it.digest).where(it.digest == digest) for it in (VersionRow, EntrantRow))
        return any(session.exec(query.limit(1)).first() for query in queries)


def _split(bot: str | Path) -> tuple[str | Path, list[str]]:
    return (bot, [""]) if isinstance(bot, Path) else parameters.split(bot)


def _look_up(home: Home, bot: str | Path) -> Entrant | Path:
    """Return the submitted bot of this name, or else the sample, or else the path."""
    path = typed_path(bot)
    if isinstance(bot, Path):
        return path
    if found := bot_named(home, bot, Path()):
        return found
    with database_of(home).reading() as session:
        known = [*session.exec(select(BotRow.name)), *SAMPLES]
    hint = did_you_mean(bot.partition("@")[0], known)
    if bot and (path.exists() or path.name != bot or path.suffix == ".py"):
        return path
    if bot and Path(f"{bot}.py").is_file():
        hint = f" Did you mean {bot}.py?"
    raise ArenaError(f"There is no bot called {bot}.{hint or ' `arena bots` lists them.'}")


def _submitted(session: Session, text: str) -> Entrant | None:
    name, at, number = text.partition("@")
    bot = find_bot(session, name)
    if bot is None:
        return None
    last = last_version(session, bot)
    if at and number not in map(str, range(1, last + 1)):
        raise ArenaError(f"{bot.name} has no version {number!r}: its last is {bot.name}@{last}.")
    version = session.get_one(VersionRow, (bot.id, int(number) if at else bot.current))
    return Entrant(bot.name, version.number, version.digest)


def _entrant(home: Home, upload: Upload, python: str | None) -> Entrant:
    """Return the entrant for these files: a submitted version, if its name and files match."""
    digest = digest_of(upload.files)
    with database_of(home).reading() as session:
        bot = find_bot(session, upload.name)
        if bot and not python and (version := version_with(session, bot, digest)):
            return Entrant(bot.name, version.number, digest)
    return Entrant(upload.name, 0, digest, python)
