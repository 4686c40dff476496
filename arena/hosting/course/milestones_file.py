"""Reads the teacher's file of milestones, and stores them in the contest."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import permutations
from pathlib import Path
from typing import Any

from sqlmodel import Session
from typing_extensions import TypedDict

from arena.contest.formats.pass_mark import Mark
from arena.contest.roster.entrants import Entrant, enter
from arena.contest.shipped import SAMPLES
from arena.errors import ArenaError
from arena.hosting.access import NotFoundError, Person, require_organiser
from arena.hosting.changes.questions import Consent, unattended
from arena.hosting.changes.recording import changing
from arena.hosting.identity.people import person_called
from arena.hosting.milestone import Goal, Milestone, milestones_in, store_milestones
from arena.hosting.terms import terms
from arena.hosting.times import read_time, require_time_zone
from arena.names import checked_name, key_of
from arena.store.home import Home, database_of
from arena.store.hosting_tables import ContestRow
from arena.text import did_you_mean, printable, typed_path
from arena.user_files.toml_file import as_windows_path, checked_table, read_toml

MOST_SERIES = 20_000
_DEFAULTS = {"missing": "zero", "late_penalty": 100, "series": 40, "run": 1}
_CAP = 16
"""By default, a result near its mark gets up to so many times the first series."""


class _SharedKeys(TypedDict, total=False):
    missing: str
    late_penalty: float
    series: int
    most_series: int


class _FileKeys(_SharedKeys, total=False):
    time_zone: str
    milestone: list[dict[str, object]]


class _MilestoneKeys(_SharedKeys, total=False):
    name: str
    column: str
    deadline: object
    download: str
    marks: list[dict[str, object]]
    extensions: dict[str, object]
    run: int


class _MarkKeys(TypedDict, total=False):
    against: str
    percent: float
    points: float


def stored_milestones(session: Session) -> list[Milestone]:
    return milestones_in(ContestRow.read(session).milestones)


def milestones(home: Home) -> list[Milestone]:
    """Return the contest's milestones, in the order of their deadlines."""
    with database_of(home).reading() as session:
        return stored_milestones(session)


def milestone_called(known: Sequence[Milestone], name: str) -> Milestone:
    if found := next((it for it in known if key_of(it.name) == key_of(name)), None):
        return found
    hint = did_you_mean(name, [it.name for it in known])
    hint = hint or " `arena contest milestones` lists them, or sets them from a file."
    raise NotFoundError(f"There is no milestone called {name!r:.80}.{hint}")


def set_milestones(
    home: Home, by: Person | None, file: Path, consent: Consent = unattended
) -> None:
    """Replace the milestones by those of the file, or raise `ArenaError` and change none."""
    require_organiser(by)
    written, now = read_toml(file, _FileKeys, str(file)), terms(home)
    with _at(str(file)):
        zone = require_time_zone(written.pop("time_zone", now.time_zone))
        reader, tables, found = _Reader(home, file.parent, zone), written.pop("milestone", []), []
        if tables and now.settings.rules.players != 2:
            raise ArenaError("Milestones are played at tables of two. Change that in arena.toml.")
        for number, table in enumerate(tables, 1):
            with _at(f"milestone {number}"):
                keys = _DEFAULTS | dict(written) | dict(checked_table(table, _MilestoneKeys))
                found.append(reader.milestone(keys))
        _require_apart(found)
    found.sort(key=lambda it: it.deadline)
    with changing(home, by, consent) as change:
        change.what, contest = f"set the milestones from {printable(file.name)}", change.contest
        granted = {key_of(it.name): it.granted for it in stored_milestones(change.session)}
        kept = [it.model_copy(update={"granted": granted.get(key_of(it.name), {})}) for it in found]
        contest.time_zone = zone
        store_milestones(change.session, contest, kept)


