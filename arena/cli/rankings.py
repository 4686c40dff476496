"""The command that ranks bots."""

from __future__ import annotations

from dataclasses import asdict, fields
from typing import Annotated

import typer

from arena.cli.lazy import contest
from arena.cli.options import HomeOption, Json, RulesOption, command
from arena.cli.standings import show_standings
from arena.cli.terminal import note, say_csv, say_json
from arena.durak import Rules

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
    if tournament is not None and rules:
        raise typer.BadParameter("Choose one of --tournament and --rules.")
    state = contest.Home(home)
    standings = contest.rankings(state, tournament, rules=rules)
    if as_json:
        say_json([asdict(standing) for standing in standings])
    elif as_csv:
        say_csv([field.name for field in fields(contest.Standing)], map(asdict, standings))
    elif standings:
        show_standings(standings)
    if tournament is None:
        _mention_other_rules(state, rules)


def _mention_other_rules(home: contest.Home, asked: Rules | None) -> None:
    played = [each.rules for each in contest.tournaments(home) if each.is_rated]
    if not played:
        note(f"Nothing is rated yet. Play with: {command('tournament', 'run')}")
        return
    shown = asked or played[-1]
    if others := sorted({str(rules) for rules in played if rules != shown}):
        opening = "This ranks" if shown in played else "Nothing is rated for"
        note(f"{opening} the rules {shown}. Choose others with --rules: {' or '.join(others)}")
