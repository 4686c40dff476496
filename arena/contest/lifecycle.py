"""Changes to a tournament after its start: adding to it, and closing it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sqlmodel import Session

from arena.contest import catalog, groups
from arena.contest.entrants import Entrant, enter
from arena.contest.planning import make_ready
from arena.contest.runner import running
from arena.contest.schedule import Lineup, schedule
from arena.contest.settings import Settings
from arena.errors import ArenaError
from arena.store.home import Home, database_of
from arena.store.tables import EntrantRow, TournamentRow


def add_to(
    home: Home, name: str, bots: Sequence[str | Path], series: int, budget: float | None
) -> None:
    """Only meetings are added, after all the others, so nothing is played again."""
    if series < 0 or not (bots or series or budget):
        raise ArenaError("Say what to add: bots, --series or --budget.")
    with database_of(home).reading() as session:
        row = catalog.find(session, name)
    with running(home, row):
        with database_of(home).reading() as session:
            row = _extendable(session, name, adding_bots=bool(bots))
            old = catalog.entrants_of(session, row)
            had = Counter(meeting.lineup for meeting, _ in catalog.meetings_of(session, row))
        settings = _extended(catalog.settings_of(row), had, series, budget)
        new = enter(home, bots, beside=[Entrant.of(each) for each in old])
        make_ready(home, new, settings)
        passes = _passes(row, old, len(new), settings.rules.players)
        lineups = schedule(passes, settings, had) if passes else []
        with database_of(home).writing() as session:
            row = catalog.find(session, name)
            spent_by_then = None if budget is None else row.seconds_played + budget
            row.settings = row.settings | {"budget": spent_by_then}
            catalog.add_entrants(session, row, new, first=len(old))
            catalog.add_meetings(session, row, lineups, first=had.total() + 1)


def close(home: Home, name: str) -> catalog.Tournament:
    """End a finished tournament for good. Its seed is public from then on."""
    with database_of(home).writing() as session:
        row = catalog.find(session, name)
        if not catalog.describe(session, row).is_finished:
            raise ArenaError(
                f"{row.name} is not finished, and its seed would give away the deals to come."
                " Finish it with `arena tournament resume`, or `arena tournament resume --wrap-up`."
            )
        row.closed = True
        return catalog.describe(session, row)


def wrap_up(home: Home, name: str) -> None:
    """Drop the part of the schedule that is not begun, but for the rest of a budget's pass."""
    with database_of(home).reading() as session:
        row = catalog.find(session, name)
    with running(home, row), database_of(home).writing() as session:
        row = catalog.find(session, name)
        size = row.settings.get("pass_size", 1) if row.settings["budget"] else 1
        catalog.cut_schedule(session, row, -(-catalog.last_played(session, row) // size) * size)
        row.settings = row.settings | {"budget": None}


def _extendable(session: Session, name: str, adding_bots: bool) -> TournamentRow:
    row = catalog.find(session, name)
    if row.closed:
        raise ArenaError(
            f"{row.name} is closed: its seed is public, so no more can be played in it."
        )
    if row.format in ("duel", "ladder") or (adding_bots and row.format == "match"):
        raise ArenaError(f"A {row.format} cannot be extended in that way. Start another.")
    return row


def _extended(
    settings: Settings, had: Counter[Lineup], series: int, budget: float | None
) -> Settings:
    """More series count from what was played, which under a budget may be less than was asked."""
    played = max(had.values(), default=0) * settings.series_unit
    wanted = None if budget and not series else played + series or None
    return replace(settings, series=wanted, budget=budget)


def _passes(
    row: TournamentRow, old: Sequence[EntrantRow], newcomers: int, players: int
) -> groups.Passes:
    """The groups of the first schedule, and then those of each late entrant in turn."""
    first = row.settings["first_entrants"]
    benchmarks = [each.number for each in old if each.is_benchmark]
    if benchmarks:
        candidates = [at for at in range(len(old) + newcomers) if at not in benchmarks]
        passes = groups.against(candidates, benchmarks, players)
    else:
        passes = groups.everyone(first, players)
        for late in range(first, len(old) + newcomers):
            passes += groups.against([late], range(late), players)
    benched = {each.number for each in old if each.benched_after is not None}
    kept = ([group for group in each if benched.isdisjoint(group)] for each in passes)
    return list(filter(None, kept))
