"""Reveals a finished knockout to the public, tie by tie or all at once, and hides it again."""

from sqlmodel import select

from arena.contest.reports.tie_reports import Tie
from arena.errors import ArenaError
from arena.hosting.access import Person, log_act, require_organiser
from arena.hosting.changes.questions import Consent, unattended
from arena.hosting.changes.recording import changing
from arena.hosting.public import brackets, viewing
from arena.store.home import Home, database_of
from arena.store.tables import TournamentRow


def how_far_revealed(home: Home, by: Person | None) -> dict[str, str]:
    """Return "none", "some" or "all" for each knockout, by its name."""
    require_organiser(by)
    query = select(TournamentRow).where(viewing.IS_SHOW)
    with database_of(home).reading() as session:
        return {
            row.name: "all" if viewing.is_revealed(row) else "some" if row.revealed_ties else "none"
            for row in session.exec(query)
        }


def reveal(home: Home, by: Person | None, name: str, last: int) -> None:
    """Make the ties up to number `last` public. What is public already stays so."""
    ties = _all_ties(home, by, name)
    if not 1 <= last <= len(ties):
        raise ArenaError(f"The ties of {name} are numbered from 1 to {len(ties)}.")
    with database_of(home).writing() as session:
        row = viewing.listed_tournament(session, name)
        if last > row.revealed_ties:
            log_act(session, by, f"revealed {row.name} up to tie {last}")
            _store(row, ties, last)


def set_revealed(
    home: Home, by: Person | None, name: str, revealed: bool, consent: Consent = unattended
) -> None:
    """Make all of a knockout public, or hide all of it again, as after a rehearsal."""
    ties = _all_ties(home, by, name)
    with changing(home, by, consent) as change:
        row = viewing.listed_tournament(change.session, name)
        change.what = f"{'revealed' if revealed else 'hid'} all of {row.name}"
        change.remark(f"{'Anyone' if revealed else 'No visitor'} can see who won {row.name}.")
        _store(row, ties, len(ties) if revealed else 0)


def _all_ties(home: Home, by: Person | None, name: str) -> list[Tie]:
    report = brackets.bracket(home, name, require_organiser(by)).report
    if report.winner is None:
        raise ArenaError(f"{report.name} is not finished. It can be revealed once it is.")
    return report.ties


def _store(row: TournamentRow, ties: list[Tie], last: int) -> None:
    """Make the ties up to `last` public, and their series as far as the first of a secret tie.

    Later series stay hidden, since a gap in their numbers would show how long a secret tie was.
    """
    row.revealed_ties, row.revealed_series = last, viewing.EVERY_SERIES
    if last < len(ties):
        secret = min((it for tie in ties[last:] for it in tie.series), default=viewing.EVERY_SERIES)
        public = (it for tie in ties[:last] for it in tie.series if it < secret)
        row.revealed_series = max(public, default=0)
