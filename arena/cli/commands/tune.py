"""Declares `tune`, which finds good values for a bot's parameters."""

from __future__ import annotations

from dataclasses import asdict, replace
from typing import Annotated

import typer

from arena import contest
from arena.cli.options import CLUSTER, LIMITS, Commands, Json, Options, duration
from arena.cli.show.progress import showing_progress
from arena.cli.show.terminal import say_json
from arena.cli.show.tuning import show_tuning, warn_of_tuning

app = Commands()


@app.add("seed", *CLUSTER, *LIMITS, "rules", "as_contest", "python", "require_sandbox")
def tune(
    options: Options,
    bot: Annotated[
        str,
        typer.Argument(help='With ranges or choices: "bot.py:keep=6..14,risk=0.0..1.0,style=a|b".'),
    ],
    against: Annotated[
        list[str], typer.Option(metavar="BOT", help="The opponent. Repeat for more.")
    ],
    series: Annotated[
        int | None, typer.Option(min=1, help="The whole budget. Default: 2,000.")
    ] = None,
    budget: Annotated[
        float | None,
        typer.Option(parser=duration, metavar="TIME", help="Play for about so long instead."),
    ] = None,
    name: Annotated[str | None, typer.Option(metavar="T", help="Default: tune-N.")] = None,
    as_json: Json = False,
) -> None:
    """Find good values for a bot's parameters, and confirm them on fresh deals, unrated."""
    if series and budget:
        raise typer.BadParameter("Choose one of --series and --budget.")
    settings = replace(options, series=series, budget=budget).settings()
    with showing_progress(options.home, options.run(), replace(settings, series=None)) as run:
        result = contest.tune(options.home, bot, against, name=name, settings=settings, run=run)
    if as_json:
        say_json(asdict(result))
    else:
        show_tuning(result)
    warn_of_tuning(result, contest.report(options.home, result.name))
    if result.ended_by == "faults":
        raise typer.Exit(1)
