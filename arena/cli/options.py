"""The options that several commands share."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli.lazy import contest
from arena.durak import Rules
from arena.errors import ArenaError

_SECONDS = {"ms": 0.001, "s": 1, "sec": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}
_PART = r"(\d+(?:\.\d*)?|\.\d+)\s*(ms|sec|s|min|m|h|d)\s*"
_GUESSABLE_SEED_LENGTH = 32

_named_home: list[Path] = []


def duration(text: str | float) -> float:
    """Seconds, from text such as `500ms`, `1.5s` or `1h30m`."""
    text = str(text).strip().lower()
    parts = re.findall(_PART, text) if re.fullmatch(f"({_PART})+", text) else []
    seconds = sum(float(number) * _SECONDS[unit] for number, unit in parts)
    if not seconds:
        raise typer.BadParameter(
            f"{text!r} is not a duration. Write a number above 0 and a unit, like 500ms, 2s or 8h."
        )
    return seconds


def _rules(text: str) -> Rules:
    try:
        return Rules.parse(text)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


def _folder(text: str) -> Path:
    if not text.strip():  # an unset shell variable, which Path would read as the current folder
        raise typer.BadParameter("It is empty. Name a folder.")
    return Path(text)


def _use_home(path: Path | None) -> Path | None:
    """`--home` may come before the command or after it."""
    if path is not None:
        os.environ["ARENA_HOME"] = str(path)
        _named_home[:] = [path]
    return path


def command(*words: str) -> str:
    """A command for the user to type next, in the same home."""
    home = ["--home", str(_named_home[0])] if _named_home else []
    return " ".join(map(_quoted, ["arena", *words, *home]))


def _quoted(word: str) -> str:
    """Double quotes where they will do, since Windows shells take those too."""
    if re.fullmatch(r"[\w@:./=-]+", word):
        return word
    return f'"{word}"' if re.fullmatch(r"[\w@:./=, \\-]*[\w./]", word) else shlex.quote(word)


HomeOption = Annotated[
    Path | None,
    typer.Option(
        "--home",
        parser=_folder,
        callback=_use_home,
        metavar="FOLDER",
        help="The folder for all state. Default: ARENA_HOME, or ~/.durak-arena.",
    ),
]
Series = Annotated[int, typer.Option(min=1, help="Series for each pairing, mirrors included.")]
Seed = Annotated[
    str | None, typer.Option(help="Any text; it fixes the deals. Default: secret and random.")
]
Workers = Annotated[int | None, typer.Option(min=1, help="Jobs at once. Default: one a core.")]
Tables = Annotated[
    int | None, typer.Option(min=1, help="The most series a bot plays at once; 1 is strict.")
]
MoveTime = Annotated[
    float | None,
    typer.Option(parser=duration, metavar="TIME", help="The limit for a move. Default: 500ms."),
]
StartupTime = Annotated[
    float | None,
    typer.Option(parser=duration, metavar="TIME", help="The limit for start-up. Default: 10s."),
]
RulesOption = Annotated[
    Rules | None,
    typer.Option(
        "--rules",
        parser=_rules,
        metavar="RULES",
        help="A rule set, and any changes to it: basic,max_attacks=6.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
TournamentName = Annotated[str, typer.Argument(metavar="T", help="A tournament's or match's name.")]


def settings(
    series: int, seed: str | None, rules: Rules | None, **limits: float | None
) -> contest.Settings:
    """Limits that are not given keep their defaults."""
    given: dict[str, Any] = {key: value for key, value in limits.items() if value is not None}
    try:
        return contest.Settings(
            series=series, seed=seed, rules=rules or Rules(), limits=contest.Limits(**given)
        )
    except ArenaError as error:
        raise typer.BadParameter(str(error)) from None


def cautions(settings: contest.Settings) -> Iterator[str]:
    """What is worth saying of these settings once play begins."""
    if (whole := settings.whole_series) != settings.series:
        yield f"--series {settings.series} is rounded up to {whole}, to mirror every deal."
    if settings.seed is not None and len(settings.seed) < _GUESSABLE_SEED_LENGTH:
        yield "A short seed can be guessed, so these deals are not secret."
