"""Draws rankings with their plots and details, reports and faults."""

from __future__ import annotations

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from rich.cells import cell_len, set_cell_size

from arena import contest
from arena.cli.show.cross_table import show_cross_table
from arena.cli.show.hints import command
from arena.cli.show.terminal import note, say, table
from arena.text import counted
from arena.units import time_bank_text

_WIDTH = 79
_LONGEST_LABEL = 32
"""In the plot a longer label has a line to itself, since any cut could make two alike."""
MOST_LISTED = 100
"""A ranking lists so many bots, unless all are asked for."""
_MOST_NAMED = 10
"""So many benched bots are named, and the first faults of so many bots are shown."""


def record(won: int, drawn: int, lost: int) -> str:
    """Return a record such as 5-1-3, which leaves out the draws if there are none."""
    return "-".join(map(str, (won, drawn, lost) if drawn else (won, lost)))


def records(standing: contest.Standing) -> tuple[str, str]:
    """Return a bot's record in rounds, and its record in series."""
    return (
        record(standing.rounds_won, standing.rounds_drawn, standing.rounds_lost),
        record(standing.series_won, standing.series_drawn, standing.series_lost),
    )


def show_standings(everyone: Sequence[contest.Standing], for_all: str | None = None) -> None:
    """Print the ranking, a plot of the ratings, and which places are settled.

    Given the command that lists them all, this lists only the best of a wide field.
    """
    standings = everyone[:MOST_LISTED] if for_all else everyone
    listing = table(["#", "Bot"], ["Version", "Rating", "Places", "Rounds", "Series", "Faults"])
    for _, section in groupby(standings, lambda each: each.group):
        listing.add_section()
        for each in section:
            rating = ("benched" if each.benched else "unrated", "")
            if each.group is not None:
                rating = (
                    f"{each.mu:.2f}",
                    "staff" if each.is_staff else _span(each.rank_best, each.rank_worst),
                )
            version = str(each.version or "-")
            listing.add_row(
                each.place, each.label, version, *rating, *records(each), str(each.faults)
            )
    say(listing)
    if len(standings) < len(everyone):
        say(f"These are the first {len(standings)} of {len(everyone):,} bots. For all: {for_all}")
    show_benched(everyone, _MOST_NAMED if for_all else None)
    rated = [each for each in standings if each.group is not None]
    groups = [list(group) for _, group in groupby(rated, lambda each: each.group)]
    for group in groups:
        say()
        say("\n".join(_plot(group)))
    if len(rated) > 1:
        say()
        say(textwrap.fill(_what_is_settled(groups), _WIDTH, break_on_hyphens=False))


def show_remarks(remarks: Sequence[str]) -> None:
    """Note what goes below a ranking, such as which rounds count."""
    note("")
    for remark in remarks:
        note(textwrap.fill(remark, _WIDTH, break_on_hyphens=False))


def _span(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}-{last}"


def _what_is_settled(groups: Sequence[Sequence[contest.Standing]]) -> str:
    sentences = []
    if len(groups) > 1:
        places = _listed([_span(group[0].rank, group[-1].rank) for group in groups])
        sentences.append(
            f"Not comparable: the bots listed {places} are groups that never met, even through"
            " others. Ratings and order mean something only within a group."
        )
    close = []
    neighbours = [pair for group in groups for pair in pairwise(group)]
    for (is_close, _), run in groupby(
        neighbours, lambda it: (it[0].too_close_to_next, it[0].group)
    ):
        ranks = sorted({each.rank for pair in run for each in pair if each.rank})
        if is_close and len(ranks) > 1:
            close.append(_span(ranks[0], ranks[-1]))
    if close:
        sentences.append(
            f"Too close to call: neighbours in places {_listed(close)}. The column Places shows"
            " where each bot may truly stand; more series would narrow it."
        )
    elif neighbours:
        sentences.append("Each bot is ahead of the next with 95% confidence.")
    return " ".join(sentences)


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def show_benched(standings: Sequence[contest.Standing], most: int | None = None) -> None:
    """Print why each benched or disqualified bot is out, or the first `most` and a count."""
    benched = [each for each in standings if each.benched]
    for each in benched[:most]:
        if each.benched == "disqualified":
            say(f"{each.label} is disqualified.")
        else:
            say(f"{each.label} was benched: {each.benched}.")
    if most and len(benched) > most:
        say(f"{len(benched):,} bots are out in all. `arena rankings --all` says why of each.")


