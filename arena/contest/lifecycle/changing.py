"""Changes to a tournament after its start: adding to it, and closing it."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from sqlmodel import Session

from arena.contest.play.runner import running
from arena.contest.roster.entrants import Entrant, enter
from arena.contest.roster.preflight import make_ready
from arena.contest.settings import Settings
from arena.contest.tournament import catalog, groups
from arena.contest.tournament.schedule import Lineup, pass_size, schedule
from arena.contest.tournament.stop_rules import PassEnds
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
            row = _extendable(session, name, bool(bots), budget)
            old = catalog.entrants_of(session, row)
            had = Counter(meeting.lineup for meeting, _ in catalog.meetings_of(session, row))
        settings = _extended(catalog.settings_of(row), had, series, budget)
        new = enter(home, bots, beside=[Entrant.of(each) for each in old]) if bots else []
        make_ready(home, new, settings)
        passes = _passes(row, old, len(new), settings.rules.players)
        if not (series or budget):  # what a budget has cut from the others' schedule stays cut
            passes = _only(passes, lambda group: max(group) >= len(old))
        if not passes:
            raise ArenaError(f"{row.name} has too few bots that are not benched to play on.")
        lineups, size = schedule(passes, settings, had), pass_size(passes)
        with database_of(home).writing() as session:
            row = _extendable(session, name, bool(bots), budget)  # it may be closed by now
            row.settings = row.settings | {
                "budget": None if budget is None else row.seconds_played + budget,
                "pass_size": size,
                # Those who are behind catch up first, so whole passes are counted from the end.
                "pass_offset": (had.total() + len(lineups)) % size,
            }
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
        last = pass_ends(row).at_or_after(catalog.last_played(session, row))
        catalog.cut_schedule(session, row, last)
        row.settings = row.settings | {"budget": None}


def pass_ends(row: TournamentRow) -> PassEnds:
    """Only a schedule with a budget is made of passes."""
    if not row.settings["budget"]:
        return PassEnds()
    return PassEnds(row.settings.get("pass_size", 1), row.settings.get("pass_offset", 0))


def _extendable(
    session: Session, name: str, adding_bots: bool, budget: float | None
) -> TournamentRow:
    row = catalog.find(session, name)
    if row.closed:
        raise ArenaError(
            f"{row.name} is closed: its seed is public, so no more can be played in it."
        )
    if row.format in ("duel", "ladder") or (adding_bots and row.format == "match"):
        raise ArenaError(f"A {row.format} cannot be extended in that way. Start another.")
    # A budget cuts off the end of the schedule, so it cannot share one with another extension.
    if (budget or row.settings["budget"]) and not catalog.describe(session, row).is_finished:
        raise ArenaError(
            f"{row.name} is not finished, and a budget covers one stretch of play alone. First"
            " finish it with `arena tournament resume`, or `arena tournament resume --wrap-up`."
        )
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
    """Who meets whom from now on. No benched bot does."""
    benched = {each.number for each in old if each.benched_after is not None}
    bots = [bot for bot in range(len(old) + newcomers) if bot not in benched]
    if benchmarks := [each.number for each in old if each.is_benchmark]:
        passes = groups.against([bot for bot in bots if bot not in benchmarks], benchmarks, players)
    elif players == 2:
        pairs = groups.everyone(len(bots), players) if len(bots) > 1 else []
        passes = [[(bots[one], bots[other]) for one, other in each] for each in pairs]
    else:
        # Larger groups depend on the size of the field, so the first ones are kept as they were.
        first = row.settings["first_entrants"]
        passes = groups.everyone(first, players)
        for late in range(first, len(old) + newcomers):
            passes += groups.against([late], range(late), players)
    return _only(passes, benched.isdisjoint)


def _only(passes: groups.Passes, is_wanted: Callable[[groups.Group], bool]) -> groups.Passes:
    return [kept for each in passes if (kept := list(filter(is_wanted, each)))]
