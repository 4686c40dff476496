"""Draws a knockout's bracket, and a Swiss tournament's ties and table."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from arena import contest
from arena.cli.show.hints import command
from arena.cli.show.standings import MOST_LISTED, show_benched, show_heading, warn_of_faults
from arena.cli.show.terminal import say, table
from arena.text import counted

_MOST_TIES = 300


def show_ties(report: contest.Report, ties: contest.TieReport) -> None:
    """Print the ties stage by stage, and then the places."""
    whole = command("tournament", "show", ties.name, "--json")
    show_heading(report.tournament)
    say()
    _show_stages(ties.ties[-_MOST_TIES:])
    if len(ties.ties) > _MOST_TIES:
        say(f"These are the last {_MOST_TIES} of {len(ties.ties):,} ties. For all: {whole}")
    if ties.format == "swiss":
        _show_table(ties.places[:MOST_LISTED])
        if len(ties.places) > MOST_LISTED:
            say(f"These are the first {MOST_LISTED} of {len(ties.places):,} bots. For all: {whole}")
    elif ties.places:
        say("\n" + "   ".join(f"{it.place}. {it.bot}" for it in ties.places if it.place <= 4))
    show_benched(report.standings, MOST_LISTED)
    warn_of_faults(report)


def _show_stages(ties: Sequence[contest.Tie]) -> None:
    listing = table(["Stage", "Tie", "Bots and seeds", "Decided by"], ["Series", "Rounds"])
    for stage, its_ties in groupby(ties, lambda tie: tie.stage):
        listing.add_section()
        for at, tie in enumerate(its_ties):
            sides = sorted(tie.sides, key=lambda side: bool(tie.winner) and side.bot != tie.winner)
            verb = " beat " if tie.winner else " drew with " if tie.decided_by else " v "
            scores = zip(*((it.series_won, it.rounds_won) for it in sides), strict=True)
            listing.add_row(
                "" if at else stage,
                str(tie.number),
                verb.join(map(_side, sides)),
                _decider(tie),
                *("-".join(map(str, each)) for each in scores if tie.series),
            )
    say(listing)


def _side(side: contest.Side) -> str:
    if side.bot is not None:
        return f"{side.bot} ({side.seed})"
    return f"winner of {side.winner_of}" if side.winner_of else f"loser of {side.loser_of}"


def _decider(tie: contest.Tie) -> str:
    if tie.decided_by == "extra pairs":
        return counted(tie.extra_pairs, "extra pair")
    return tie.decided_by or ""


def _show_table(places: Sequence[contest.Place]) -> None:
    listing = table(["#", "Bot"], ["Points", "Buchholz", "Sonneborn-Berger", "Round lead", "Seed"])
    for it in places:
        figures = (f"{each:g}" for each in (it.points, it.buchholz, it.sonneborn_berger))
        listing.add_row(str(it.place), it.bot, *figures, f"{it.round_lead:+}", str(it.seed))
    say()
    say(listing)
