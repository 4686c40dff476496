"""Puts the commands together, and turns errors into messages and exit codes."""

import errno
import io
import os
import sys
from typing import Annotated

import typer

from arena.cli import bots, match, rankings, records, tournament
from arena.cli.options import HomeOption
from arena.cli.terminal import complain
from arena.errors import ArenaError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.add_typer(match.app)
app.add_typer(bots.app)
app.add_typer(rankings.app)
app.add_typer(records.app)
app.add_typer(tournament.app, name="tournament")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"durak-arena {version('durak-arena')}")
        raise typer.Exit


@app.callback()
def arena(
    home: HomeOption = None,
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the release.")
    ] = False,
) -> None:
    """A tournament platform for bots that play Durak. Start with: arena demo"""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            app(prog_name="arena")
        finally:
            sys.stdout.flush()
    except ArenaError as error:
        complain(str(error))
        sys.exit(1)
    except OSError as error:
        # Whatever could not be written must not be tried again as Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno != errno.EPIPE:
            complain(_explain(error))
        sys.exit(1)


def _explain(error: OSError) -> str:
    cause = f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}."
    if error.errno in (errno.ENOSPC, errno.EFBIG):
        return f"{cause} Free some disk space and try again: what was stored is safe."
    return cause
