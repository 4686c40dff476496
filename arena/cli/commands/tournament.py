"""Declares the `tournament` commands, which run, change and show tournaments."""

from __future__ import annotations

from dataclasses import asdict, replace
from typing import Annotated, Any, Literal

import typer

from arena import contest
from arena.cli.options import (
    CLUSTER,
    GAME,
    LIMITS,
    Bots,
    Commands,
    Encoding,
    Json,
    Options,
    TournamentName,
)
from arena.cli.show.hints import command
from arena.cli.show.progress import showing_progress
from arena.cli.show.report_json import say_report_as_json
from arena.cli.show.standings import show_conclusion, show_report
from arena.cli.show.terminal import note, say, say_json, table
from arena.cli.show.ties import show_ties
from arena.cli.show.tuning import show_tuning, warn_of_tuning
from arena.errors import ArenaError
from arena.text import counted
from arena.units import duration_text, outlook_text

app = Commands(no_args_is_help=True, help="Run, resume and look at tournaments.")


def _of_ties(text: str, *flag: str, metavar: str | None = None) -> Any:
    return typer.Option(*flag, help=text, metavar=metavar, rich_help_panel="Knockout and Swiss")


@app.add(
    "series", "seed", "budget", "method", *CLUSTER, *LIMITS, *GAME, "python", "require_sandbox"
)
def run(
    options: Options,
    bots: Bots = None,
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="BOT", help="Play a gauntlet against this benchmark. Repeat for more."
        ),
    ] = None,
    format_: Annotated[
        Literal["round-robin", "knockout", "swiss"] | None,
        typer.Option(
            "--format",
            case_sensitive=False,
            metavar="NAME",
            help="round-robin (default), knockout or swiss.",
        ),
    ] = None,
    seeding: Annotated[
        str | None, _of_ties("Seed by this tournament's ranking, or by `overall`.", metavar="T")
    ] = None,
    top: Annotated[int | None, _of_ties("Only so many of the best seeds play.")] = None,
    double: Annotated[
        bool, _of_ties("In a knockout, a bot is out after two losses.", "--double")
    ] = False,
    extra_pairs: Annotated[
        int | None, _of_ties("In a knockout, the most that a level tie adds. Default: 5.")
    ] = None,
    stages: Annotated[
        int | None, _of_ties("In a Swiss, each bot's ties. Default: as in a knockout.")
    ] = None,
    file: Annotated[
        str | None,
        typer.Option(metavar="TOML", help="Read the tournament here; flags override it."),
    ] = None,
    encoding: Encoding = None,
    name: Annotated[
        str | None, typer.Option(metavar="T", help="Default: tournament-N, knockout-N or swiss-N.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say how long it would take.")
    ] = False,
) -> None:
    """Play a round robin, a gauntlet, a knockout or a Swiss tournament, with mirrored deals."""
    from arena.contest.ties.options import chosen_format

    if file is None and bots and len(bots) == 1 and bots[0].lower().endswith(".toml"):
        file, bots = bots[0], None
    described = contest.read_tournament_file(options.home, file, encoding) if file else None
    settings = options.settings(described.settings if described else None)
    if described:
        bots, against = bots or described.bots, against or described.against
        name = name or described.name
        options = replace(options, workers=options.workers or described.workers)
    bots, against = bots or [], against or []
    given = {"format": format_, "seeding": seeding, "top": top, "stages": stages}
    given |= {"double": double or None, "extra_pairs": extra_pairs}
    try:
        choice = chosen_format(given, described.format if described else None)
    except ArenaError as error:
        raise typer.BadParameter(str(error)) from None
    if dry_run:
        if options.scheduler and not options.workers:
            raise typer.BadParameter("To time a cluster, give its jobs at once as --workers.")
        estimate = contest.estimate(
            options.home,
            bots,
            against=against,
            format=choice,
            settings=settings,
            workers=options.workers,
            on_progress=note,
        )
        _show_estimate(estimate, settings.budget)
        return
    with showing_progress(options.home, options.run(), settings) as how:
        report = contest.run_tournament(
            options.home,
            bots,
            against=against,
            format=choice,
            name=name,
            settings=settings,
            run=how,
        )
    _show(options.home, report)
    show_conclusion(options.home, report.tournament.name, after_blank=True)


def _show_estimate(estimate: contest.Estimate, budget: float | None) -> None:
    size = f"{counted(estimate.bots, 'bot')} on {counted(estimate.workers, 'worker')}"
    say(f"{size}, {'up to ' if budget else ''}{estimate.series:,} series.")
    for case, seconds in (
        ("Likely", estimate.likely_seconds),
        ("At worst", estimate.worst_seconds),
    ):
        if budget is not None and seconds > budget:
            fit = int(estimate.series * budget / seconds)
            say(f"{case}: the budget of {duration_text(budget)} covers about {fit:,} series.")
        else:
            say(f"{case}: {duration_text(seconds)}.")


