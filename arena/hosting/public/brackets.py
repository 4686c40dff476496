"""Gives a knockout's bracket as far as the reader may know it."""

from dataclasses import dataclass, replace

from arena.contest.reports.tie_reports import Side, Tie, TieReport, tie_report
from arena.contest.rounds.records import StoredRound, find_round
from arena.contest.tournament.catalog import Tournament, describe
from arena.hosting.access import NotFoundError, Person
from arena.hosting.public import viewing
from arena.store.home import Home, database_of


@dataclass(frozen=True, kw_only=True)
class Bracket:
    tournament: Tournament
    report: TieReport
    revealed: int
    """The public knows the ties up to this number."""
    last_series: int
    """The public may watch the series up to this number."""

    @property
    def is_revealed(self) -> bool:
        return self.last_series == viewing.EVERY_SERIES


def is_show(home: Home, name: str) -> bool:
    """Tell whether a listed tournament has a bracket, or raise `NotFoundError`."""
    with database_of(home).reading() as session:
        return viewing.listed_tournament(session, name).format in viewing.SHOW_FORMATS


def bracket(home: Home, name: str, presenter: Person | None = None) -> Bracket:
    """Return what is revealed of a knockout. An organiser who presents it gets all its ties."""
    with database_of(home).reading() as session:
        row = viewing.listed_tournament(session, name)
        facts = viewing.public_facts(session, row, describe(session, row))
    if row.format not in viewing.SHOW_FORMATS:
        raise NotFoundError(f"{row.name} is not a knockout, so it has no bracket to show.")
    report = tie_report(home, row.name)
    if not (presenter and presenter.is_organiser and report.winner):
        report = as_revealed(report, row.revealed_ties)
    return Bracket(
        tournament=facts, report=report, revealed=row.revealed_ties, last_series=row.revealed_series
    )


def deciding_round(home: Home, name: str, number: int, presenter: Person | None) -> StoredRound:
    """Return the round that decided a tie, or raise if the reader's bracket has none."""
    with database_of(home).reading() as session:
        viewing.require_spent_deals(session, viewing.listed_tournament(session, name))
    for tie in bracket(home, name, presenter).report.ties:
        if tie.number == number and tie.deciding_round:
            return find_round(home, tie.deciding_round)
    raise NotFoundError(f"No round of tie {number} is revealed.")


def as_revealed(report: TieReport, last: int) -> TieReport:
    """Return the report with nothing that follows from the results of ties after `last`."""
    if report.winner and last >= report.ties[-1].number:
        return report
    secret = {tie.number for tie in report.ties if tie.number > last and len(tie.sides) > 1}

    def before_play(side: Side) -> Side:
        side = replace(side, series_won=0, rounds_won=0)
        is_known = secret.isdisjoint((side.winner_of, side.loser_of))
        return side if is_known else replace(side, bot=None, seed=None)

    def undecided(tie: Tie) -> Tie:
        unplayed = replace(tie, series=(), extra_pairs=0, deciding_round=None)
        sides = tuple(map(before_play, tie.sides))
        return replace(unplayed, sides=sides, winner=None, decided_by=None, explanation="")

    # Whether a reset follows the grand final tells who won that.
    final = next(tie.number for tie in report.ties if tie.bracket == "final")
    ties = [tie for tie in report.ties if tie.number <= final or final not in secret]
    ties = [undecided(tie) if tie.number in secret else tie for tie in ties]
    return replace(report, ties=ties, winner=None, places=[])
