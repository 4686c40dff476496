"""Writes a milestone's results as CSV: in full for the teacher, or for a platform to import.

A platform's file has no row for someone without a grade, since an empty cell would erase one.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from arena.contest.formats.pass_mark import Score, candidate
from arena.errors import ArenaError
from arena.hosting.course.assessing import Assessment, Result
from arena.user_files.spreadsheet import as_csv, as_text

_CANVAS_TOTALS = re.compile("(Current|Final|Override) (Score|Points|Grade)")
_MOODLE_IDS: dict[str, Callable[[Result], str]] = {
    "Email address": lambda it: it.ids.get("email") or it.login * ("@" in it.login),
    "ID number": lambda it: it.ids.get("number", ""),
    "Username": lambda it: it.ids.get("login", "").lower(),
}


class Gradebook(NamedTuple):
    csv: str
    unknown: Sequence[str] = ()
    """These logins have a grade but no row, for want of an id that is theirs alone."""


def in_full(assessment: Assessment) -> Gradebook:
    goals = assessment.milestone.goals

    def cells(it: Result) -> list[str | float | None]:
        attempt, refused = it.counted.attempt, it.counted.refused
        played = it.counted.digest and candidate(it.counted.digest).name
        scores = [cell for score in it.scores for cell in _score_cells(score)]
        return [
            *(it.login, it.name, it.points, it.status, " ".join(it.doubts)),
            *(attempt.file_name if attempt else None, played),
            refused.summary if refused else None,
            *(scores or [None] * 5 * len(goals)),
        ]

    headings = ["login", "name", "points", "status", "to_check", "file", "played_as", "refused"]
    for goal in goals:
        headings += [
            f"{it}: {goal}" for it in ("passed", "percent", "series", "faults", "tournament")
        ]
    return Gradebook(as_csv([headings, *map(cells, assessment.results)]))


def _score_cells(score: Score) -> list[str | float]:
    passed = ("yes" if score.passed else "no") + ", in doubt" * score.is_in_doubt
    percent, series = score.percent, 2 * score.share.pairs
    return [passed, percent, series, score.faults.total(), score.tournament]


def for_canvas(assessment: Assessment) -> Gradebook:
    """Return the file for Grades, Import. Each row has an id, or Canvas would go by the name."""
    milestone = assessment.milestone
    if _CANVAS_TOTALS.search(milestone.column):
        raise ArenaError(f"Canvas takes {milestone.column} for a total. Set another column.")
    known, unknown = _identified(assessment, lambda it: it.ids.get("canvas", ""), "Canvas")
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", milestone.column],
        ["Points Possible", "", "", "", "", f"{milestone.points:g}"],
    ]
    for id_, it in known.items():
        others = (_harmless(it.ids.get(kind, "")) for kind in ("number", "login", "section"))
        rows.append([as_text(it.ids.get("listed_name", it.name)), id_, *others, _points(it)])
    return Gradebook(_plain_csv(rows), unknown)


def for_moodle(assessment: Assessment) -> Gradebook:
    """Return the file for Grades, Import, CSV file, with the kind of id that most students have.

    No id is left empty, since Moodle would give that row's grade to the student above.
    """
    heading = max(
        _MOODLE_IDS, key=lambda it: sum(map(bool, map(_MOODLE_IDS[it], assessment.results)))
    )
    known, unknown = _identified(assessment, _MOODLE_IDS[heading], "Moodle")
    column = assessment.milestone.column
    rows = [[id_, _points(it), _comment(it)] for id_, it in known.items()]
    return Gradebook(_plain_csv([[heading, column, f"{column} (feedback)"], *rows]), unknown)


GRADEBOOKS = {"teacher": in_full, "canvas": for_canvas, "moodle": for_moodle}


def _identified(
    assessment: Assessment, id_of: Callable[[Result], str], platform: str
) -> tuple[dict[str, Result], list[str]]:
    """Return the graded results by the platform's id, and the logins of those who have none."""
    holders = Counter(id_of(it).casefold() for it in assessment.results)
    graded = assessment.graded()
    known = {
        id_of(it): it
        for it in graded
        if _harmless(id_of(it)) and holders[id_of(it).casefold()] == 1
    }
    if not known:
        raise ArenaError(
            f"The class list has none of {platform}'s ids. Export the grades there, and give that"
            " file to `arena contest invite --list`."
        )
    return known, [it.login for it in graded if id_of(it) not in known]


def _points(result: Result) -> str:
    return f"{result.points:.10g}"


def _comment(result: Result) -> str:
    said = (
        f"{goal}: {'passed' if it.passed else 'not passed'}, {it.percent}%."
        for goal, it in result.goals
    )
    return " ".join([f"{result.status.capitalize()}.", *said])


def _harmless(cell: str) -> str:
    """Return an id as it is, since a platform must match it, unless it could be a formula."""
    return cell if re.match(r"\w", cell) else ""


def _plain_csv(rows: Iterable[Sequence[str]]) -> str:
    csv.writer(file := io.StringIO(), lineterminator="\n").writerows(rows)
    return file.getvalue()
