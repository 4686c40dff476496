"""Puts the commands together, and turns errors into messages and exit codes."""

import errno
import gc
import io
import logging
import os
import signal
import sys
import warnings
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.commands import (
    analyse,
    authoring,
    bots,
    cluster,
    hand_ins,
    hosting,
    match,
    milestones,
    play,
    rankings,
    records,
    remote,
    tournament,
    tune,
)
from arena.cli.options import Commands, HomeFolder
from arena.cli.show.terminal import LogHandler, note
from arena.errors import ArenaError

app = Commands(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
hosting.contest_app.add_typer(hand_ins.app)
hosting.contest_app.add_typer(milestones.app)
for group in (
    match,
    bots,
    authoring,
    rankings,
    analyse,
    tune,
    records,
    play,
    remote,
    hosting,
    cluster,
):
    app.add_typer(group.app)
app.add_typer(tournament.app, name="tournament")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"durak-arena {version('durak-arena')}")
        raise typer.Exit


@app.callback()
def arena(
    context: typer.Context,
    home: HomeFolder = None,
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the release.")
    ] = False,
) -> None:
    """A tournament platform for bots that play Durak. Start with: arena demo"""  # noqa: D400, D401
    context.obj = home  # --home may come before the command or after it


def main() -> None:
    """Run the command in `sys.argv`, and exit with 0, 1 for a refusal or 2 for wrong usage."""
    gc.set_threshold(200_000)  # collecting as often as usual takes a fifth of a short command
    _prepare_streams()
    # gRPC and Dask would log what our own messages say better, and gRPC meddle when a bot starts.
    os.environ.setdefault("DASK_LOGGING__DISTRIBUTED", "critical")
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    # Its own resolver misses names that the system finds, as through mDNS or a VPN.
    os.environ.setdefault("GRPC_DNS_RESOLVER", "native")
    log = logging.getLogger("arena")
    log.handlers = [LogHandler()]
    log.setLevel(logging.INFO)
    warnings.showwarning = lambda message, *_, **__: _warn_once(str(message))
    # SIGTERM unwinds every command as Ctrl-C does.
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        try:
            app(prog_name="arena")
        finally:
            signal.signal(signal.SIGTERM, before)
            gc.freeze()  # or Python searches all that is loaded once more as it exits
            sys.stdout.flush()
    except (ArenaError, OSError) as error:
        _drop_unwritable_output()
        if not isinstance(error, BrokenPipeError):
            cause = _explain(error) if isinstance(error, OSError) else str(error)
            note("\n".join([f"Error: {cause}", *getattr(error, "__notes__", [])]), "red")
        sys.exit(1)


@cache
def _warn_once(text: str) -> None:
    note(f"Warning: {text}", "yellow")


def _prepare_streams() -> None:
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by whoever started us
            setattr(sys, name, Path(os.devnull).open("r+"))  # noqa: SIM115 - open until exit
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _drop_unwritable_output() -> None:
    """Discard what cannot be written, or Python tries again at exit and prints a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _explain(error: OSError) -> str:
    cause = f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}."
    if error.errno in (errno.ENOSPC, errno.EFBIG):
        return f"{cause} Free some disk space and try again: what was stored is safe."
    return cause
