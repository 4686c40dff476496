"""Lists and reports the tournaments as the public may see them."""

from dataclasses import dataclass, replace

from sqlmodel import Session, col, select

from arena.contest.formats import RUNG_FORMATS
from arena.contest.reports.reporting import Report, report
from arena.contest.reports.tie_reports import TieReport, tie_report
from arena.contest.ties.stored import terms_of
from arena.contest.tournament import catalog
from arena.hosting.public.viewing import IS_LISTED, public_facts, visible_name
from arena.hosting.terms import Terms, terms
from arena.store.home import Home, database_of
from arena.store.tables import TournamentRow

RECENT_RUNGS = 10


@dataclass(frozen=True, kw_only=True)
class Listing:
    """A Listing holds the public tournaments and how far each is. It needs no ratings."""

    terms: Terms
    tournaments: list[catalog.Tournament]
    """The latest comes first. Of the ladder's, only the last few are listed."""

    @property
    def rungs(self) -> list[catalog.Tournament]:
        """Return the tournaments that the arena started by itself."""
        return [each for each in self.tournaments if each.format in RUNG_FORMATS]


@dataclass(frozen=True, kw_only=True)
class PublicReport(Report):
    ties: TieReport | None
    """Only a knockout or a Swiss tournament has them."""


def listing(home: Home) -> Listing:
    """Return the public tournaments as they stand."""
    in_force = terms(home)
    with database_of(home).reading() as session:
        return Listing(terms=in_force, tournaments=_tournaments(session))


def public_report(home: Home, name: str, unrestricted: bool = False) -> PublicReport:
    """Return a tournament's report without the logs of faults, which are for owners."""
    whole = report(home, name if unrestricted else visible_name(home, name))
    with database_of(home).reading() as session:
        row = catalog.find(session, name)
        facts = public_facts(session, row, whole.tournament, unrestricted)
    ties = tie_report(home, name) if terms_of(row) else None
    return PublicReport(**vars(replace(whole, tournament=facts, faults=[])), ties=ties)


def _tournaments(session: Session) -> list[catalog.Tournament]:
    query = select(TournamentRow).where(IS_LISTED)
    query = query.order_by(col(TournamentRow.id).desc())
    is_rung = col(TournamentRow.format).in_(RUNG_FORMATS)
    rungs = session.exec(query.where(is_rung).limit(RECENT_RUNGS)).all()
    rows = sorted([*rungs, *session.exec(query.where(~is_rung))], key=lambda row: -row.id)
    return [public_facts(session, row, catalog.describe(session, row)) for row in rows]
