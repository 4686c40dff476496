"""The `arena tournament` commands."""

from dataclasses import asdict
from typing import Annotated

import typer

from arena.cli import options
from arena.cli.lazy import contest
from arena.cli.options import HomeOption, TournamentName, command
from arena.cli.progress import showing_progress
from arena.cli.standings import show_report
from arena.cli.terminal import note, say, say_json, table

app = typer.Typer(no_args_is_help=True, help="Run, resume and look at tournaments.")


@app.command()
def run(
    bots: Annotated[
        list[str] | None,
        typer.Argument(help="Names, name@version or paths. Default: all submitted bots."),
    ] = None,
    name: Annotated[str | None, typer.Option(metavar="T", help="Default: tournament-N.")] = None,
    series: options.Series = 20,
    seed: options.Seed = None,
    workers: options.Workers = None,
    tables: options.Tables = None,
    move_time: options.MoveTime = None,
    startup_time: options.StartupTime = None,
    memory: options.Memory = None,
    rules: options.RulesOption = None,
    python: options.Python = None,
    require_sandbox: options.RequireSandbox = False,
    home: HomeOption = None,
) -> None:
    """Play a rated round robin with mirrored deals."""
    settings = options.settings(**locals())
    with showing_progress(options.cautions(settings)) as on_progress:
        how = contest.Run(workers=workers, on_progress=on_progress)
        report = contest.run_tournament(
            contest.Home(home), bots or (), name=name, settings=settings, run=how
        )
    show_report(report)


@app.command()
def resume(name: TournamentName, workers: options.Workers = None, home: HomeOption = None) -> None:
    """Play what a stopped tournament still lacks."""
    with showing_progress() as on_progress:
        how = contest.Run(workers=workers, on_progress=on_progress)
        report = contest.resume(contest.Home(home), name, run=how)
    show_report(report)


@app.command()
def show(name: TournamentName, home: HomeOption = None) -> None:
    """Show a tournament's ranking and cross table."""
    report = contest.report(contest.Home(home), name)
    show_report(report, cross_table=True)
    if report.tournament.confinements:
        say(f"\nSandbox: {', then '.join(report.tournament.confinements)}")
    if not report.tournament.is_finished:
        note(f"\nNot finished. If it has stopped: {command('tournament', 'resume', name)}")


@app.command("list")
def list_all(as_json: options.Json = False, home: HomeOption = None) -> None:
    """List the tournaments and matches."""
    found = contest.tournaments(contest.Home(home))
    if as_json:
        say_json([asdict(each) | {"is_finished": each.is_finished} for each in found])
    elif not found:
        note(f"No tournaments yet. Play one with: {command('tournament', 'run')}")
    else:
        listing = table(["Name", "Format", "Rules", "Started", "State"], ["Bots", "Series"])
        for each in found:
            listing.add_row(
                each.name,
                each.format,
                str(each.rules),
                f"{each.created_at.astimezone():%Y-%m-%d %H:%M}",
                "finished" if each.is_finished else "unfinished",
                str(each.entrants),
                f"{each.series_done:,} of {each.series:,}",
            )
        say(listing)
