"""Declares once each option that several commands share, and hands them over as one value."""

import inspect
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Concatenate, TypeVar

import typer
from typer.core import TyperCommand, TyperGroup

from arena import contest
from arena.cli.remote import login
from arena.cli.remote.connecting import connect
from arena.cli.show.hints import typed_home
from arena.cli.show.terminal import note
from arena.durak import Rules
from arena.errors import ArenaError
from arena.text import typed_path
from arena.units import parse_duration, parse_size, parse_time_bank

if TYPE_CHECKING:
    from arena.cli.remote.server import Server

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

CLUSTER = ("workers", "scheduler", "tls")
GAME = ("rules", "players", "teams")
LIMITS = ("tables", "move_time", "time_bank", "startup_time", "memory")


def _parser(read: Callable[[str], T]) -> Callable[[str], T]:
    """Return a parser that raises the reader's ValueError as a usage error, with its words."""

    def parse(text: str) -> T:
        try:
            return read(text)
        except ValueError as error:
            raise typer.BadParameter(str(error)) from None

    return parse


def _interpreter(text: str) -> str:
    """Return the Python that `text` names by its path, its name or its environment's folder."""
    path = typed_path(text)
    for candidate in (path / "bin" / "python", path / "Scripts" / "python.exe", path):
        if found := shutil.which(str(candidate)):
            return str(Path(found).absolute())  # not resolved: a link is what makes an environment
    raise typer.BadParameter(f"There is no Python at {text}.")


def _folder(text: str) -> Path:
    if not text.strip():  # an unset shell variable, which Path would read as the current folder
        raise typer.BadParameter("It is empty. Name a folder.")
    return Path(text)


duration = _parser(parse_duration)


def _time(text: str) -> Any:
    return typer.Option(parser=duration, metavar="TIME", help=text)


HomeFolder = Annotated[
    Path | None,
    typer.Option(
        "--home",
        parser=_folder,
        metavar="FOLDER",
        help="The folder for all state. Default: ARENA_HOME, or ~/.durak-arena.",
    ),
]
Bot = Annotated[str, typer.Argument(help="A name, name@version or a path; then :key=value.")]
Bots = Annotated[
    list[str] | None,
    typer.Argument(help="Names, name@version or paths; then :key=value. Default: all submitted."),
]
Tls = Annotated[
    str | None, typer.Option(metavar="PEM", help="The cluster's key and certificates, in one file.")
]
Encoding = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The file's encoding, such as cp1252. Default: a guess."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
TournamentName = Annotated[str, typer.Argument(metavar="T", help="A tournament's or match's name.")]


