"""Declares `demo` and `match`, the quickest ways to see bots play."""

from __future__ import annotations

from dataclasses import replace
from typing import Annotated

import typer

from arena import contest
from arena.cli.options import GAME, LIMITS, Bot, Commands, Json, Options
from arena.cli.show.hints import command
from arena.cli.show.progress import showing_progress
from arena.cli.show.replay import show_round
from arena.cli.show.report_json import say_report_as_json
from arena.cli.show.standings import record, show_benched, show_heading, show_report, warn_of_faults
from arena.cli.show.terminal import say, table

app = Commands()

_WHAT_NEXT = """
Try next: save these two lines as bot.py,

    def play(view):
        return view.legal_moves[0]

then run

    arena match bot.py lowest               play it against a sample
    arena submit bot.py --name mine         keep this version
    arena tournament run mine lowest counter
    arena rankings"""


@app.add("workers")
def demo(options: Options) -> None:
    """Submit the sample bots and play a round robin, leaving your own bots and rankings alone."""
    with showing_progress(None, options.run()) as run:
        report = contest.demo(run)
    show_report(report, cross_table=True)
    say(_WHAT_NEXT)


@app.add("seed", "workers", *LIMITS, *GAME, "as_contest", "python", "require_sandbox")
def match(
    options: Options,
    a: Bot,
    b: Bot,
    others: Annotated[list[str] | None, typer.Argument(help="For a larger table.")] = None,
    series: Annotated[
        int | None, typer.Option(min=1, help="Mirrors included. Default: the fewest that are fair.")
    ] = None,
    prints: Annotated[
        bool, typer.Option("--prints", help="Show every round, with the bots' prints by each move.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Play bots against each other at one table, unrated."""
    if prints and as_json:
        raise typer.BadParameter("Choose one of --prints and --json.")
    if others and options.players is None:
        options = replace(options, players=2 + len(others))
    settings = options.settings()
    settings = replace(settings, series=series or settings.series_unit)
    how = replace(options.run(), keep_prints=prints)
    with showing_progress(options.home, how, settings) as run:
        report = contest.match(options.home, a, b, *others or (), settings=settings, run=run)
    if prints:
        for stored in contest.export(options.home, report.tournament.name):
            noted = contest.find_round(options.home, stored.id)
            show_round(noted, contest.fault_details(options.home, stored))
            say()
    (say_report_as_json if as_json else _show_match)(report)
    warn_of_faults(report)


def _show_match(report: contest.Report) -> None:
    show_heading(report.tournament)
    say()
    has_share = report.tournament.rules.has_two_sides
    listing = table(["Bot"], ["Series", "Rounds", *(["Won"] if has_share else []), "Faults"])
    for each in (report.standings[at] for at in report.entry_order):
        rounds = each.rounds_won + each.rounds_drawn + each.rounds_lost
        share = f"{each.rounds_won / rounds:.0%}" if rounds else "-"
        listing.add_row(
            each.label,
            record(each.series_won, each.series_drawn, each.series_lost),
            record(each.rounds_won, each.rounds_drawn, each.rounds_lost),
            *([share] if has_share else []),
            str(each.faults),
        )
    say(listing)
    if not has_share:
        say("A round counts as won for the first out, and as lost for the last.")
    show_benched(report.standings)
    for at in report.entry_order:
        if lost := report.first_losses[at]:
            loser = report.standings[at].label
            say(f"\nReplay a round that {loser} lost: {command('replay', lost)}")
            break
