"""Declares `contest milestones`, `assess`, `gradebook` and `feedback`, which grade a course."""

from __future__ import annotations

from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from arena.cli.commands.hosting import Yes, write_csv
from arena.cli.options import CLUSTER, Commands, Options
from arena.cli.show.asking import confirmed
from arena.cli.show.hints import command
from arena.cli.show.progress import counting, showing_progress
from arena.cli.show.terminal import note, say, table
from arena.text import counted, printable

if TYPE_CHECKING:
    from arena.hosting.course.assessing import Assessment

app = Commands()

Name = Annotated[str, typer.Argument(help="The milestone.")]
_SHOWN_LOGINS = 8


@app.add()
def milestones(
    options: Options,
    file: Annotated[Path | None, typer.Argument(help="A TOML file with all of them.")] = None,
    yes: Yes = False,
) -> None:
    """List the course's milestones, or replace them by those in a file."""
    from arena.hosting.access import CONSOLE
    from arena.hosting.course import milestones_file
    from arena.hosting.terms import terms

    if file:
        confirmed(partial(milestones_file.set_milestones, options.home, CONSOLE, file), yes)
    listing, local = (
        table(["Milestone", "Due", "From", "Marks"], ["Points"]),
        terms(options.home).local,
    )
    for it in milestones_file.milestones(options.home):
        cells = (
            it.name,
            local(it.deadline),
            it.download or "the site",
            ", ".join(map(str, it.goals)),
        )
        listing.add_row(*map(printable, cells), f"{it.points:g}")
    say(listing if listing.rows else "There are no milestones. See docs/organisers/milestones.md.")


@app.add(*CLUSTER)
def assess(options: Options, name: Name) -> None:
    """Play the bots that count for a milestone and have not played, and say what to check."""
    from arena.hosting.access import CONSOLE
    from arena.hosting.course import assessing

    try:
        with showing_progress(None, options.run()) as run:
            found = assessing.assess(options.home, CONSOLE, name, run)
    except KeyboardInterrupt:
        note("What was played is kept. To go on, run the same command.")
        raise
    tally = table(["Status"], ["Students", *map(printable, map(str, found.milestone.goals))])
    passes = Counter(
        (it.status, at)
        for it in found.results
        for at, (_, score) in enumerate(it.goals)
        if score.passed
    )
    for status, students in Counter(it.status for it in found.results).most_common():
        passed = (f"{passes[status, at]} passed" for at in range(len(found.milestone.goals)))
        tally.add_row(status, str(students), *passed)
    say(tally)
    doubts = table(["To check", "Why"], ["Points"])
    for it in (each for each in found.results if each.doubts):
        points = "" if it.points is None else f"{it.points:g}"
        doubts.add_row(printable(it.login), printable(" ".join(it.doubts)), points)
    if doubts.rows:
        say()
        say(doubts)
    _warn_of_ungraded(found)


@app.add()
def gradebook(
    options: Options,
    name: Name,
    reader: Annotated[
        Literal["teacher", "canvas", "moodle"], typer.Option("--for", help="Who is to read it.")
    ] = "teacher",
) -> None:
    """Print a milestone's grades as CSV: in full, or as Canvas or Moodle imports them."""
    from arena.hosting.access import CONSOLE
    from arena.hosting.course.assessing import assessment
    from arena.hosting.course.gradebooks import GRADEBOOKS

    found = assessment(options.home, CONSOLE, name)
    written = GRADEBOOKS[reader](found)
    write_csv(written.csv)
    _warn_of_ungraded(found)
    if written.unknown:
        note(
            f"Warning: the file leaves out {', '.join(written.unknown)}, for want of an id that"
            f" {reader.title()} knows them by. Give its export as a class list.",
            "yellow",
        )
    if doubtful := sum(bool(it.doubts) for it in found.results if it.points is not None):
        listing = command("contest", "assess", found.milestone.name)
        note(f"Check {counted(doubtful, 'grade')} before you publish. To list them: {listing}")


@app.add("workers")
def feedback(
    options: Options,
    name: Name,
    folder: Annotated[Path, typer.Argument(help="A new folder for the pages.")],
    logins: Annotated[list[str] | None, typer.Argument(help="Default: everyone.")] = None,
    rounds: Annotated[
        int, typer.Option(min=0, help="Look for habits in so many of each bot's rounds.")
    ] = 200,
) -> None:
    """Write each student a page with their result, faults and costliest habits."""
    from arena.hosting.access import CONSOLE
    from arena.hosting.course.assessing import assessment
    from arena.hosting.course.feedback import Feedback
    from arena.server.html.feedback_pages import write_feedback

    found = assessment(options.home, CONSOLE, name)
    found = found.of(logins) if logins else found
    with counting("pages written") as count:
        written = write_feedback(
            Feedback(options.home, rounds, options.workers), found, folder, count
        )
    say(f"Wrote {counted(written, 'page')} to {folder}.")
    _warn_of_ungraded(found)


def _warn_of_ungraded(found: Assessment) -> None:
    from arena.hosting.course.counting import Status

    logins = defaultdict(list)
    for it in (each for each in found.results if each.points is None):
        logins[it.counted.status].append(it.login)
    cures = {
        Status.UNSETTLED: f" {found.held_because}",
        Status.STALE: " Their deadline has passed since the download was read. Submit a new one.",
        Status.UNPLAYED: f" Play them: {command('contest', 'assess', found.milestone.name)}",
    }
    if found.held_because and Status.UNSETTLED not in logins and Status.NOT_DUE not in logins:
        note(f"Warning: a grade may yet change. {found.held_because}", "yellow")
    for status, its in logins.items():
        more = len(its[_SHOWN_LOGINS:])
        who = ", ".join(its[:_SHOWN_LOGINS]) + f" and {more} more" * bool(more)
        note(f"Warning: no grade for {who}: {status}.{cures.get(status, '')}", "yellow")
