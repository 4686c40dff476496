"""The options that several commands share."""

from __future__ import annotations

import os
import re
import shlex
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.lazy import contest
from arena.cli.terminal import note
from arena.durak import Rules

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


def _use_home(path: Path | None) -> Path | None:
    """`--home` may come before the command or after it."""
    if path is not None:
        os.environ["ARENA_HOME"] = str(path)
        _named_home[:] = [path]
    return path


def command(*words: str) -> str:
    """A command for the user to type next, in the same home."""
    home = ["--home", str(_named_home[0])] if _named_home else []
    plain = re.compile(r"[\w@:./\\=,-]+")
    return " ".join(w if plain.fullmatch(w) else shlex.quote(w) for w in ["arena", *words, *home])


HomeOption = Annotated[
    Path | None,
    typer.Option(
        "--home",
        callback=_use_home,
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


def limits(**given: float | None) -> contest.Limits:
    """The default limits, but for those given."""
    chosen: dict[str, object] = {key: value for key, value in given.items() if value is not None}
    return replace(contest.Limits(), **chosen)  # type: ignore[arg-type]


def settings(
    series: int, seed: str | None, rules: Rules | None, limits: contest.Limits
) -> contest.Settings:
    made = contest.Settings(series=series, seed=seed, rules=rules or Rules(), limits=limits)
    if made.whole_series != series:
        note(f"--series {series} is rounded up to {made.whole_series}, to mirror every deal.")
    if seed is not None and len(seed) < _GUESSABLE_SEED_LENGTH:
        note("A short seed can be guessed, so these deals are not secret.")
    return made
