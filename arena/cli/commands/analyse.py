"""Declares `analyse`, which says where a bot's winning chances go."""

from __future__ import annotations

from typing import Annotated

import typer

from arena import contest
from arena.cli.options import Commands, Json, Options, TournamentName
from arena.cli.show.analysis import analysis_json, show_analysis
from arena.cli.show.progress import counting
from arena.cli.show.terminal import say_json

app = Commands()


@app.add("workers", "local")
def analyse(
    options: Options,
    name: TournamentName,
    bot: Annotated[str, typer.Option(metavar="NAME", help="Its name, or its label in a ranking.")],
    rounds: Annotated[int, typer.Option(min=1, help="The most rounds to analyse.")] = 1000,
    as_json: Json = False,
) -> None:
    """Say which kinds of decision cost a bot most in a match, duel or tournament."""
    from arena.contest.analysis.analysing import rounds_of
    from arena.contest.analysis.findings import analyse_rounds

    server, workers = options.server(), options.workers
    with counting("rounds analysed") as count:
        if server:
            label, played = rounds_of(bot, server.rounds(name), name, rounds)
            found = analyse_rounds(played, label, workers=workers, on_progress=count)
        else:
            found = contest.analyse(
                options.home, name, bot, rounds=rounds, workers=workers, on_progress=count
            )
    if as_json:
        say_json(analysis_json(found))
    else:
        show_analysis(found)
