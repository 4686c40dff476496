"""Draws what lies behind a ranking: answer times, faults by reason, and the record by version."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from arena import contest
from arena.cli.show.standings import records
from arena.cli.show.terminal import say, table


def show_details(standings: Sequence[contest.Standing]) -> None:
    listing = table(["#", "Bot", "Faults"], ["Median ms", "99% ms", "Worst ms"])
    for each in standings:
        faults = [f"{count} {reason}" for reason, count in each.faults_by_reason.items() if count]
        times = each.answer_median_ms, each.answer_p99_ms, each.answer_worst_ms
        listing.add_row(each.place, each.label, ", ".join(faults) or "none", *map(_ms, times))
    say()
    say(listing)
    _show_versions(standings)


def _ms(milliseconds: float | None) -> str:
    if milliseconds is None:
        return "-"
    return f"{milliseconds:.3f}" if milliseconds < 1 else f"{milliseconds:,.1f}"


def _show_versions(standings: Sequence[contest.Standing]) -> None:
    """Print the versions of each bot that has played in several, the oldest first."""
    versions: dict[tuple[str, str], list[contest.Standing]] = defaultdict(list)
    for each in sorted(standings, key=lambda each: each.version):
        versions[each.name, each.parameters].append(each)
    listing = table(["By version"], ["#", "Rating", "Rounds", "Series", "Faults"])
    for _, history in sorted(versions.items()):
        if len(history) > 1:
            for each in history:
                rating = "-" if each.group is None else f"{each.mu:.2f}"
                listing.add_row(each.label, each.place, rating, *records(each), str(each.faults))
    if listing.row_count:
        say()
        say(listing)
