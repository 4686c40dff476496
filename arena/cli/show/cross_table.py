"""Draws each pairing's share of the rounds with its interval, and the circles among them."""

from __future__ import annotations

import math
from collections.abc import Sequence

from arena import contest
from arena.cli.show.hints import command
from arena.cli.show.terminal import say, table

_COLUMNS_AT_ONCE = 4
"""So many fit in 80 characters. A larger field is shown in several blocks."""
_WHOLE_UP_TO = 32
_BEST_SHOWN = 12
"""Of a field too wide to show whole, so many rows and columns are shown."""
_CIRCLES_SHOWN = 5


def show_cross_table(report: contest.Report) -> None:
    """Print the cross table, or its best corner in a wide field, and the circles in it."""
    from arena.contest.ranking.cross_table import corner

    standings, bots = report.standings, len(report.standings)
    rows, shown = corner(report.cross_table, bots, bots if bots <= _WHOLE_UP_TO else _BEST_SHOWN)
    if not any(rows):
        return
    say("The row's share of the rounds against the column, in %, with its 95% interval:")
    for start in range(0, len(shown), _COLUMNS_AT_ONCE):
        columns = shown[start : start + _COLUMNS_AT_ONCE]
        against = [standings[column] for column in columns]
        headings = [f"v {it.label if it.place == '-' else it.place}" for it in against]
        listing = table(["#", "Bot"], headings)
        for each, row in zip(standings, rows, strict=False):
            results = [row.get(column) for column in columns]
            if any(results):
                listing.add_row(each.place, each.label, *map(_cell, results))
        if listing.row_count:
            say()
            say(listing)
    if len(rows) < bots:
        say(f"\nThese are the first {len(rows)} of {bots:,} bots, against their best opponents.")
        say(f"For every pairing: {command('tournament', 'show', report.tournament.name, '--json')}")
    _show_circles(report.cross_table.circles, standings)


def _cell(result: contest.HeadToHead | None) -> str:
    """Return a share and its interval, rounded outwards so that it never looks too sure."""
    if result is None:
        return "-"
    low, high = math.floor(result.low * 100), math.ceil(result.high * 100)
    return f"{result.share * 100:.0f} ({low}-{high})"


def _show_circles(
    circles: Sequence[tuple[int, ...]], standings: Sequence[contest.Standing]
) -> None:
    if not circles:
        return
    say()
    say("These bots beat each other in a circle, which one rating each cannot show:")
    for circle in circles[:_CIRCLES_SHOWN]:
        say("  " + " beats ".join(standings[bot].label for bot in (*circle, circle[0])))
    if len(circles) > _CIRCLES_SHOWN:
        say("  There are more circles than these.")
