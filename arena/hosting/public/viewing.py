"""Decides who may see what of tournaments, rounds and logs."""

from collections.abc import Iterator
from dataclasses import replace

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select

from arena.contest.reports import fault_logs
from arena.contest.rounds import records
from arena.contest.rounds.notes import notes_on
from arena.contest.rounds.records import StoredRound
from arena.contest.tournament import catalog
from arena.durak import Rules
from arena.errors import ArenaError, DatabaseError
from arena.hosting.access import ForbiddenError, NotFoundError, Person, require_signed_in
from arena.hosting.contestant import entries
from arena.hosting.terms import terms
from arena.names import key_of
from arena.referee.job import Meeting
from arena.store.home import Home, database_of
from arena.store.hosting_tables import ContestRow, EntryRow
from arena.store.tables import EntrantRow, MeetingRow, TournamentRow


def visible_name(home: Home, name: str) -> str:
    """Return the proper name of a rated tournament, or raise `NotFoundError` for any other."""
    with database_of(home).reading() as session:
        return _visible(session, name).name


def visible_round(home: Home, person: Person | None, round_id: str) -> StoredRound:
    """Return a round without the bots' prints, and with one's own seeds and notes alone."""
    require_public_rounds(home, round_id.rsplit(":", 2)[0])
    try:
        stored = records.find_round(home, round_id)
    except DatabaseError:
        raise
    except ArenaError as error:
        raise NotFoundError(str(error)) from None
    alias = entries.own_entry(home, person).alias if person and person.entry_id else None
    own = {
        seat: seed
        for seat, seed in stored.seat_seeds.items()
        if stored.bots[seat].partition("@")[0] == alias or (person and person.is_organiser)
    }
    return replace(stored, prints={}, seat_seeds=own, notes=own_notes(home, person, round_id))


def own_notes(home: Home, person: Person | None, round_id: str) -> dict[int, str]:
    """Return the notes of the person's entry on a round. Organisers get those of no entry's bot."""
    if person is None:
        return {}
    name, series, number = records.read_round_id(round_id)
    with database_of(home).reading() as session:
        return notes_on(session, _visible(session, name), series, number, _is_own(person))


def seats_to_analyse(home: Home, person: Person | None, round_id: str) -> list[int]:
    """Return the seats of a round whose notes the person may read, or none if analysis is off."""
    if person is None:
        return []
    name, series, _ = records.read_round_id(round_id)
    with database_of(home).reading() as session:
        row, contest = _visible(session, name), session.get(ContestRow, 1) or ContestRow()
        before, rotation = divmod(series - 1, Rules.parse(row.rules).players)
        meeting = session.get(MeetingRow, (row.id, before + 1))
        if meeting is None or not contest.analysis_share:
            return []
        seated = Meeting(meeting.number, meeting.lineup).seats(rotation)
        entrants = select(EntrantRow.number).where(EntrantRow.tournament_id == row.id)
        own = set(session.exec(entrants.where(_is_own(person))))
    return [seat for seat, entrant in enumerate(seated) if entrant in own]


def round_to_analyse(
    home: Home, person: Person | None, round_id: str
) -> tuple[StoredRound, list[int], int]:
    """Return a round, the person's seats in it, and the percent of a core that analysis may use."""
    require_signed_in(person)
    stored = visible_round(home, None, round_id)
    if not (share := terms(home).analysis_share):
        raise ForbiddenError("The organisers have turned analysis off.")
    if not (seats := seats_to_analyse(home, person, round_id)):
        raise ForbiddenError("A bot's chances are for the members of its entry only.")
    return stored, seats, share


def _is_own(person: Person) -> ColumnElement[bool]:
    """Return the condition that an entrant is the person's entry, or for an organiser nobody's."""
    aliases = select(EntryRow.alias).where(col(EntryRow.alias).is_not(None))
    if not person.is_organiser:
        aliases = aliases.where(EntryRow.id == person.entry_id)
    is_entered = (col(EntrantRow.version) > 0) & col(EntrantRow.name).in_(aliases)
    return ~is_entered if person.is_organiser else is_entered


def export(home: Home, name: str, series: range | None = None) -> Iterator[StoredRound]:
    require_public_rounds(home, name)
    return (replace(stored, prints={}) for stored in records.export(home, name, series=series))


def logs(
    home: Home, person: Person | None, bot: str, tournament: str | None = None, limit: int = 10
) -> fault_logs.Logs:
    entries.require_owner(home, person, bot)
    if tournament is not None and not require_signed_in(person).is_organiser:
        tournament = visible_name(home, tournament)
    return fault_logs.logs(home, bot, tournament, limit=min(limit, 100))


def shares_an_open_seed(session: Session, row: TournamentRow) -> bool:
    """Tell whether another tournament with the same deals may still be played.

    An author's matches often share a seed, so for an unrated one only rated tournaments count.
    """
    others = select(TournamentRow.id).where(
        TournamentRow.seed == row.seed, TournamentRow.id != row.id
    )
    others = others if row.rated else others.where(col(TournamentRow.rated))
    return session.exec(others.where(~col(TournamentRow.closed))).first() is not None


def tournament_called(session: Session, name: str) -> TournamentRow | None:
    """Return the tournament or None. The hint of `catalog.find` could name a private match."""
    return session.exec(select(TournamentRow).where(TournamentRow.key == key_of(name))).first()


def _visible(session: Session, name: str) -> TournamentRow:
    row = tournament_called(session, name)
    if row is None or not row.rated:
        raise NotFoundError(f"There is no tournament called {name:.80}.")
    return row


def require_public_rounds(home: Home, name: str, or_unrated: bool = False) -> Rules:
    """Return a tournament's rules, or raise if its rounds could give away deals to come.

    A deck is stored only with all its mirrors, so only a shared seed can do that. Matches and
    duels are private, unless the home's owner publishes one, and so asks `or_unrated`.
    """
    with database_of(home).reading() as session:
        row = catalog.find(session, name) if or_unrated else _visible(session, name)
        if shares_an_open_seed(session, row):
            raise ForbiddenError(
                "These rounds are hidden until another with the same seed is closed."
            )
        return Rules.parse(row.rules)
