"""The commands that decide for themselves how much to play: the duel and the ladder."""

from __future__ import annotations

from dataclasses import asdict
from typing import Annotated

import typer

from arena.cli import options
from arena.cli.lazy import contest
from arena.cli.options import HomeOption
from arena.cli.settings import cautions, settings_from
from arena.cli.show.progress import showing_progress
from arena.cli.show.standings import show_benched, show_standings, warn_of_faults
from arena.cli.show.terminal import note, say, say_json
from arena.text import counted

app = typer.Typer()


@app.command()
def duel(
    a: options.Bot,
    b: options.Bot,
    margin: Annotated[
        float, typer.Option(help="The least lead worth finding: 0.03 means 53% of rounds.")
    ] = 0.03,
    alpha: Annotated[float, typer.Option(help="The risk of telling equal bots apart.")] = 0.05,
    beta: Annotated[float, typer.Option(help="The risk of missing a lead of the margin.")] = 0.05,
    series: Annotated[int, typer.Option(min=1, help="The cap.")] = 4000,
    as_json: options.Json = False,
    seed: options.Seed = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    tls: options.Tls = None,
    tables: options.Tables = None,
    move_time: options.MoveTime = None,
    startup_time: options.StartupTime = None,
    memory: options.Memory = None,
    rules: options.RulesOption = None,
    as_contest: options.AsContest = False,
    python: options.Python = None,
    require_sandbox: options.RequireSandbox = False,
    home: HomeOption = None,
) -> None:
    """Find out whether A is stronger than B, playing only until the answer is known."""
    settings, state = settings_from(**locals()), contest.Home(home)
    try:
        test = contest.Sprt(margin=margin, alpha=alpha, beta=beta)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    where = contest.Run(workers=workers, scheduler=scheduler, tls=tls)
    with showing_progress(where, cautions(settings)) as run:
        result = contest.duel(state, a, b, test=test, settings=settings, run=run)
    report = contest.report(state, result.name)
    if as_json:
        say_json(asdict(result))
    else:
        show_verdict(result)
        show_benched(report.standings)
    warn_of_faults(report)


def show_verdict(result: contest.DuelResult) -> None:
    if result.verdict != "undecided":
        say(f"{result.a} is {result.verdict} than {result.b}.", "bold")
    elif result.ended_by == "benching":
        say("Undecided: both bots were benched.", "bold")
    elif result.ended_by == "test":
        say(f"Undecided: neither wins as much as {0.5 + result.margin:.1%} of rounds.", "bold")
    else:
        say("Undecided: the test could not tell by the end. Raise --series, or --margin.", "bold")
    say(
        f"{result.a} won {result.share:.1%} of {counted(result.rounds, 'round')} in {result.name}"
        f" (95% interval {result.share_low:.1%} to {result.share_high:.1%})."
    )
    say(
        f"The margin is {result.margin * 100:g} points. The test tells equal bots apart at most"
        f" {result.alpha * 100:g}% of the time,\nand misses a lead of the margin at most"
        f" {result.beta * 100:g}% of the time."
    )


@app.command()
def ladder(
    bots: options.Bots = None,
    top: Annotated[int | None, typer.Option(min=1, help="Settle only so many places.")] = None,
    budget: options.Budget = None,
    max_series: Annotated[int | None, typer.Option(min=2, help="Rest after so many.")] = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    tls: options.Tls = None,
    tables: options.Tables = None,
    move_time: options.MoveTime = None,
    startup_time: options.StartupTime = None,
    memory: options.Memory = None,
    rules: options.RulesOption = None,
    require_sandbox: options.RequireSandbox = False,
    home: HomeOption = None,
) -> None:
    """Play where it most reduces doubt about the overall ranking, until that is settled."""
    settings, state = settings_from(**locals()), contest.Home(home)
    where = contest.Run(workers=workers, scheduler=scheduler, tls=tls)
    with showing_progress(where, resumable=False) as run:
        result = contest.ladder(
            state, bots or (), top=top, max_series=max_series, settings=settings, run=run
        )
    if standings := contest.rankings(state, rules=settings.rules):
        show_standings(standings)
    why = "there is nothing left to learn" if result.is_settled else "its budget is spent"
    note(f"\nThe ladder played {result.series:,} series, and rests: {why}.")
