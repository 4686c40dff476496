"""The command that ranks bots."""

from dataclasses import asdict, fields
from typing import Annotated

import typer

from arena.cli.lazy import contest
from arena.cli.options import HomeOption, Json, RulesOption, command
from arena.cli.standings import show_standings
from arena.cli.terminal import note, say_csv, say_json

app = typer.Typer()


@app.command()
def rankings(
    tournament: Annotated[
        str | None, typer.Option(metavar="T", help="Default: all tournaments of one rule set.")
    ] = None,
    rules: RulesOption = None,
    as_json: Json = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    home: HomeOption = None,
) -> None:
    """Rank the bots by TrueSkill, under the latest tournament's rules unless told otherwise."""
    if as_json and as_csv:
        raise typer.BadParameter("Choose one of --json and --csv.")
    standings = contest.rankings(contest.Home(home), tournament, rules=rules)
    if as_json:
        say_json([asdict(standing) for standing in standings])
    elif as_csv:
        say_csv([field.name for field in fields(contest.Standing)], map(asdict, standings))
    elif standings:
        show_standings(standings)
    else:
        note(f"Nothing is rated yet. Play with: {command('tournament', 'run')}")
