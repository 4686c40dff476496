"""Reads a tournament that is described in a TOML file."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from arena.contest import parameters
from arena.contest.configuration import SETTING_KEYS, changed, default_settings
from arena.contest.settings import Settings
from arena.errors import ArenaError
from arena.store.home import Home
from arena.text import typed_path
from arena.toml_file import read_toml
from arena.units import parse_duration

_KEYS: dict[str, type | tuple[type, ...]] = SETTING_KEYS | {
    "name": (str, int),
    "bots": list,
    "against": (list, str),
    "series": int,
    "seed": (str, int),
    "method": str,
    "budget": str,
    "workers": int,
}


@dataclass(frozen=True, kw_only=True)
class TournamentFile:
    """The arguments for `run_tournament`."""

    name: str | None
    bots: list[str]
    against: list[str]
    settings: Settings
    workers: int | None


def read_tournament_file(home: Home, path: str | Path) -> TournamentFile:
    """What it leaves out is as in the home. Paths in it start from its own folder."""
    path = typed_path(path)
    if not path.is_file():
        raise ArenaError(f"There is no file {path}.")
    values = read_toml(path, _KEYS, str(path))
    given: dict[str, Any] = {key: values[key] for key in ("series", "method") if key in values}
    try:
        if "seed" in values:
            given["seed"] = str(values["seed"])
        if "budget" in values:
            given["budget"] = parse_duration(values["budget"])
        settings = replace(default_settings(home), **given)
    except (ValueError, ArenaError) as error:
        raise ArenaError(f"{path}: {error}") from None
    return TournamentFile(
        name=str(values["name"]) if "name" in values else None,
        bots=_bots(values.get("bots", []), path),
        against=_bots(values.get("against", []), path),
        settings=changed(settings, values, source=path),
        workers=values.get("workers"),
    )


def _bots(listed: list[object] | str, file: Path) -> list[str]:
    bots = []
    for each in [listed] if isinstance(listed, str) else listed:
        if not isinstance(each, str):
            raise ArenaError(f"{file}: write each bot as text in quotes, not as {each!r:.40}.")
        bot, _ = parameters.split(each)
        spelt = Path(bot.replace("\\", "/"))
        beside = file.absolute().parent / typed_path(spelt)
        is_path = spelt.name != bot or (bool(spelt.suffix) and beside.exists())
        bots.append(f"{beside}{each.removeprefix(bot)}" if is_path else each)
    return bots
