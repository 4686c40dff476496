"""The options that several commands share."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from arena.cli.show import hints
from arena.durak import Rules
from arena.text import typed_path
from arena.units import parse_duration, parse_size

T = TypeVar("T")


def _parser(read: Callable[[str], T]) -> Callable[[str], T]:
    """Makes the reader's complaint a usage error."""

    def parse(text: str) -> T:
        try:
            return read(text)
        except ValueError as error:
            raise typer.BadParameter(str(error)) from None

    return parse


def _interpreter(text: str) -> str:
    """The interpreter itself, its name on the PATH, or its environment's folder."""
    path = typed_path(text)
    for candidate in (path / "bin" / "python", path / "Scripts" / "python.exe", path):
        if found := shutil.which(str(candidate)):
            return str(Path(found).absolute())  # not resolved: a link is what makes an environment
    raise typer.BadParameter(f"There is no Python at {text}.")


def _require_sandbox(required: bool) -> bool:
    if required:
        os.environ["ARENA_SANDBOX"] = "required"
    return required


duration = _parser(parse_duration)


def _folder(text: str) -> Path:
    if not text.strip():  # an unset shell variable, which Path would read as the current folder
        raise typer.BadParameter("It is empty. Name a folder.")
    return Path(text)


def _use_home(path: Path | None) -> Path | None:
    """`--home` may come before the command or after it."""
    if path is not None:
        os.environ["ARENA_HOME"] = str(path)
        hints.named_home[:] = [path]
    return path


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
Bot = Annotated[str, typer.Argument(help="A name, name@version or a path; then :key=value.")]
Bots = Annotated[
    list[str] | None,
    typer.Argument(help="Names, name@version or paths; then :key=value. Default: all submitted."),
]
Series = Annotated[
    int | None, typer.Option(min=1, help="For each pairing, mirrors included. Default: 20.")
]
Budget = Annotated[
    float | None, typer.Option(parser=duration, metavar="TIME", help="Stop, fairly, within this.")
]
Seed = Annotated[
    str | None, typer.Option(help="Any text; it fixes the deals. Default: secret and random.")
]
Workers = Annotated[
    int | None, typer.Option(min=1, help="Jobs at once. Default: one a core, as memory allows.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="URL", help="Play on the cluster of this Dask scheduler.")
]
Tls = Annotated[
    str | None, typer.Option(metavar="PEM", help="The cluster's key and certificates, in one file.")
]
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
Memory = Annotated[
    int | None,
    typer.Option(parser=_parser(parse_size), metavar="SIZE", help="For each bot. Default: 1GB."),
]
Python = Annotated[
    str | None,
    typer.Option(
        parser=_interpreter, metavar="PATH", help="Run bots given by path in this environment."
    ),
]
RequireSandbox = Annotated[
    bool,
    typer.Option(
        "--require-sandbox", callback=_require_sandbox, help="Refuse to run bots unconfined."
    ),
]
RulesOption = Annotated[
    Rules | None,
    typer.Option(
        "--rules",
        parser=_parser(Rules.parse),
        metavar="RULES",
        help="A rule set, and any changes to it: basic,max_attacks=6.",
    ),
]
Players = Annotated[int | None, typer.Option(min=2, max=5, help="Seats at a table. Default: 2.")]
Teams = Annotated[bool, typer.Option("--teams", help="Two against two.")]
RoundName = Annotated[
    str, typer.Argument(metavar="ROUND", help="An id such as match-1:1:1, or a file of records.")
]
Line = Annotated[int, typer.Option(min=1, help="In a file, the record's line.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Local = Annotated[bool, typer.Option("--local", help="Use this home, even when logged in.")]
AsContest = Annotated[
    bool, typer.Option("--contest", help="Play here, by the rules and limits of your contest.")
]
TournamentName = Annotated[str, typer.Argument(metavar="T", help="A tournament's or match's name.")]