@app.add(*CLUSTER, "require_sandbox")
def resume(
    options: Options,
    name: TournamentName,
    wrap_up: Annotated[
        bool, typer.Option("--wrap-up", help="Finish what was begun, and drop the rest.")
    ] = False,
) -> None:
    """Play what a stopped tournament still lacks."""
    if wrap_up:
        contest.wrap_up(options.home, name)
    with showing_progress(options.home, options.run()) as how:
        report = contest.resume(options.home, name, run=how)
    _show(options.home, report)
    if not (tuning := _tuning(options.home, report)):
        show_conclusion(options.home, name, after_blank=True)
    elif tuning.ended_by == "faults":
        raise typer.Exit(1)


@app.add("budget", *CLUSTER, "require_sandbox")
def extend(
    options: Options,
    name: TournamentName,
    bots: Annotated[list[str] | None, typer.Argument(help="Late entrants.")] = None,
    series: Annotated[int, typer.Option(min=0, help="This many more for each pairing.")] = 0,
) -> None:
    """Add late entrants, more series or more time. Nothing is played again."""
    with showing_progress(options.home, options.run()) as how:
        report = contest.extend(
            options.home, name, bots or (), series=series, budget=options.budget, run=how
        )
    _show(options.home, report)


@app.add()
def close(options: Options, name: TournamentName) -> None:
    """End a finished tournament for good, and publish its seed."""
    from arena.contest.formats import FORMATS

    closed = contest.close(options.home, name)
    say(f"{closed.name} is closed.")
    _show_seed(closed)
    assert closed.seed is not None
    method = [] if closed.method == "fit" else ["--method", closed.method]
    audit = command(
        "audit", "export.jsonl", "--seed", closed.seed, "--hash", closed.seed_hash, *method
    )
    if FORMATS[closed.format].can_be_audited:
        note(f"\nAnyone with its export can now check it:\n  {audit}")


@app.add()
def show(options: Options, name: TournamentName, as_json: Json = False) -> None:
    """Show a tournament's ranking and cross table, or its ties."""
    _forget_killed_play(options.home)
    report = contest.report(options.home, name)
    ties = _ties(options.home, report)
    if as_json:
        extras: dict[str, object] = {}
        if tuning := _tuning(options.home, report):
            extras = {"tuning": asdict(tuning)}
        elif ties:
            extras = {key: it for key, it in asdict(ties).items() if key not in ("name", "format")}
        say_report_as_json(report, **extras)
        return
    _show(options.home, report, cross_table=True)
    if ties:
        show_conclusion(options.home, name, after_blank=True)
    say()
    _show_seed(report.tournament)
    if report.tournament.confinements:
        say(f"Sandbox: {', then '.join(report.tournament.confinements)}")


def _tuning(home: contest.Home, report: contest.Report) -> contest.TuningResult | None:
    it = report.tournament
    return contest.tuning_result(home, it.name) if it.format == "tune" else None


def _ties(home: contest.Home, report: contest.Report) -> contest.TieReport | None:
    it = report.tournament
    return contest.tie_report(home, it.name) if it.format in ("knockout", "swiss") else None


def _show(home: contest.Home, report: contest.Report, cross_table: bool = False) -> None:
    if tuning := _tuning(home, report):  # its candidates' own scores are mostly luck
        show_tuning(tuning)
        warn_of_tuning(tuning, report)
    elif ties := _ties(home, report):
        show_ties(report, ties)
    else:
        show_report(report, cross_table=cross_table)
    it = report.tournament
    if it.is_playing:
        say(f"\nPlaying now: {_series_text(it)}.")
    elif not it.is_finished:
        why = "It waits for the server. To play it here" if it.queued else "Go on with"
        note(f"\nNot finished. {why}: {command('tournament', 'resume', it.name)}")


def _forget_killed_play(home: contest.Home) -> None:
    from arena.contest.play.runner import forget_killed_play

    forget_killed_play(home)


def _series_text(it: contest.Tournament) -> str:
    outlook = outlook_text(it.series_in_play, it.seconds_left)
    return f"{it.series_done:,} of {it.series:,} series{outlook}"


def _state(it: contest.Tournament) -> str:
    if it.is_finished:
        return "closed" if it.seed else "finished"
    return "playing" if it.is_playing else "queued" if it.queued else "unfinished"


def _show_seed(tournament: contest.Tournament) -> None:
    say(f"Seed hash: {tournament.seed_hash}")
    if tournament.seed is not None:
        say(f"Seed: {tournament.seed}")


@app.add(name="list")
def list_all(options: Options, as_json: Json = False) -> None:
    """List the tournaments and matches."""
    _forget_killed_play(options.home)
    found = contest.tournaments(options.home)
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
                _state(each),
                str(each.entrants),
                f"{each.series_done:,} of {each.series:,}",
            )
        say(listing)
        for each in found:
            if each.is_playing:
                say(f"\n{each.name} is playing now: {_series_text(each)}.")
