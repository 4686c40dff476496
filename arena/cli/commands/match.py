"""The quickest ways to see bots play: the demo, and a match."""

from __future__ import annotations

from dataclasses import replace
from typing import Annotated

import typer

from arena.cli import options
from arena.cli.lazy import contest
from arena.cli.options import HomeOption
from arena.cli.settings import cautions, settings_from
from arena.cli.show.hints import command
from arena.cli.show.progress import showing_progress
from arena.cli.show.replay import show_round
from arena.cli.show.standings import record, show_benched, show_heading, show_report, warn_of_faults
from arena.cli.show.terminal import say, table

app = typer.Typer()

_WHAT_NEXT = """
Try next: save these two lines as bot.py,

    def play(view):
        return view.legal_moves[0]

then run

    arena match bot.py lowest               play it against a sample
    arena submit bot.py --name mine         keep this version
    arena tournament run mine lowest counter
    arena rankings"""


@app.command()
def demo(workers: options.Workers = None, home: HomeOption = None) -> None:
    """Submit the sample bots and play a round robin, leaving your own bots and rankings alone."""
    with showing_progress(contest.Run(workers=workers), resumable=False) as run:
        report = contest.demo(run)
    show_report(report, cross_table=True)
    say(_WHAT_NEXT)


@app.command()
def match(
    a: options.Bot,
    b: options.Bot,
    others: Annotated[list[str] | None, typer.Argument(help="For a larger table.")] = None,
    series: Annotated[
        int | None, typer.Option(min=1, help="Mirrors included. Default: the fewest that are fair.")
    ] = None,
    seed: options.Seed = None,
    prints: Annotated[
        bool, typer.Option("--prints", help="Show every round, with the bots' prints by each move.")
    ] = False,
    workers: options.Workers = None,
    tables: options.Tables = None,
    move_time: options.MoveTime = None,
    startup_time: options.StartupTime = None,
    memory: options.Memory = None,
    rules: options.RulesOption = None,
    players: options.Players = None,
    teams: options.Teams = False,
    as_contest: options.AsContest = False,
    python: options.Python = None,
    require_sandbox: options.RequireSandbox = False,
    home: HomeOption = None,
) -> None:
    """Play bots against each other at one table, unrated."""
    if others and players is None:
        players = 2 + len(others)
    settings = settings_from(**locals())
    settings = replace(settings, series=series or settings.series_unit)
    state = contest.Home(home)
    where = contest.Run(workers=workers, keep_prints=prints)
    with showing_progress(where, cautions(settings)) as run:
        report = contest.match(state, a, b, *others or (), settings=settings, run=run)
    if prints:
        for stored in contest.export(state, report.tournament.name):
            show_round(stored, contest.fault_details(state, stored))
            say()
    _show_match(report)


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
    warn_of_faults(report)