def show_heading(tournament: contest.Tournament) -> None:
    done = "" if tournament.is_finished else f"{tournament.series_done:,} of "
    limits, bank = tournament.limits, ""
    if limits.has_time_bank:
        bank = f" and a bank of {time_bank_text(limits.time_bank, limits.time_increment)}"
    say(
        f"{tournament.name}: {counted(tournament.entrants, 'bot')}, {done}{tournament.series:,}"
        f" series, {tournament.rules} rules, {limits.move_time * 1000:g} ms a move{bank}",
        "bold",
    )


def show_report(report: contest.Report, cross_table: bool = False) -> None:
    show_heading(report.tournament)
    say()
    show_standings(
        report.standings, command("rankings", "--tournament", report.tournament.name, "--all")
    )
    if cross_table:
        say()
        show_cross_table(report)
    warn_of_faults(report)


def warn_of_faults(report: contest.Report) -> None:
    """Note the first fault of each of the best bots, in its own words, and how to replay it."""
    charged: Counter[str] = Counter()
    for standing in report.standings:  # a bot that plays itself has two
        charged[standing.label] += standing.faults
    by_bot: dict[str, list[contest.LoggedFault]] = defaultdict(list)
    for fault in report.faults:
        by_bot[fault.bot].append(fault)
    faulty = [bot for bot in charged if bot in by_bot]
    for bot in faulty[:_MOST_NAMED]:
        count, faults = charged[bot], by_bot[bot]
        fault = next((fault for fault in faults if fault.round_id), faults[0])
        cost = counted(count, "fault") if count else "a fault that cost no round"
        note(f"\n{bot} had {cost}. The first was {fault.reason}:", "yellow")
        note(textwrap.indent(fault.explanation, "  "))
        if fault.round_id:
            note(f"  See it with: {command('replay', fault.round_id)}")
    if others := faulty[_MOST_NAMED:]:
        logs = command("logs", others[0], "--tournament", report.tournament.name)
        note(
            f"\n{counted(len(others), 'more bot')} had faults. See each like this: {logs}", "yellow"
        )


def show_conclusion(home: contest.Home, name: str, after_blank: bool = False) -> None:
    """Print what its format says of a tournament, if anything, with the headline in bold."""
    from arena.contest.lifecycle.starting import conclusion

    if lines := conclusion(home, name):
        say("\n" * after_blank + lines[0], "bold")
        for line in lines[1:]:
            say(line)


def _plot(group: Sequence[contest.Standing]) -> Iterator[str]:
    """Yield a heading and a line for each bot, all on one scale."""
    names = [f"{each.place:>{max(len(it.place) for it in group)}} {each.label}" for each in group]
    name_width = min(max(map(cell_len, names)), _LONGEST_LABEL)
    intervals = [f"{each.mu_low:5.2f} to {each.mu_high:5.2f}" for each in group]
    interval_width = max(map(len, intervals))
    width = _WIDTH - name_width - interval_width - 4
    left, right = min(each.mu_low for each in group), max(each.mu_high for each in group)

    def column(rating: float) -> int:
        return round((rating - left) / ((right - left) or 1) * (width - 1))

    axis = f"{left:<{width // 2}.1f}{right:>{width - width // 2}.1f}"
    yield f"{'':{name_width}}  {'95% interval':>{interval_width}}  {axis}"
    for each, name, interval in zip(group, names, intervals, strict=True):
        low, middle, high = column(each.mu_low), column(each.mu), column(each.mu_high)
        bar = " " * low + "-" * (middle - low) + "o" + "-" * (high - middle)
        if cell_len(name) > name_width:
            yield name
            name = ""
        yield f"{set_cell_size(name, name_width)}  {interval:>{interval_width}}  {bar}"


def show_details(standings: Sequence[contest.Standing]) -> None:
    """Print what lies behind a ranking: answer times, faults by reason, and the versions."""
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
