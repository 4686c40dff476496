"""Changes a tournament after its start: adds to it, cuts it short, or closes it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from sqlmodel import Session

from arena.contest.formats import FORMATS
from arena.contest.formats.interface import Bots
from arena.contest.play.runner import running
from arena.contest.roster.console_log import log_command_in
from arena.contest.roster.entrants import Entrant, enter, variant_count
from arena.contest.roster.preflight import make_ready
from arena.contest.settings import Settings
from arena.contest.tournament import catalog, groups
from arena.contest.tournament.schedule import pass_size, schedule
from arena.contest.tournament.stored_settings import change_settings, settings_of, stored_settings
from arena.errors import ArenaError
from arena.store.home import Home, database_of
from arena.store.hosting_tables import ContestRow
from arena.store.results import Lineup
from arena.store.tables import TournamentRow


def add_to(home: Home, name: str, bots: Bots, series: int, budget: float | None) -> None:
    """Add entrants, series or time. The new meetings come last, so nothing is played again."""
    if series < 0 or not (bots or series or budget):
        raise ArenaError("Say what to add: bots, --series or --budget.")
    with database_of(home).reading() as session:
        row = catalog.find(session, name)
    with running(home, row):
        with database_of(home).reading() as session:
            row = _unclosed(session, name)
            old = catalog.entrants_of(session, row)
            passes = FORMATS[row.format].extension(row, old, variant_count(bots))
            _check_budget(session, row, budget)
            is_final = row.name == ContestRow.read(session).final
            had = Counter(meeting.lineup for meeting, _ in catalog.meetings_of(session, row))
        benched = {each.number for each in old if each.benched_after is not None}
        passes = _only(passes, benched.isdisjoint)
        settings = _extended(settings_of(row), had, series, budget)
        new = enter(home, bots, beside=[Entrant.of(each) for each in old]) if bots else []
        if is_final and (again := {it.name for it in new} & {it.name for it in old}):
            raise ArenaError(
                f"{min(again)} is in the final already, and the grades need one place for each bot."
                " For its new version, start a second final."
            )
        make_ready(home, new, settings)
        if not (series or budget):  # what a budget has cut from the others' schedule stays cut
            passes = _only(passes, lambda group: max(group) >= len(old))
        if not passes:
            raise ArenaError(f"{row.name} has too few bots that are not benched to play on.")
        lineups, size = schedule(passes, settings, had), pass_size(passes)
        with database_of(home).writing() as session:
            row = _unclosed(session, name)  # it may be closed by now
            _check_budget(session, row, budget)
            change_settings(
                row,
                budget=None if budget is None else row.seconds_played + budget,
                pass_size=size,
                # Those who are behind catch up first, so whole passes are counted from the end.
                pass_offset=(had.total() + len(lineups)) % size,
            )
            catalog.add_entrants(session, row, new, first=len(old))
            catalog.add_meetings(session, row, lineups, first=had.total() + 1)
            if is_final:
                log_command_in(session, f"extended the final {row.name}")


def close(home: Home, name: str) -> catalog.Tournament:
    """End a finished tournament for good, and return it with its seed, which is now public."""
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
    if not FORMATS[row.format].can_wrap_up:
        raise ArenaError(f"{row.name} has no result until its end. Resume it without --wrap-up.")
    with running(home, row), database_of(home).writing() as session:
        row = catalog.find(session, name)
        last = stored_settings(row).pass_ends.at_or_after(catalog.last_played(session, row))
        catalog.cut_schedule(session, row, last)


def _unclosed(session: Session, name: str) -> TournamentRow:
    row = catalog.find(session, name)
    if row.closed:
        raise ArenaError(
            f"{row.name} is closed: its seed is public, so no more can be played in it."
        )
    return row


def _check_budget(session: Session, row: TournamentRow, budget: float | None) -> None:
    # A budget cuts off the end of the schedule, so it cannot share one with another extension.
    if (budget or stored_settings(row).budget) and not catalog.describe(session, row).is_finished:
        raise ArenaError(
            f"{row.name} is not finished, and a budget covers one stretch of play alone. First"
            " finish it with `arena tournament resume`, or `arena tournament resume --wrap-up`."
        )


def _extended(
    settings: Settings, had: Counter[Lineup], series: int, budget: float | None
) -> Settings:
    """More series count from what was played, which under a budget may be less than was asked."""
    played = max(had.values(), default=0) * settings.series_unit
    wanted = None if budget and not series else played + series or None
    return replace(settings, series=wanted, budget=budget)


def _only(passes: groups.Passes, is_wanted: Callable[[groups.Group], bool]) -> groups.Passes:
    return [kept for each in passes if (kept := list(filter(is_wanted, each)))]
