"""Declares `login`, `logout`, `final` and `spar`, which only a contest's server answers."""

from __future__ import annotations

import getpass
import sys
from pathlib import Path
from typing import Annotated

import typer

from arena import contest
from arena.cli.options import Bot, Commands, Options
from arena.cli.remote.connecting import connect
from arena.cli.remote.login import forget, required, save, saved
from arena.cli.show.standings import record
from arena.cli.show.terminal import note, say
from arena.errors import ArenaError
from arena.text import counted

app = Commands()


@app.add()
def login(
    options: Options,
    url: Annotated[str, typer.Argument(help="The contest's site.")],
    ca: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A private certificate authority, in PEM."),
    ] = None,
) -> None:
    """Sign in to a contest. Then submit, check, bots, rankings, logs and export go there."""
    from arena.cli.remote.discovery import discover

    found = discover(url, ca)
    terms = connect(found).terms()  # before the password, so that none is typed in vain
    save(options.home, connect(found).sign_in(*_credentials()))
    say(f"Logged in to {terms.title} at {found.url}.")


def _credentials() -> tuple[str, str]:
    """Return the login and password, from a terminal or from two lines of standard input."""
    try:
        if sys.stdin.isatty():
            print("Login: ", end="", file=sys.stderr, flush=True)
            name, password = input(), getpass.getpass()
        else:
            name, password = input(), input()
        password.encode()
    except (EOFError, UnicodeError):
        raise ArenaError("Give your login and then your password, as two lines of text.") from None
    return name.lstrip("\ufeff").strip(), password.removesuffix("\r")


@app.add()
def logout(options: Options) -> None:
    """End this home's login, here and on the server."""
    if (current := saved(options.home)) is None:
        say("You are not logged in.")
        return
    forget(options.home)
    try:
        connect(current).sign_out()
    except ArenaError as error:
        note(f"The token is gone from this home, but the server did not end it. {error}", "yellow")
    say(f"Logged out of {current.url}.")


@app.add()
def final(
    options: Options,
    version: Annotated[
        int | None, typer.Argument(min=1, max=10**9, help="Default: show the choice.")
    ] = None,
    current: Annotated[
        bool, typer.Option("--current", help="Whichever is current when the final begins.")
    ] = False,
) -> None:
    """Show or choose which version of your entry plays the contest's final."""
    if version and current:
        raise typer.BadParameter("Choose one of VERSION and --current.")
    server = connect(required(options.home))
    entry = server.choose_final(version) if version or current else server.entry()
    if entry.status_reason:
        say(f"{entry.alias}: {entry.status_reason}")
    say(entry.about_final)
    if entry.closed_because:
        say(entry.closed_because)
    elif entry.deadline.text:
        say(f"Your deadline is {entry.deadline.text}.")


@app.add()
def spar(
    options: Options,
    bot: Bot,
    opponents: Annotated[
        list[str],
        typer.Argument(metavar="OPPONENT", help="A hosted bot; or one for each other seat."),
    ],
    series: Annotated[int, typer.Option(min=1, help="Each on fresh decks; up to 100.")] = 1,
) -> None:
    """Play a bot of yours here, in the foreground and with no clock, against the contest's."""
    from arena.cli.remote.sparring import Sparring
    from arena.contest.play.local_bots import local_bot

    server = connect(required(options.home))
    sparring = Sparring(server, opponents, series)
    note(f"Sparring on {server.login.url}, unrated. {bot} runs here, unconfined.", "dim")
    if (local := local_bot(options.home, bot)) is None:
        sparring.play_here(*contest.python_file(options.home, bot))
    elif local.reads_lines:
        sparring.play_by_lines(local)
    else:
        sparring.play_by_command(local)
    if (played := sparring.series.total()) < series:
        raise ArenaError(f"{bot} ended after {played} of {counted(series, 'series')}.")
    won_series, won_rounds = (
        record(tally["won"], tally["drawn"], tally["lost"])
        for tally in (sparring.series, sparring.rounds)
    )
    say(
        f"{bot} against {', '.join(opponents)}: series {won_series}, rounds {won_rounds},"
        f" {counted(sparring.faults, 'fault')}."
    )
