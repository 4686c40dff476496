"""Declares `duel`, `ladder` and `rankings`, which find out which bots are the stronger."""

from __future__ import annotations

import csv
import sys
from collections.abc import Sequence
from dataclasses import asdict, fields, replace
from typing import Annotated, Literal

import typer

from arena import contest
from arena.cli.options import CLUSTER, GAME, LIMITS, Bot, Bots, Commands, Json, Options
from arena.cli.show.hints import command
from arena.cli.show.progress import showing_progress
from arena.cli.show.standings import (
    MOST_LISTED,
    show_benched,
    show_conclusion,
    show_details,
    show_standings,
    warn_of_faults,
)
from arena.cli.show.terminal import note, say_json
from arena.durak import Reason, Rules
from arena.user_files.spreadsheet import as_text

app = Commands()


@app.add("seed", *CLUSTER, *LIMITS, "rules", "as_contest", "python", "require_sandbox")
def duel(
    options: Options,
    a: Bot,
    b: Bot,
    margin: Annotated[
        float, typer.Option(help="The least lead worth finding: 0.03 means 53% of rounds.")
    ] = 0.03,
    alpha: Annotated[float, typer.Option(help="The risk of telling equal bots apart.")] = 0.05,
    beta: Annotated[float, typer.Option(help="The risk of missing a lead of the margin.")] = 0.05,
    series: Annotated[int, typer.Option(min=1, help="The cap.")] = 4000,
    as_json: Json = False,
) -> None:
    """Find out whether A is stronger than B, playing only until the answer is known."""
    settings = replace(options, series=series).settings()
    try:
        test = contest.Sprt(margin=margin, alpha=alpha, beta=beta)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    with showing_progress(options.home, options.run(), settings) as run:
        result = contest.duel(options.home, a, b, test=test, settings=settings, run=run)
    report = contest.report(options.home, result.name)
    if as_json:
        say_json(asdict(result))
    else:
        show_conclusion(options.home, result.name)
        show_benched(report.standings)
    warn_of_faults(report)


@app.add("budget", *CLUSTER, *LIMITS, "rules", "require_sandbox")
def ladder(
    options: Options,
    bots: Bots = None,
    top: Annotated[int | None, typer.Option(min=1, help="Settle only so many places.")] = None,
    max_series: Annotated[int | None, typer.Option(min=2, help="Rest after so many.")] = None,
) -> None:
    """Play where it most reduces doubt about the overall ranking, until that is settled."""
    settings = options.settings()
    with showing_progress(options.home, options.run(), is_ladder=True) as run:
        result = contest.ladder(
            options.home, bots or (), top=top, max_series=max_series, settings=settings, run=run
        )
    if standings := contest.rankings(options.home, rules=settings.rules):
        show_standings(standings, command("rankings", "--rules", str(settings.rules), "--all"))
    why = "there is nothing left to learn" if result.is_settled else "its budget is spent"
    note(f"\nThe ladder played {result.series:,} series, and rests: {why}.")


@app.add(*GAME, "local")
def rankings(
    options: Options,
    tournament: Annotated[
        str | None, typer.Option(metavar="T", help="Default: all tournaments of one rule set.")
    ] = None,
    method: Annotated[
        Literal["fit", "classic"] | None,
        typer.Option(help="Fit all results at once (the default), or update round by round."),
    ] = None,
    details: Annotated[
        bool,
        typer.Option("--details", help="Add answer times, faults by reason and the versions."),
    ] = False,
    everyone: Annotated[
        bool, typer.Option("--all", help=f"List every bot, not just the first {MOST_LISTED}.")
    ] = False,
    as_json: Json = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
) -> None:
    """Rank the bots by TrueSkill, under the latest tournament's rules unless told otherwise."""
    if as_json and as_csv:
        raise typer.BadParameter("Choose one of --json and --csv.")
    for flag in GAME:
        if tournament is not None and getattr(options, flag):
            raise typer.BadParameter(f"Choose one of --tournament and --{flag}.")
    if server := options.server(method=method, players=options.players, teams=options.teams):
        standings = server.rankings(tournament)
    else:
        rules = _rules_asked_for(options)
        standings = contest.rankings(options.home, tournament, rules=rules, method=method)
    # Times differ from run to run, and the same seed must otherwise give the same output.
    keys = [it.name for it in fields(contest.Standing) if details or it.compare]
    if as_json:
        say_json([{key: getattr(each, key) for key in keys} for each in standings])
    elif as_csv:
        _say_as_csv(standings, keys)
    elif standings:
        show_standings(standings, None if everyone else "add --all, --csv or --json")
        if details:
            show_details(standings if everyone else standings[:MOST_LISTED])
    if server and not standings:
        note("Nothing is rated yet.")
    elif tournament is None and not server:
        _mention_other_rules(options.home, rules)


def _rules_asked_for(options: Options) -> Rules | None:
    """Return the rules to rank. A table's size alone means the latest rules played at that size."""
    if not (options.players or options.teams):
        return options.rules
    try:
        seated = (options.rules or Rules()).seating(options.players, options.teams)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    if options.rules:
        return seated
    played = (each.rules for each in reversed(contest.tournaments(options.home)) if each.is_rated)
    return next(
        (it for it in played if (it.players, it.teams) == (seated.players, seated.teams)), seated
    )


def _say_as_csv(standings: Sequence[contest.Standing], keys: Sequence[str]) -> None:
    plain = [key for key in keys if key != "faults_by_reason"]
    columns = [*plain, *(f"faults_{reason}" for reason in Reason)]
    writer = csv.DictWriter(sys.stdout, columns, lineterminator="\n")
    writer.writeheader()
    for standing in standings:
        cells = {key: getattr(standing, key) for key in plain}
        cells |= {f"faults_{reason}": count for reason, count in standing.faults_by_reason.items()}
        writer.writerow(
            {key: as_text(cell) if isinstance(cell, str) else cell for key, cell in cells.items()}
        )


def _mention_other_rules(home: contest.Home, asked: Rules | None) -> None:
    played = [each.rules for each in contest.tournaments(home) if each.is_rated]
    if not played:
        note(f"Nothing is rated yet. Play with: {command('tournament', 'run')}")
        return
    shown = asked or played[-1]
    if others := sorted({str(rules) for rules in played if rules != shown}):
        opening = "This ranks" if shown in played else "Nothing is rated for"
        note(f"{opening} the rules {shown}. Choose others with --rules: {' or '.join(others)}")
