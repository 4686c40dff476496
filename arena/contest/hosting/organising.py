"""What an organiser does to entries and to play. Each act is logged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlmodel import Session, col, select

from arena.contest import catalog, lifecycle
from arena.contest.configuration import default_settings
from arena.contest.hosting import entries, uploads
from arena.contest.hosting.access import NotFoundError, Person, log_act, organiser
from arena.contest.hosting.people import person_called
from arena.contest.hosting.terms import contest_row, local_time, read_time
from arena.contest.planning import active_bots
from arena.contest.playing import plan_tournament
from arena.contest.roster import find_bot
from arena.contest.shipped import SAMPLES
from arena.contest.submitting import submit
from arena.errors import ArenaError
from arena.store.home import Home, database_of
from arena.store.hosting_tables import ActRow, EntryRow
from arena.store.tables import BotRow, TournamentRow

SEED_LENGTH, SEED_VARIETY = 32, 10
"""A seed with fewer characters, or fewer different ones, counts as guessable."""


@dataclass(frozen=True, kw_only=True)
class Act:
    at: float
    who: str
    what: str


def acts(home: Home, by: Person | None, limit: int = 500) -> list[Act]:
    """The latest first."""
    organiser(by)
    with database_of(home).reading() as session:
        rows = session.exec(select(ActRow).order_by(col(ActRow.id).desc()).limit(limit))
        return [Act(at=row.at, who=row.who, what=row.what) for row in rows]


def set_extension(home: Home, by: Person | None, login: str, until: str) -> None:
    """For that person's whole entry. An empty time takes the extension away."""
    with database_of(home).writing() as session:
        organiser(by)
        zone, person = contest_row(session).time_zone, person_called(session, login)
        if person.entry_id is None:
            raise ArenaError(f"{person.login} is an organiser, and has no entry.")
        moment = session.get_one(EntryRow, person.entry_id).extension = read_time(until, zone)
        until = local_time(moment, zone) if moment else "none"
        log_act(session, by, f"set the extension of {person.login} to {until}")


def add_sample_as_staff(home: Home, by: Person | None, sample: str) -> None:
    organiser(by)
    if sample not in SAMPLES:
        raise NotFoundError(f"The samples are {', '.join(SAMPLES)}.")
    submit(home, SAMPLES[sample])
    set_staff(home, by, sample, True)


def set_staff(home: Home, by: Person | None, name: str, is_staff: bool) -> None:
    """A staff bot is a benchmark: it is rated, but takes no place."""
    with database_of(home).writing() as session:
        log_act(session, by, f"made {name} {'a' if is_staff else 'no longer a'} staff bot")
        _bot(session, name).is_staff = is_staff


def set_disqualified(home: Home, by: Person | None, name: str, disqualified: bool) -> None:
    """Its rounds are kept, but every rating is worked out without them."""
    with database_of(home).writing() as session:
        log_act(session, by, f"{'disqualified' if disqualified else 'reinstated'} {name}")
        _bot(session, name).disqualified = disqualified


def set_frozen(home: Home, by: Person | None, frozen: bool) -> None:
    """No more is taken. What is already in the queue is judged, and the final waits for it."""
    with database_of(home).writing() as session:
        log_act(session, by, "froze the entries" if frozen else "opened the entries again")
        contest_row(session).frozen = frozen


def set_ladder(home: Home, by: Person | None, on: bool) -> None:
    with database_of(home).writing() as session:
        log_act(session, by, "started the ladder" if on else "paused the ladder")
        contest_row(session).ladder_on = on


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
    organiser(by)
    settings = replace(default_settings(home), series=series, budget=budget, seed=seed)
    bots = active_bots(home, settings.rules)
    with database_of(home).reading() as session:
        if seed is not None:
            require_secret(session, seed)
        if is_final:
            bots = _finalists(session, bots)
    name = catalog.create(home, plan_tournament(home, bots, (), settings), name)
    with database_of(home).writing() as session:
        log_act(session, by, f"started the {'final' if is_final else 'tournament'} {name}")
        catalog.find(session, name).queued = True
        if is_final:
            contest_row(session).final = name
    return name


def set_playing(home: Home, by: Person | None, name: str, playing: bool) -> None:
    """Pause a tournament, or have it go on."""
    with database_of(home).writing() as session:
        log_act(session, by, f"{'resumed' if playing else 'paused'} the tournament {name}")
        row = catalog.find(session, name)
        if playing:
            require_secret(session, row.seed, row)
        row.queued, row.problem = playing, None


def close_tournament(home: Home, by: Person | None, name: str) -> None:
    organiser(by)
    lifecycle.close(home, name)
    with database_of(home).writing() as session:
        log_act(session, by, f"closed the tournament {name}, and so published its seed")


def require_secret(session: Session, seed: str, of: TournamentRow | None = None) -> None:
    others = select(TournamentRow.id).where(TournamentRow.seed == seed)
    if set(session.exec(others)) - {of.id if of else None}:
        raise ArenaError("That seed has been used, so its deals may be known. Leave the seed out.")
    if len(seed) < SEED_LENGTH or len(set(seed)) < SEED_VARIETY:
        raise ArenaError(
            f"That seed could be guessed. Leave it out, or give {SEED_LENGTH} random characters."
        )


def _finalists(session: Session, bots: Sequence[str]) -> list[str]:
    if not contest_row(session).frozen:
        raise ArenaError("Freeze the entries before the final.")
    if queued := uploads.waiting(session):
        raise ArenaError(f"The final waits for the queue to be empty. It still holds {queued}.")
    chosen = ((name, entries.entry_called(session, name)) for name in bots)
    return [
        f"{name}@{it.final_version}" if it and it.final_version else name for name, it in chosen
    ]


def _bot(session: Session, name: str) -> BotRow:
    bot = find_bot(session, name)
    if bot is None:
        raise NotFoundError(f"There is no bot called {name!r:.80}.")
    return bot
