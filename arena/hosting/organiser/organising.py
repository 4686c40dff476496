"""Carries out what an organiser does to entries and to play, and logs each act."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from sqlmodel import Session, col, select

from arena.contest.configuration import default_settings
from arena.contest.formats import RUNG_FORMATS
from arena.contest.formats.round_robin import RoundRobin
from arena.contest.lifecycle.creating import add_tournament
from arena.contest.roster import submitted
from arena.contest.roster.preflight import active_bots
from arena.contest.shipped import SAMPLES
from arena.contest.submission.submitting import submit
from arena.contest.tournament import catalog
from arena.errors import ArenaError
from arena.hosting.access import NotFoundError, Person, log_act, require_organiser
from arena.hosting.contestant import entries, uploads
from arena.hosting.identity.people import people, person_called
from arena.hosting.public.viewing import tournament_called
from arena.hosting.terms import contest_row, local_time, read_time
from arena.store.home import Home, database_of
from arena.store.hosting_tables import ActRow, ContestRow, EntryRow
from arena.store.tables import MAX_INTEGER, BotRow, TournamentRow

SEED_LENGTH = 32


class Act(NamedTuple):
    number: int
    at: float
    who: str
    what: str


class BotWithMembers(NamedTuple):
    bot: submitted.Bot
    members: list[str]
    """These are the members' names. A bot with none belongs to the organisers."""


def acts(home: Home, by: Person | None, limit: int = 500, before: int | None = None) -> list[Act]:
    """Return the latest acts first, or the latest `before` the one with that number."""
    require_organiser(by)
    query = select(ActRow).where(ActRow.id < min(max(before or MAX_INTEGER, 0), MAX_INTEGER))
    with database_of(home).reading() as session:
        rows = session.exec(query.order_by(col(ActRow.id).desc()).limit(limit))
        return [Act(number=row.id, at=row.at, who=row.who, what=row.what) for row in rows]


def bots(home: Home, by: Person | None) -> list[BotWithMembers]:
    """Return every bot with its members, sorted by name."""
    members = defaultdict(list)
    for each in people(home, by):
        members[each.alias].append(each.person.name)
    return [BotWithMembers(bot, members[bot.name]) for bot in submitted.bots(home)]


def queue_length(home: Home, by: Person | None) -> int:
    require_organiser(by)
    with database_of(home).reading() as session:
        return uploads.waiting(session)


def set_extension(home: Home, by: Person | None, login: str, until: str) -> None:
    """Extend the deadline for that person's whole entry. An empty time undoes that."""
    with database_of(home).writing() as session:
        require_organiser(by)
        contest, person = contest_row(session), person_called(session, login)
        if person.entry_id is None:
            raise ArenaError(f"{person.login} is an organiser, and has no entry.")
        moment = read_time(until, contest.time_zone)
        if moment and (contest.deadline is None or moment <= contest.deadline):
            raise ArenaError("An extension needs a deadline, and must end after it.")
        session.get_one(EntryRow, person.entry_id).extension = moment
        until = local_time(moment, contest.time_zone) if moment else "none"
        log_act(session, by, f"set the extension of {person.login} to {until}")


def add_sample_as_staff(home: Home, by: Person | None, sample: str) -> None:
    require_organiser(by)
    if sample not in SAMPLES:
        raise NotFoundError(f"The samples are {', '.join(SAMPLES)}.")
    uploads.require_fit_server(home)
    submit(home, SAMPLES[sample])
    set_staff(home, by, sample, True)


def set_staff(home: Home, by: Person | None, name: str, is_staff: bool) -> None:
    """Say whether a bot is a staff bot: a benchmark that is rated, but takes no place."""
    with database_of(home).writing() as session:
        log_act(session, by, f"made {name} {'a' if is_staff else 'no longer a'} staff bot")
        _bot(session, name).is_staff = is_staff


def set_disqualified(home: Home, by: Person | None, name: str, disqualified: bool) -> None:
    """Disqualify or reinstate a bot. A disqualified bot's rounds are kept, but not rated."""
    with database_of(home).writing() as session:
        log_act(session, by, f"{'disqualified' if disqualified else 'reinstated'} {name}")
        _bot(session, name).disqualified = disqualified


def set_frozen(home: Home, by: Person | None, frozen: bool) -> None:
    """Stop or allow uploads. What is queued is still judged, and the final waits for it."""
    with database_of(home).writing() as session:
        log_act(session, by, "froze the entries" if frozen else "opened the entries again")
        contest_row(session).frozen = frozen


def set_ladder(home: Home, by: Person | None, on: bool) -> None:
    with database_of(home).writing() as session:
        log_act(session, by, "started the ladder" if on else "paused the ladder")
        contest_row(session).ladder_on = on


