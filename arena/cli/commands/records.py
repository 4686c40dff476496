"""The commands about round records."""

import sys
from typing import Annotated

import typer

from arena.cli import options
from arena.cli.lazy import contest
from arena.cli.options import HomeOption, TournamentName
from arena.cli.remote.routing import server_unless
from arena.cli.rounds import round_named
from arena.cli.show.replay import show_round
from arena.cli.show.standings import show_standings
from arena.cli.show.terminal import console, say
from arena.text import compact_json, counted, typed_path

app = typer.Typer()


@app.command()
def export(name: TournamentName, local: options.Local = False, home: HomeOption = None) -> None:
    """Print a tournament's round records in schedule order, one line of JSON each."""
    if server := server_unless(local):
        sys.stdout.writelines(f"{line}\n" for line in server.export(name))
        return
    for stored in contest.export(contest.Home(home), name):
        sys.stdout.write(compact_json(stored.to_json()) + "\n")


@app.command()
def verify(
    file: Annotated[str, typer.Argument(help="Round records; - reads standard input.")],
    home: HomeOption = None,
) -> None:
    """Replay round records, and name the first line and move that breaks the rules."""
    say(f"{counted(contest.verify(file), 'round')} verified.")


@app.command()
def audit(
    file: Annotated[str, typer.Argument(help="A tournament's export; - reads standard input.")],
    seed: Annotated[str, typer.Option(help="The seed, published when it closed.")],
    published_hash: Annotated[
        str, typer.Option("--hash", help="The seed's hash, published when it began.")
    ],
    rankings: Annotated[
        str | None,
        typer.Option(metavar="JSON", help="Its published `rankings --json`, to compare."),
    ] = None,
    method: Annotated[str, typer.Option(help="Its rating method: fit or classic.")] = "fit",
    home: HomeOption = None,
) -> None:
    """Check every deal, every move and the standings of an export, with no database."""
    found = contest.audit(file, seed, published_hash, rankings=rankings, method=method)
    show_standings(found.standings)
    each = {found.fewest_series, found.most_series}
    say(
        f"\nThe seed has the published hash, and gives every deal. All {found.rounds:,} rounds"
        f" follow the rules.\nThere are {found.series:,} series,"
        f" {' to '.join(map(str, sorted(each)))} for each pairing or group."
    )
    if rankings:
        say("The published standings follow from them.")


@app.command()
def replay(
    round_: options.RoundName,
    line: options.Line = 1,
    review: Annotated[
        bool, typer.Option("--review", help="Mark where a won endgame was thrown away.")
    ] = False,
    home: HomeOption = None,
) -> None:
    """Show a round bout by bout."""
    state = contest.Home(home)
    stored, is_here = round_named(state, round_, line)
    reviewed = contest.review_endgame(stored.record) if review else None
    details = contest.fault_details(state, stored) if is_here and stored.record.faults else []
    show_round(stored, details, reviewed.remarks if reviewed else {})
    if reviewed:
        say(reviewed.summary)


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

    from arena.server.html.static_report import write_report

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