@dataclass(frozen=True, kw_only=True)
class Options:
    """An Options holds the shared options of one command. Each field declares its own flag."""

    series: Annotated[
        int | None, typer.Option(min=1, help="For each pairing, mirrors included. Default: 20.")
    ] = None
    seed: Annotated[
        str | None, typer.Option(help="Any text; it fixes the deals. Default: secret and random.")
    ] = None
    budget: Annotated[float | None, _time("Stop, fairly, within this.")] = None
    method: Annotated[str | None, typer.Option(help="The rating: fit (default) or classic.")] = None
    workers: Annotated[
        int | None, typer.Option(min=1, help="Jobs at once. Default: one a core, as memory allows.")
    ] = None
    scheduler: Annotated[
        str | None, typer.Option(metavar="URL", help="Play on the cluster of this Dask scheduler.")
    ] = None
    tls: Tls = None
    tables: Annotated[
        int | None, typer.Option(min=1, help="The most series a bot plays at once; 1 is strict.")
    ] = None
    move_time: Annotated[float | None, _time("The limit for a move. Default: 500ms.")] = None
    time_bank: Annotated[
        Any,
        typer.Option(
            parser=_parser(parse_time_bank),
            metavar="TIME",
            help="For each round, beyond the move limit, and what a move adds: 10s+50ms.",
        ),
    ] = None
    startup_time: Annotated[float | None, _time("The limit for start-up. Default: 10s.")] = None
    memory: Annotated[
        int | None,
        typer.Option(
            parser=_parser(parse_size), metavar="SIZE", help="For each bot. Default: 1GB."
        ),
    ] = None
    rules: Annotated[
        Rules | None,
        typer.Option(
            "--rules",
            parser=_parser(Rules.parse),
            metavar="RULES",
            help="A rule set, and any changes to it: basic,max_attacks=6.",
        ),
    ] = None
    players: Annotated[
        int | None, typer.Option(min=2, max=5, help="Seats at a table. Default: 2.")
    ] = None
    teams: Annotated[bool, typer.Option("--teams", help="Two against two.")] = False
    as_contest: Annotated[
        bool, typer.Option("--contest", help="Play here, by the rules and limits of your contest.")
    ] = False
    python: Annotated[
        str | None,
        typer.Option(
            parser=_interpreter, metavar="PATH", help="Run bots given by path in this environment."
        ),
    ] = None
    require_sandbox: Annotated[
        bool, typer.Option("--require-sandbox", help="Refuse to run bots unconfined.")
    ] = False
    local: Annotated[bool, typer.Option("--local", help="Use this home, even when logged in.")] = (
        False
    )
    home_folder: HomeFolder = None

    @cached_property
    def home(self) -> "contest.Home":
        """Return the home to work in, which insists on the sandbox if the user did."""
        from arena.contest.values import Home, SandboxedHome

        return (SandboxedHome if self.require_sandbox else Home)(self.home_folder)

    def run(self) -> "contest.Run":
        """Return where to play, and with how many workers."""
        return contest.Run(workers=self.workers, scheduler=self.scheduler, tls=self.tls)

    def settings(self, base: "contest.Settings | None" = None) -> "contest.Settings":
        """Return `base`, or the home's or the contest's settings, as these options change them.

        Raise a usage error if the result is not valid.
        """
        if self.as_contest:
            server = connect(login.required(self.home))
            note(f"Using the rules and limits of {server.login.url}.", "dim")
            base = server.settings()
        base = base or contest.default_settings(self.home)
        try:
            rules = self.rules or base.rules
            if rules.players == 2:  # a --rules that says nothing of the table leaves it as it is
                rules = rules.seating(base.rules.players, base.rules.teams)
            return replace(
                base,
                limits=replace(base.limits, **self._given(*LIMITS) | (self.time_bank or {})),
                rules=rules.seating(self.players, self.teams),
                **self._given("series", "seed", "budget", "method", "python"),
            )
        except (ArenaError, ValueError) as error:
            raise typer.BadParameter(str(error)) from None

    def server(self, **home_only: object) -> "Server | None":
        """Return the server that the home is logged in to, or None if the command is for the home.

        Raise a usage error for an option that no server takes. `home_only` adds the command's own.
        """
        if self.local or self.as_contest or (current := login.saved(self.home)) is None:
            return None
        for name, value in (home_only | self._given("python", "rules", *LIMITS)).items():
            if value:
                flag = f"--{name.replace('_', '-')}"
                raise typer.BadParameter(f"{flag} needs --local, since you are logged in.")
        note(f"Using {current.url}. For this home instead, add --local.", "dim")
        return connect(current)

    def _given(self, *names: str) -> dict[str, Any]:
        return {name: value for name in names if (value := getattr(self, name)) is not None}


_SHARED = inspect.signature(Options).parameters
_CONTEXT = inspect.Parameter("context", inspect.Parameter.POSITIONAL_ONLY, annotation=typer.Context)


def _with_bare_flags(parameters: list[Any]) -> list[Any]:
    """Keep Typer's help from showing `<bool>` after a flag, which takes no value."""
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_flags(super().get_params(ctx))


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_flags(super().get_params(ctx))


class Commands(typer.Typer):
    """A Commands is a group of commands whose first parameter is an `Options`."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(cls=_Group, **settings)

    def command(self, name: str | None = None, **settings: Any) -> Callable[[F], F]:
        return super().command(name, cls=_Command, **settings)

    def add(
        self, *shared: str, name: str | None = None
    ) -> "Callable[[Callable[Concatenate[Options, ...], None]], None]":
        """Return a decorator that adds a command, with `--home` and these fields of `Options`.

        Typer has no groups of options, so it is shown a signature that spells the fields out.
        """
        fields = (*shared, "home_folder")

        def register(function: "Callable[Concatenate[Options, ...], None]") -> None:
            @wraps(function)
            def command(context: typer.Context, **arguments: Any) -> None:
                arguments["home_folder"] = arguments["home_folder"] or context.obj
                options = Options(**{field: arguments.pop(field) for field in fields})
                typed_home.set(options.home_folder)
                function(options, **arguments)

            _, *own = inspect.signature(function).parameters.values()
            signature = inspect.Signature([_CONTEXT, *own, *(_SHARED[field] for field in fields)])
            command.__signature__ = signature  # type: ignore[attr-defined]
            self.command(name)(command)

        return register
