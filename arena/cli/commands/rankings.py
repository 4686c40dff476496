"""Declares `duel`, `ladder` and `rankings`, which find out which bots are the stronger."""

from __future__ import annotations

import csv
import sys
from collections.abc import Sequence
from dataclasses import asdict, fields, replace
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

import typer

from arena import contest
from arena.cli.options import CLUSTER, GAME, LIMITS, Bot, Bots, Commands, Json, Options
from arena.cli.show.hints import command
from arena.cli.show.progress import showing_progress
from arena.cli.show.standings import (
    MOST_LISTED,
    show_benched,
    show_conclusion,
    show_details,
    show_remarks,
    show_standings,
    warn_of_faults,
)
from arena.cli.show.terminal import note, say_json
from arena.durak import Reason, Rules
from arena.user_files.spreadsheet import as_text

if TYPE_CHECKING:
    from arena.cli.remote.server import Server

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
    with showing_progress(options.home, options.run(), settings) as run:
        result = contest.duel(options.home, a, b, test=test, settings=settings, run=run)
    report = contest.report(options.home, result.name)
    if as_json:
        say_json(asdict(result))
    else:
        show_conclusion(options.home, result.name)
        show_benched(report.standings)
    warn_of_faults(report)


@app.add("budget", *CLUSTER, *LIMITS, *GAME, "require_sandbox")
def ladder(
    options: Options,
    bots: Bots = None,
    top: Annotated[int | None, typer.Option(min=1, help="Settle only so many places.")] = None,
    max_series: Annotated[int | None, typer.Option(min=2, help="Rest after so many.")] = None,
) -> None:
    """Play where it most reduces doubt about the overall ranking, until that is settled."""
    settings = options.settings()
    with showing_progress(options.home, options.run(), is_ladder=True) as run:
        result = contest.ladder(
            options.home, bots or (), top=top, max_series=max_series, settings=settings, run=run
        )
    if standings := contest.rankings(options.home, rules=settings.rules):
        show_standings(standings, command("rankings", "--rules", str(settings.rules), "--all"))
        show_remarks([_of_every_version(settings.rules)])
    why = "there is nothing left to learn" if result.is_settled else "its budget is spent"
    note(f"\nThe ladder played {result.series:,} series, and rests: {why}.")


@app.add(*GAME, "local")
def rankings(
    options: Options,
    tournament: Annotated[
        str | None, typer.Option(metavar="T", help="Default: all tournaments of one rule set.")
    ] = None,
    method: Annotated[
        Literal["fit", "classic"] | None,
        typer.Option(help="Fit all results at once (the default), or update round by round."),
    ] = None,
    site: Annotated[
        bool, typer.Option("--site", help="Rank as the site does: only the current versions.")
    ] = False,
    details: Annotated[
        bool,
        typer.Option("--details", help="Add answer times, faults by reason and the versions."),
    ] = False,
    everyone: Annotated[
        bool, typer.Option("--all", help=f"List every bot, not just the first {MOST_LISTED}.")
    ] = False,
    as_json: Json = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
) -> None:
    """Rank the bots by TrueSkill, under the latest tournament's rules unless told otherwise."""
    if as_json and as_csv:
        raise typer.BadParameter("Choose one of --json and --csv.")
    for flag in GAME:
        if tournament is not None and getattr(options, flag):
            raise typer.BadParameter(f"Choose one of --tournament and --{flag}.")
    if site and (tournament is not None or method or any(getattr(options, it) for it in GAME)):
        raise typer.BadParameter(
            "--site ranks by the contest's own rules and method. Leave out --tournament, --method,"
            " --rules, --players and --teams, or leave out --site."
        )
    if server := options.server(method=method, players=options.players, teams=options.teams):
        ranking = _from_server(server, tournament)
    elif tournament is not None:
        standings = contest.rankings(options.home, tournament, method=method)
        ranking = _Ranking(standings, [_of_tournament(tournament)])
    elif site:
        ranking = _as_on_the_site(options.home)
    else:
        ranking = _overall(options.home, _rules_asked_for(options), method)
    standings = ranking.standings
    # Times differ from run to run, and the same seed must otherwise give the same output.
    keys = [it.name for it in fields(contest.Standing) if details or it.compare]
    if as_json:
        say_json([{key: getattr(each, key) for key in keys} for each in standings])
    elif as_csv:
        _say_as_csv(standings, keys)
    elif standings:
        show_standings(standings, None if everyone else "add --all, --csv or --json")
        show_remarks(ranking.remarks)
        if details:
            show_details(standings if everyone else standings[:MOST_LISTED])
    for hint in ranking.hints:
        note(hint)


