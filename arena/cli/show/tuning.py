"""Prints what a tuning has found."""

from __future__ import annotations

from dataclasses import replace

from arena import contest
from arena.cli.show.standings import warn_of_faults
from arena.cli.show.terminal import note, say, table
from arena.text import counted


def show_tuning(it: contest.TuningResult) -> None:
    """Print the winner, how it did on fresh deals, and which parameters mattered."""
    from arena.contest.tuning.result import strength_in_words

    say(
        f"{it.name}: {counted(it.candidates, 'candidate')} against {', '.join(it.against)},"
        f" {it.series:,} series",
        "bold",
    )
    if it.best is None:
        return
    listing = table(["Parameter", "Tried", "Best", "Mattered"])
    for name in sorted(it.ranges, key=lambda name: -it.effects.get(name, 0)):
        effect = "never read" if name in it.unread else "not clearly"
        if name in it.effects:
            effect = f"yes, by about {it.effects[name] * 100:.0f} points"
        best = str(it.best[name]).lower() if isinstance(it.best[name], bool) else str(it.best[name])
        listing.add_row(name, it.ranges[name], best, effect)
    say()
    say(listing)
    say("\n" + "\n".join(strength_in_words(it)))
    say(f"\n{it.entrant}", "bold")


def warn_of_tuning(it: contest.TuningResult, report: contest.Report) -> None:
    """Note one candidate's first fault, any opponent's, and whether faults ended the tuning."""
    candidates = list(dict.fromkeys(f.bot for f in report.faults if f.bot not in it.against))
    shown = [fault for fault in report.faults if fault.bot not in candidates[1:]]
    warn_of_faults(replace(report, faults=shown))
    if others := candidates[1:]:
        note(f"\n{counted(len(others), 'more candidate')} had faults.", "yellow")
    if it.ended_by == "faults":
        note(
            f"\nError: {it.name} has no winner, since an opponent was benched or no candidate could"
            " finish a round. Mend the fault above, and tune again.",
            "red",
        )