def tournaments(home: Home, by: Person | None) -> list[catalog.Tournament]:
    """Return the rated tournaments, the latest first, without the ladder's."""
    require_organiser(by)
    query = select(TournamentRow).where(col(TournamentRow.rated))
    query = query.where(col(TournamentRow.format).not_in(RUNG_FORMATS))
    with database_of(home).reading() as session:
        rows = session.exec(query.order_by(col(TournamentRow.id).desc())).all()
        return [catalog.describe(session, row) for row in rows]


def start_tournament(
    home: Home,
    by: Person | None,
    *,
    name: str | None = None,
    series: int | None = None,
    budget: float | None = None,
    seed: str | None = None,
    is_final: bool = False,
) -> str:
    """Queue a round robin of all the bots. The final takes each entry's final version."""
    require_organiser(by)
    settings = replace(default_settings(home), series=series, budget=budget, seed=seed)
    field = active_bots(home, settings.rules)
    with database_of(home).reading() as session:
        if seed is not None:
            require_secret(session, seed)
        if is_final:
            field = _finalists(session, field)
        if name and tournament_called(session, name):
            raise ArenaError(f"There is already a tournament called {name}. Choose another name.")
    if len(field) < settings.rules.players:
        raise ArenaError(
            f"A tournament needs {settings.rules.players} bots, and there are {len(field)}."
            " Add a staff bot, or wait for entries."
        )
    plan = RoundRobin().plan(home, field, settings)
    with database_of(home).writing() as session:
        row = add_tournament(session, plan, name)
        log_act(session, by, f"started the {'final' if is_final else 'tournament'} {row.name}")
        row.queued = True
        if is_final:
            contest_row(session).final = row.name
    return row.name


def set_playing(home: Home, by: Person | None, name: str, playing: bool) -> None:
    """Pause a tournament, or have it go on. Raise `ArenaError` if a command is playing it."""
    with database_of(home).writing() as session:
        log_act(session, by, f"{'resumed' if playing else 'paused'} the tournament {name}")
        row = _own_tournament(session, name)
        if not row.queued and catalog.describe(session, row).is_playing:
            raise ArenaError(
                f"{row.name} is being played by a command, and not by the server."
                " Stop it there with Ctrl-C, and you can then resume it here."
            )
        if playing:
            require_secret(session, row.seed, row)
        else:
            row.heard_at = None  # or, until the server has stopped, a command would seem to play it
        row.queued, row.problem = playing, None


def close_tournament(home: Home, by: Person | None, name: str) -> None:
    with database_of(home).writing() as session:
        log_act(session, by, f"closed the tournament {name}, and so published its seed")
        row = _own_tournament(session, name)
        if not catalog.describe(session, row).is_finished:
            raise ArenaError(f"{row.name} is not finished, and its seed would give away its deals.")
        row.closed = True


def require_secret(session: Session, seed: str, of: TournamentRow | None = None) -> None:
    """Raise `ArenaError` if the seed is guessable, or a tournament other than `of` has it."""
    others = select(TournamentRow.id).where(TournamentRow.seed == seed)
    if set(session.exec(others)) - {of.id if of else None}:
        raise ArenaError("That seed has been used, so its deals may be known. Leave the seed out.")
    if _is_guessable(seed):
        raise ArenaError(
            f"That seed could be guessed. Leave it out, or give {SEED_LENGTH} random characters."
        )


def _is_guessable(seed: str) -> bool:
    """Tell whether a seed is short, counts up, repeats or is in words. Others may be weak too."""
    steps = {ord(later) - ord(earlier) for earlier, later in pairwise(seed)}
    triples = {seed[at : at + 3] for at in range(len(seed) - 2)}
    return len(seed) < SEED_LENGTH or len(steps) < 8 or len(triples) < 22 or " " in seed


def _own_tournament(session: Session, name: str) -> TournamentRow:
    """Return a tournament that organisers control, which is neither the ladder's nor a match."""
    row = tournament_called(session, name)
    if row is None or not row.rated or row.format in RUNG_FORMATS:
        raise NotFoundError(f"There is no tournament called {name!r:.80}.")
    return row


def _finalists(session: Session, field: Sequence[str]) -> list[str]:
    if not (session.get(ContestRow, 1) or ContestRow()).frozen:
        raise ArenaError("Freeze the entries before the final.")
    if queued := uploads.waiting(session):
        raise ArenaError(f"The final waits for the queue to be empty. It still holds {queued}.")
    chosen = ((name, entries.entry_called(session, name)) for name in field)
    return [
        f"{name}@{it.final_version}" if it and it.final_version else name for name, it in chosen
    ]


def _bot(session: Session, name: str) -> BotRow:
    bot = submitted.find_bot(session, name)
    if bot is None:
        raise NotFoundError(f"There is no bot called {name!r:.80}.")
    return bot
