"""Lists and reports the tournaments as the public may see them."""

from dataclasses import dataclass, replace

from sqlmodel import Session, col, select

from arena.contest.formats import RUNG_FORMATS
from arena.contest.reports.reporting import Report, report
from arena.contest.tournament import catalog
from arena.hosting.public.viewing import shares_an_open_seed, visible_name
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


def listing(home: Home) -> Listing:
    """Return the public tournaments as they stand."""
    in_force = terms(home)
    with database_of(home).reading() as session:
        return Listing(terms=in_force, tournaments=_tournaments(session))


def public_report(home: Home, name: str, or_unrated: bool = False) -> Report:
    """Return a tournament's report without the logs of faults, which are for owners."""
    whole = report(home, name if or_unrated else visible_name(home, name))
    with database_of(home).reading() as session:
        return replace(whole, tournament=_public(session, whole.tournament), faults=[])


def _public(session: Session, tournament: catalog.Tournament) -> catalog.Tournament:
    if tournament.seed and shares_an_open_seed(session, catalog.find(session, tournament.name)):
        tournament = replace(tournament, seed=None)
    return replace(tournament, problem=None)


def _tournaments(session: Session) -> list[catalog.Tournament]:
    query = select(TournamentRow).where(col(TournamentRow.rated))
    query = query.order_by(col(TournamentRow.id).desc())
    is_rung = col(TournamentRow.format).in_(RUNG_FORMATS)
    rungs = session.exec(query.where(is_rung).limit(RECENT_RUNGS)).all()
    rows = sorted([*rungs, *session.exec(query.where(~is_rung))], key=lambda row: -row.id)
    return [_public(session, catalog.describe(session, row)) for row in rows]
