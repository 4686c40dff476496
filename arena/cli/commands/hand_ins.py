"""Declares `contest hand-ins`, `assign` and `copies`, which look after a class's hand-ins."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.commands.hosting import Yes
from arena.cli.options import Commands, Options
from arena.cli.show.asking import confirmed
from arena.cli.show.hand_ins import remarks, warn_of_open
from arena.cli.show.progress import waiting
from arena.cli.show.terminal import note, say, table
from arena.text import printable

app = Commands()


@app.add(name="hand-ins")
def hand_ins(
    options: Options,
    only_open: Annotated[bool, typer.Option("--open", help="Only those to settle.")] = False,
) -> None:
    """List what `submit --all` has read: whose it is, when it came and what became of it."""
    from arena.hosting.access import CONSOLE
    from arena.hosting.organiser import settling
    from arena.hosting.terms import terms

    found, local = settling.hand_ins(options.home, CONSOLE), terms(options.home).local
    listing = table(["From", "Name", "Download", "Came", "Result", "Belongs to", "Remarks"])
    for owned in found:
        it = owned.hand_in
        if only_open and not owned.needs_settling:
            continue
        cells = (
            *(it.sender, it.author, Path(it.download).name, local(it.sent_at or it.received_at)),
            f"{it.bot}@{it.version}" if it.version else f"refused as {it.bot}",
            f"{', '.join(owned.logins)} (by {it.match.by})" if owned.logins else it.match.by,
            "; ".join(filter(None, [it.summary, *remarks(owned)])),
        )
        listing.add_row(*map(printable, cells))
    if listing.rows:
        say(listing)
    else:
        note("No hand-in is left to settle." if found else "There are no hand-ins yet.")
    warn_of_open(found)


@app.add()
def assign(
    options: Options,
    sender: Annotated[str | None, typer.Argument(help="As in canvas:1234, or a file.")] = None,
    login: Annotated[str | None, typer.Argument(help="A login in the class list.")] = None,
    nobody: Annotated[bool, typer.Option("--nobody", help="Set it aside instead.")] = False,
    by_name: Annotated[
        bool, typer.Option("--by-name", help="Accept the matches by a name alone.")
    ] = False,
    yes: Yes = False,
) -> None:
    """Say whose a sender's hand-ins are, now and in later downloads."""
    from arena.hosting.access import CONSOLE
    from arena.hosting.organiser import settling

    if by_name and not (sender or nobody):
        confirmed(partial(settling.assign_by_name, options.home, CONSOLE), yes)
    elif sender and not by_name and nobody == (login is None):
        confirmed(partial(settling.assign, options.home, CONSOLE, sender, login), yes)
    else:
        raise typer.BadParameter("Give a sender and a login, a sender and --nobody, or --by-name.")


@app.add()
def copies(
    options: Options,
    starter: Annotated[
        list[Path] | None, typer.Option(help="Code that you gave out, a file or a folder.")
    ] = None,
    least: Annotated[int, typer.Option(min=1, max=100, help="The share to list, in %.")] = 50,
) -> None:
    """List the pairs of bots whose sources are alike, apart from the starters' code."""
    from arena.contest.submission.copies import near_copies

    with waiting("Comparing the sources"):
        found = near_copies(options.home, starter or [], least / 100)
    listing = table(["Bot", "Other bot"], ["Shared"])
    for it in found:
        listing.add_row(it.first, it.second, f"{it.share:.0%}")
    say(listing if found else f"No two bots share {least}% of their own code.")
    note("This is a lead and no proof. Read both sources: honest solutions can be alike too.")
