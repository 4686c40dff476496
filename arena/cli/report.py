"""`arena report`: a tournament as a static site."""

from typing import Annotated

import typer

from arena.cli import options
from arena.cli.lazy import contest
from arena.cli.terminal import console, say
from arena.text import counted, typed_path

app = typer.Typer()


@app.command()
def report(
    name: Annotated[str, typer.Argument(metavar="T", help="A tournament's name.")],
    out: Annotated[str | None, typer.Option(help="A new folder. Default: T-report.")] = None,
    rounds: Annotated[int, typer.Option(min=0, help="The most replays to include.")] = 200,
    reviews: Annotated[bool, typer.Option(help="Solve their endgames, which is slower.")] = True,
    home: options.HomeOption = None,
) -> None:
    """Write a tournament as a static site, replays included, for any file host."""
    from rich.progress import track

    from arena.server.report import write_report

    folder, errors = typed_path(out or f"{name}-report"), console(stderr=True)
    replays = write_report(
        contest.Home(home),
        name,
        folder,
        most_rounds=rounds,
        with_reviews=reviews,
        progress=lambda ids: track(ids, "Replays", console=errors, disable=not errors.is_terminal),
    )
    say(f"Wrote {folder / 'index.html'}, with {counted(replays, 'replay')}.")