class _Ranking(NamedTuple):
    standings: list[contest.Standing]
    remarks: Sequence[str]
    """These go below the table. The first says which rounds count."""
    hints: Sequence[str] = ()
    """These go to standard error, whatever form the ranking takes."""


def _of_tournament(name: str) -> str:
    return f"This ranks the versions that played in {name}, by its rounds alone."


def _of_every_version(rules: Rules) -> str:
    return f"This ranks every version that has played, by all rated rounds under {rules} rules."


def _from_server(server: Server, tournament: str | None) -> _Ranking:
    from arena.contest.ranking.current import what_counts

    standings = server.rankings(tournament)
    remark = what_counts(None) if tournament is None else _of_tournament(tournament)
    return _Ranking(standings, [remark], [] if standings else ["Nothing is rated yet."])


def _as_on_the_site(home: contest.Home) -> _Ranking:
    from arena.contest.ranking.current import current_ranking, listed_entrants, what_counts
    from arena.contest.roster.status import statuses

    rules = contest.default_settings(home).rules
    bots = statuses(home, rules)
    standings, why_unrated, *_ = current_ranking(home, rules, listed_entrants(bots))
    said = why_unrated | {it.name: bots[it.name].reason for it in standings if it.group}
    remarks = [what_counts(rules), *(f"{name}: {why}" for name, why in said.items() if why)]
    empty = f"The site lists no bot yet. Enter one with: {command('submit', 'PATH')}"
    return _Ranking(standings, remarks, [] if standings else [empty])


def _overall(home: contest.Home, asked: Rules | None, method: str | None) -> _Ranking:
    played = [each.rules for each in contest.tournaments(home) if each.is_rated]
    if not played:
        return _Ranking(
            [], [], [f"Nothing is rated yet. Play with: {command('tournament', 'run')}"]
        )
    rules, hints = asked or played[-1], []
    standings = contest.rankings(home, rules=rules, method=method)
    if others := sorted({str(each) for each in played if each != rules}):
        opening = (
            f"Only {rules} rules count" if standings else f"Nothing is rated for {rules} rules"
        )
        hints = [f"{opening}. Choose others with --rules: {' or '.join(others)}"]
    if standings and _site_would_differ(home, standings, rules, method):
        hints.append(
            "The site lists only current versions, under the rules in force, so its places may"
            f" differ. See them with: {command('rankings', '--site')}"
        )
    return _Ranking(standings, [_of_every_version(rules)], hints)


def _site_would_differ(
    home: contest.Home, standings: Sequence[contest.Standing], rules: Rules, method: str | None
) -> bool:
    """Return whether the site has a ranking, and it is not the one shown."""
    from arena.contest.ranking.current import listed_entrants
    from arena.contest.roster.status import statuses

    try:
        in_force = contest.default_settings(home).rules
    except contest.ArenaError:
        return False  # there is no site until arena.toml is mended, and this ranking needs neither
    listed = sorted((it.name, it.version, "") for it in listed_entrants(statuses(home, in_force)))
    shown = sorted((it.name, it.version, it.parameters) for it in standings)
    is_classic = method == "classic" or rules.players > 2
    return bool(listed) and (shown != listed or rules != in_force or is_classic)


def _rules_asked_for(options: Options) -> Rules | None:
    """Return the rules to rank. A table's size alone means the latest rules played at that size."""
    if not (options.players or options.teams):
        return options.rules
    try:
        seated = (options.rules or Rules()).seating(options.players, options.teams)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    if options.rules:
        return seated
    played = (each.rules for each in reversed(contest.tournaments(options.home)) if each.is_rated)
    return next(
        (it for it in played if (it.players, it.teams) == (seated.players, seated.teams)), seated
    )


def _say_as_csv(standings: Sequence[contest.Standing], keys: Sequence[str]) -> None:
    plain = [key for key in keys if key != "faults_by_reason"]
    columns = [*plain, *(f"faults_{reason}" for reason in Reason), "place"]
    writer = csv.DictWriter(sys.stdout, columns, lineterminator="\n")
    writer.writeheader()
    for standing in standings:
        cells = {key: getattr(standing, key) for key in plain}
        cells |= {f"faults_{reason}": count for reason, count in standing.faults_by_reason.items()}
        cells["place"] = None if standing.place == "-" else standing.rank
        writer.writerow(
            {key: as_text(cell) if isinstance(cell, str) else cell for key, cell in cells.items()}
        )
