"""The commands about submitted bots."""

from dataclasses import asdict
from typing import Annotated

import typer

from arena.cli.lazy import contest
from arena.cli.options import HomeOption, Json, command
from arena.cli.terminal import note, say, say_json, table

app = typer.Typer()


@app.command()
def submit(
    path: Annotated[str, typer.Argument(help="A Python file, a folder or an archive.")],
    name: Annotated[str | None, typer.Option(help="Default: the file's or folder's name.")] = None,
    home: HomeOption = None,
) -> None:
    """Store a bot, or a new version of one."""
    submission = contest.submit(contest.Home(home), path, name)
    version = f"{submission.name}@{submission.version}"
    if submission.is_new:
        say(f"Submitted {version}.")
    else:
        say(f"These files are already {version}, which is the version that plays.")


@app.command()
def bots(as_json: Json = False, home: HomeOption = None) -> None:
    """List the submitted bots."""
    found = contest.bots(contest.Home(home))
    if as_json:
        say_json([asdict(bot) for bot in found])
    elif not found:
        note(f"No bots yet. Add one with: {command('submit', 'bot.py')}")
    else:
        listing = table(["Bot", "Version", "Submitted", "Hash"])
        for bot in found:
            when = f"{bot.submitted_at.astimezone():%Y-%m-%d %H:%M}"
            listing.add_row(bot.name, str(bot.version), when, bot.digest[:12])
        say(listing)
