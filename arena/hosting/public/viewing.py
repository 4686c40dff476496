"""Decides who may see what of tournaments, rounds and logs.

A knockout is a show. Whatever would tell its results is refused here until they are revealed.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select

from arena.contest.formats import FORMATS
from arena.contest.reports import fault_logs
from arena.contest.rounds import records
from arena.contest.rounds.notes import notes_on
from arena.contest.rounds.records import StoredRound
from arena.contest.tournament import catalog
from arena.contest.tournament.catalog import Tournament
from arena.durak import Rules
from arena.errors import ArenaError, DatabaseError
from arena.hosting.access import ForbiddenError, NotFoundError, Person, require_signed_in
from arena.hosting.contestant import entries
from arena.hosting.terms import terms
from arena.referee.job import Meeting
from arena.store.home import Home, database_of
from arena.store.hosting_tables import ContestRow, EntryRow
from arena.store.tables import MAX_INTEGER, EntrantRow, MeetingRow, TournamentRow

SHOW_FORMATS = [name for name, each in FORMATS.items() if each.is_show]
IS_SHOW = col(TournamentRow.format).in_(SHOW_FORMATS)
IS_LISTED = col(TournamentRow.rated) | (IS_SHOW & ~col(TournamentRow.cancelled))
"""The site lists these tournaments. Matches, duels and cancelled tournaments are private."""
EVERY_SERIES = MAX_INTEGER
"""A show has this for its `revealed_series` once its last tie is revealed."""
_NOT_REVEALED = "That stays secret until the organisers reveal more of the knockout."


class PublicRound(NamedTuple):
    tournament: str
    series: int
    number: int
    players: int


class PublicRounds(NamedTuple):
    players: int
    last_series: int
    """Later series are secret, and so is whether there are any."""


def visible_name(home: Home, name: str) -> str:
    """Return the proper name of a tournament whose results are all public, or raise."""
    with database_of(home).reading() as session:
        row = listed_tournament(session, name)
    if not is_revealed(row):
        raise ForbiddenError(_NOT_REVEALED)
    return row.name


def visible_round(home: Home, person: Person | None, round_id: str) -> StoredRound:
    """Return a round without the bots' prints, and with one's own seeds and notes alone."""
    public_round(home, round_id)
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
        return notes_on(session, listed_tournament(session, name), series, number, _is_own(person))


def seats_to_analyse(home: Home, person: Person | None, round_id: str) -> list[int]:
    """Return the seats of a round whose notes the person may read, or none if analysis is off."""
    if person is None:
        return []
    name, series, _ = records.read_round_id(round_id)
    with database_of(home).reading() as session:
        row, contest = listed_tournament(session, name), ContestRow.read(session)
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
    last, asked = require_public_rounds(home, name).last_series, series or range(MAX_INTEGER)
    public = range(asked.start, min(asked.stop, last + 1))
    return (replace(stored, prints={}) for stored in records.export(home, name, series=public))


def logs(
    home: Home, person: Person | None, bot: str, tournament: str | None = None, limit: int = 10
) -> fault_logs.Logs:
    entries.require_owner(home, person, bot)
    hidden: list[int] = []
    if not require_signed_in(person).is_organiser:
        tournament = None if tournament is None else visible_name(home, tournament)
        with database_of(home).reading() as session:
            shows = session.exec(select(TournamentRow).where(IS_SHOW))
            hidden = [row.id for row in shows if not is_revealed(row)]
    return fault_logs.logs_without(home, bot, tournament, min(limit, 100), hidden)


def public_facts(
    session: Session, row: TournamentRow, facts: Tournament, unrestricted: bool = False
) -> Tournament:
    """Return a tournament's facts without those that are secret.

    A show's progress is hidden until it is revealed, since it would tell of level ties or a reset.
    """
    facts = replace(facts, problem=None)
    if not (unrestricted or is_revealed(row)):
        at_rest = replace(facts, is_playing=False, queued=False, seconds_left=None)
        return replace(at_rest, seed=None, series=0, series_done=0, series_in_play=0)
    return replace(facts, seed=None) if facts.seed and shares_an_open_seed(session, row) else facts


def shares_an_open_seed(session: Session, row: TournamentRow) -> bool:
    """Tell whether another tournament with the same deals may still be played.

    An author's matches often share a seed, so for one of those only listed tournaments count.
    """
    others = select(TournamentRow.id).where(
        TournamentRow.seed == row.seed, TournamentRow.id != row.id
    )
    others = others if _is_listed(row) else others.where(IS_LISTED)
    return session.exec(others.where(~col(TournamentRow.closed))).first() is not None


def listed_tournament(session: Session, name: str) -> TournamentRow:
    """Return a tournament that the site lists, or raise `NotFoundError` for any other."""
    row = catalog.tournament_called(session, name)  # the hint of `find` could name a private match
    if row is None or not _is_listed(row):
        raise NotFoundError(f"There is no tournament called {name:.80}.")
    return row


def is_revealed(row: TournamentRow) -> bool:
    """Tell whether all of a tournament's results may be told. Only a show keeps any back."""
    return _last_revealed(row) == EVERY_SERIES


def public_round(home: Home, round_id: str, unrestricted: bool = False) -> PublicRound:
    """Return where a round belongs, or raise if it is secret, whether or not it was played."""
    try:
        name, series, number = records.read_round_id(round_id)
    except ArenaError as error:
        raise NotFoundError(str(error)) from None
    players, last_series = require_public_rounds(home, name, unrestricted)
    if series > last_series:
        raise ForbiddenError(_NOT_REVEALED)
    return PublicRound(name, series, number, players)


def is_public_round(home: Home, round_id: str) -> bool:
    """Tell whether the site would show a round, if it was played."""
    try:
        public_round(home, round_id)
    except (ForbiddenError, NotFoundError):
        return False
    return True


def require_public_rounds(home: Home, name: str, unrestricted: bool = False) -> PublicRounds:
    """Return which rounds of a tournament are public, or raise if all are secret.

    A static report is `unrestricted`: it may hold a match, a duel, or a show that is not revealed.
    """
    with database_of(home).reading() as session:
        row = catalog.find(session, name) if unrestricted else listed_tournament(session, name)
        require_spent_deals(session, row)
    if not (last := EVERY_SERIES if unrestricted else _last_revealed(row)):
        raise ForbiddenError(_NOT_REVEALED)
    return PublicRounds(Rules.parse(row.rules).players, last)


def require_spent_deals(session: Session, row: TournamentRow) -> None:
    """Raise if a tournament's rounds could give away deals to come.

    A deck is stored only with all its mirrors, so only a shared seed can do that.
    """
    if shares_an_open_seed(session, row):
        raise ForbiddenError("These rounds are hidden until another with the same seed is closed.")


def _is_listed(row: TournamentRow) -> bool:
    return row.rated or (row.format in SHOW_FORMATS and not row.cancelled)


def _last_revealed(row: TournamentRow) -> int:
    return row.revealed_series if row.format in SHOW_FORMATS else EVERY_SERIES
