"""Declares `duel`, which plays two bots until it is known which is stronger."""

from __future__ import annotations

from dataclasses import asdict, replace
from typing import Annotated

import typer

from arena import contest
from arena.cli.options import CLUSTER, LIMITS, Bot, Commands, Json, Options
from arena.cli.show.progress import showing_progress
from arena.cli.show.standings import show_benched, show_conclusion, warn_of_faults
from arena.cli.show.terminal import say_json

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
    with showing_progress(options.run(), settings) as run:
        result = contest.duel(options.home, a, b, test=test, settings=settings, run=run)
    report = contest.report(options.home, result.name)
    if as_json:
        say_json(asdict(result))
    else:
        show_conclusion(options.home, result.name)
        show_benched(report.standings)
    warn_of_faults(report)
