"""Reads a tournament that is described in a TOML file."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from arena.contest.configuration import SettingKeys, changed, default_settings
from arena.contest.play.runner import Run
from arena.contest.roster import parameters
from arena.contest.roster.entrants import bot_named
from arena.contest.settings import Settings
from arena.contest.ties.options import Knockout, Swiss, chosen_format
from arena.errors import ArenaError
from arena.store.home import Home
from arena.text import typed_path
from arena.units import parse_duration
from arena.user_files.toml_file import as_windows_path, read_toml


class _Keys(SettingKeys, total=False):
    name: str | int
    bots: list[object]
    against: list[object] | str
    series: int
    seed: str | int
    method: str
    budget: str
    workers: int
    format: str
    seeding: str | int
    top: int
    double: bool
    extra_pairs: int
    stages: int


@dataclass(frozen=True, kw_only=True)
class TournamentFile:
    """A TournamentFile holds the arguments for `run_tournament` that a file gives."""

    name: str | None
    bots: list[str]
    against: list[str]
    settings: Settings
    workers: int | None
    format: Knockout | Swiss | None = None


def read_tournament_file(
    home: Home, path: str | Path, encoding: str | None = None
) -> TournamentFile:
    """Return the tournament that a TOML file describes, or raise ArenaError at a mistake.

    What it leaves out is as in the home, and its paths start from its own folder. A file that is
    not UTF-8 is read in `encoding`, or else in the likeliest one, which a warning names.
    """
    path = typed_path(path)
    if not path.is_file():
        raise ArenaError(f"There is no file {path}.")
    values = read_toml(path, _Keys, str(path), encoding)
    if not values:
        raise ArenaError(f'{path} has no settings. Write them as in: bots = ["bot.py", "lowest"]')
    given: dict[str, Any] = {key: it for key, it in values.items() if key in ("series", "method")}
    try:
        if "seed" in values:
            given["seed"] = str(values["seed"])
        if "budget" in values:
            given["budget"] = parse_duration(values["budget"])
        settings = replace(default_settings(home), **given)
        run = Run(workers=values.get("workers"))
        seeding = str(values["seeding"]) if "seeding" in values else None
        choice = chosen_format({**values, "seeding": seeding})
    except (ValueError, ArenaError) as error:
        raise ArenaError(f"{path}: {error}") from None
    return TournamentFile(
        name=str(values["name"]) if "name" in values else None,
        bots=_bots(home, values.get("bots", []), path),
        against=_bots(home, values.get("against", []), path),
        settings=changed(settings, values, source=path),
        workers=run.workers,
        format=choice,
    )


def _bots(home: Home, listed: list[object] | str, file: Path) -> list[str]:
    bots = []
    for each in [listed] if isinstance(listed, str) else listed:
        if not isinstance(each, str):
            raise ArenaError(f"{file}: write each bot as text in quotes, not as {each!r:.40}.")
        each = as_windows_path(each)
        bot, _ = parameters.split(each)
        spelt = Path(bot.replace("\\", "/"))
        beside = file.absolute().parent / typed_path(spelt)
        could_be_path = bool(bot) and (beside.exists() or spelt.suffix == ".py")
        is_path = spelt.name != bot or (could_be_path and not bot_named(home, bot, file.parent))
        bots.append(f"{beside}{each.removeprefix(bot)}" if is_path else each)
    return bots
