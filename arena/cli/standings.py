"""Draws rankings, cross tables and faults."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Sequence

from arena.cli.lazy import contest
from arena.cli.options import command
from arena.cli.terminal import note, say, table
from arena.text import counted


def record(won: int, drawn: int, lost: int) -> str:
    return "-".join(map(str, (won, drawn, lost) if drawn else (won, lost)))


def show_standings(standings: Sequence[contest.Standing]) -> None:
    listing = table(["#", "Bot"], ["Version", "Rating", "Sigma", "Rounds", "Series", "Faults"])
    for each in standings:
        listing.add_row(
            str(each.rank),
            each.label,
            str(each.version or "-"),
            *(("benched", "") if each.benched else (f"{each.mu:.2f}", f"{each.sigma:.2f}")),
            record(each.rounds_won, each.rounds_drawn, each.rounds_lost),
            record(each.series_won, each.series_drawn, each.series_lost),
            str(each.faults),
        )
    say(listing)
    show_benched(standings)


def show_benched(standings: Sequence[contest.Standing]) -> None:
    for each in standings:
        if each.benched:
            say(f"{each.label} was benched: {each.benched}.")


def show_cross_table(report: contest.Report) -> None:
    ahead = report.rounds_ahead
    listing = table(["#", "Rounds won against"], [str(each.rank) for each in report.standings])
    for row, each in enumerate(report.standings):
        results = ((won, ahead[column][row]) for column, won in enumerate(ahead[row]))
        cells = (f"{won / (won + lost):.0%}" if won + lost else "-" for won, lost in results)
        listing.add_row(str(each.rank), each.label, *cells)
    say(listing)


def show_heading(tournament: contest.Tournament) -> None:
    done = "" if tournament.is_finished else f"{tournament.series_done:,} of "
    say(
        f"{tournament.name}: {counted(tournament.entrants, 'bot')}, {done}{tournament.series:,}"
        f" series, {tournament.rules} rules, {tournament.limits.move_time * 1000:g} ms a move",
        "bold",
    )


def show_report(report: contest.Report, cross_table: bool = False) -> None:
    show_heading(report.tournament)
    say()
    show_standings(report.standings)
    if cross_table:
        say()
        show_cross_table(report)
    warn_of_faults(report)


def warn_of_faults(report: contest.Report) -> None:
    """Each bot's first fault, with its own words."""
    charged: Counter[str] = Counter()
    for standing in report.standings:  # a bot that plays itself has two
        charged[standing.label] += standing.faults
    for bot, count in charged.items():
        faults = [fault for fault in report.faults if fault.bot == bot]
        if not faults:
            continue
        fault = next((fault for fault in faults if fault.round_id), faults[0])
        cost = counted(count, "fault") if count else "a fault that cost no round"
        note(f"\n{bot} had {cost}. The first was {fault.reason}:", "yellow")
        note(textwrap.indent(fault.explanation, "  "))
        if fault.round_id:
            note(f"  See it with: {command('replay', fault.round_id)}")