class _Reader:
    def __init__(self, home: Home, folder: Path, time_zone: str) -> None:
        self._home, self._folder, self._time_zone = home, folder, time_zone
        self._benchmarks = {
            (key_of(it.name), it.run, goal.against): goal.mark.benchmark
            for it in milestones(home)
            for goal in it.goals
        }

    def milestone(self, keys: dict[str, Any]) -> Milestone:
        _require(keys, "name", "deadline", "marks")
        keys["name"] = checked_name(keys["name"], "milestone")
        keys["missing"] = key_of(keys["missing"])
        if keys["missing"] not in ("zero", "earlier"):
            raise ArenaError(f'missing is "zero" or "earlier", not "{keys["missing"]:.40}".')
        if not (keys["late_penalty"] == 0 or 1 <= keys["late_penalty"] <= 100):
            raise ArenaError("late_penalty is in percent, up to 100. For a fifth, write 20.")
        cap = keys.setdefault("most_series", min(_CAP * keys["series"], MOST_SERIES))
        if not 2 <= keys["series"] <= cap <= MOST_SERIES:
            raise ArenaError(f"series is from 2 to most_series, which is up to {MOST_SERIES:,}.")
        column = " ".join(keys.get("column", "").split()) or keys["name"]
        if not (column[0].isalnum() and column.isprintable()):
            raise ArenaError("column is a heading, which begins with a letter or a digit.")
        deadline, download, goals = self._time(keys["deadline"]), keys.get("download"), []
        for number, table in enumerate(keys["marks"], 1):
            with _at(f"mark {number}"):
                goals.append(self._goal(dict(checked_table(table, _MarkKeys)), keys))
        return Milestone(
            **{key: keys[key] for key in ("name", "missing", "late_penalty", "run")},
            column=column,
            deadline=deadline,
            download=printable(str(self._path(download).resolve())) if download else None,
            goals=goals,
            extensions=dict(self._extensions(keys.get("extensions", {}), deadline)),
        )

    def _goal(self, keys: dict[str, Any], of: dict[str, Any]) -> Goal:
        _require(keys, "against", "percent")
        if not 1 <= keys["percent"] < 100:
            raise ArenaError("percent is from 1 to 99. For 60% of the rounds, write 60.")
        if not 0 <= (points := keys.get("points", 1)) <= 10_000:
            raise ArenaError("points is from 0 to 10,000.")
        against = keys["against"].strip()
        # A benchmark stays as it first was, so that no upgrade changes a grade that is given.
        known = self._benchmarks.get((key_of(of["name"]), of["run"], against))
        series, most = (of[key] + of[key] % 2 for key in ("series", "most_series"))
        benchmark = known or self._benchmark(against)
        mark = Mark(benchmark=benchmark, percent=keys["percent"], series=series, most_series=most)
        return Goal(against=against, mark=mark, points=points)

    def _benchmark(self, text: str) -> Entrant:
        bot, colon, parameters = text.partition(":")
        if sample := SAMPLES.get(key_of(bot)):  # even if a hand-in has taken its name
            text = f"{sample}{colon}{parameters}"
        elif bot and self._path(bot).exists():
            text = f"{self._path(bot).absolute()}{colon}{parameters}"
        first, *others = enter(self._home, [text])
        if others:
            raise ArenaError("against names several bots. Give each a mark of its own.")
        return first

    def _extensions(self, until: dict[str, object], deadline: float) -> Iterator[tuple[int, float]]:
        with database_of(self._home).reading() as session:
            for login, written in until.items():
                with _at(f"the extension of {login:.80}"):
                    if isinstance(written, dict):
                        raise ArenaError("Put a login that has a dot in quotes.")
                    if (moment := self._time(written)) <= deadline:
                        raise ArenaError("It must end after the deadline.")
                    yield person_called(session, login).id, moment

    def _time(self, written: object) -> float:
        if moment := read_time(str(written), self._time_zone):
            return moment
        raise ArenaError("The time is empty. Write it like 2027-03-01 17:00.")

    def _path(self, text: str) -> Path:
        return self._folder / typed_path(as_windows_path(text))


def _require(keys: dict[str, Any], *needed: str) -> None:
    if lacking := [key for key in needed if keys.get(key) in (None, [])]:
        raise ArenaError(f"It lacks {' and '.join(lacking)}.")


def _require_apart(found: Sequence[Milestone]) -> None:
    for one, other in permutations(found, 2):
        if key_of(one.name) == key_of(other.name) or one.column == other.column:
            raise ArenaError(f"{one.name} and {other.name} need names and columns that differ.")
        if one.download and other.download and Path(one.download).is_relative_to(other.download):
            raise ArenaError(f"{one.name} and {other.name} each need a download of their own.")


@contextmanager
def _at(place: str) -> Iterator[None]:
    """Begin the message of any refusal in the block with where in the file it arose."""
    try:
        yield
    except ArenaError as error:
        raise ArenaError(printable(f"{place}: {error}")) from None
