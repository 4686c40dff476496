"""Carries out what an organiser does to entries and to play, and logs each act."""

from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from sqlmodel import Session, col, select

from arena.contest.configuration import default_settings
from arena.contest.formats import RUNG_FORMATS
from arena.contest.lifecycle.creating import add_tournament
from arena.contest.lifecycle.starting import tournament_format
from arena.contest.roster import submitted
from arena.contest.roster.preflight import active_bots
from arena.contest.roster.status import BotStatus, statuses
from arena.contest.shipped import SAMPLES
from arena.contest.submission.submitting import submit
from arena.contest.ties.options import OVERALL, Knockout, Swiss
from arena.contest.ties.stored import terms_of
from arena.contest.tournament import catalog
from arena.durak import Rules
from arena.errors import ArenaError
from arena.hosting.access import NotFoundError, Person, log_act, require_organiser
from arena.hosting.changes.questions import Consent, unattended
from arena.hosting.changes.recording import changing
from arena.hosting.contestant import uploads
from arena.hosting.identity.people import people, person_called
from arena.hosting.milestone import milestones_in, store_milestones
from arena.hosting.organiser.log import earlier_final
from arena.hosting.public.viewing import IS_LISTED, is_revealed, listed_tournament
from arena.hosting.terms import terms
from arena.hosting.times import read_time
from arena.store.home import Home, database_of
from arena.store.hosting_tables import ContestRow, EntryRow
from arena.store.tables import BotRow, TournamentRow

SEED_LENGTH = 32
_NOT_GRADED = "The grades cannot go by a knockout or a Swiss. Make a round robin the final."


class BotWithMembers(NamedTuple):
    bot: BotStatus
    members: list[str]
    """These are the members' names. A bot with none belongs to the organisers."""


def bots(home: Home, by: Person | None) -> list[BotWithMembers]:
    """Return every bot with its members, sorted by name."""
    members = defaultdict(list)
    for each in people(home, by):
        members[each.alias].append(each.person.name)
    return [BotWithMembers(bot, members[bot.name]) for bot in statuses(home).values()]


def queue_length(home: Home, by: Person | None) -> int:
    require_organiser(by)
    with database_of(home).reading() as session:
        return uploads.waiting(session)


def set_extension(
    home: Home, by: Person | None, login: str, until: str, consent: Consent = unattended
) -> None:
    """Extend the deadline for that person's whole entry. An empty time undoes that."""
    with changing(home, by, consent) as change:
        contest, person = change.contest, person_called(change.session, login)
        if person.entry_id is None:
            raise ArenaError(f"{person.login} is an organiser, and has no entry.")
        moment = read_time(until, contest.time_zone)
        if moment and (contest.deadline is None or moment <= contest.deadline):
            cure = " For one milestone, put it in the milestones' file." * bool(contest.milestones)
            raise ArenaError(f"An extension needs a deadline, and must end after it.{cure}")
        change.session.get_one(EntryRow, person.entry_id).extension = moment
        change.what = f"set the extension of {person.login}"
        store_milestones(change.session, contest, milestones_in(contest.milestones))
        covered = (person.entry_id in it.granted for it in milestones_in(contest.milestones))
        if moment and contest.milestones and not any(covered):
            change.remark("It covers no milestone. For that, put it in the milestones' file.")


def add_sample_as_staff(home: Home, by: Person | None, sample: str) -> None:
    require_organiser(by)
    if sample not in SAMPLES:
        raise NotFoundError(f"The samples are {', '.join(SAMPLES)}.")
    uploads.require_fit_server(home)
    submit(home, SAMPLES[sample])
    set_staff(home, by, sample, True)


def set_staff(
    home: Home, by: Person | None, name: str, is_staff: bool, consent: Consent = unattended
) -> None:
    """Say whether a bot is a staff bot: a benchmark that is rated, but takes no place."""
    with changing(home, by, consent) as change:
        change.what = f"made {name} {'a' if is_staff else 'no longer a'} staff bot"
        _bot(change.session, name).is_staff = is_staff


def set_disqualified(
    home: Home, by: Person | None, name: str, disqualified: bool, consent: Consent = unattended
) -> None:
    """Disqualify or reinstate a bot. A disqualified bot's rounds are kept, but not rated."""
    with changing(home, by, consent) as change:
        change.what = f"{'disqualified' if disqualified else 'reinstated'} {name}"
        _bot(change.session, name).disqualified = disqualified


def set_frozen(home: Home, by: Person | None, frozen: bool, consent: Consent = unattended) -> None:
    """Stop or allow uploads. What is queued is still judged, and the final waits for it."""
    with changing(home, by, consent) as change:
        change.what = "froze the entries" if frozen else "opened the entries again"
        change.contest.frozen = frozen


def set_ladder(home: Home, by: Person | None, on: bool) -> None:
    with database_of(home).writing() as session:
        log_act(session, by, "started the ladder" if on else "paused the ladder")
        session.add(contest := ContestRow.read(session))
        contest.ladder_on = on


def tournaments(home: Home, by: Person | None) -> list[catalog.Tournament]:
    """Return the site's tournaments, the latest first, without the ladder's."""
    require_organiser(by)
    query = select(TournamentRow).where(IS_LISTED)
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
    ties: Knockout | Swiss | None = None,
    consent: Consent = unattended,
) -> str:
    """Queue a round robin of all the bots, or a format with `ties`."""
    require_organiser(by)
    if ties and is_final:
        raise ArenaError(_NOT_GRADED)
    settings = replace(default_settings(home), series=series, budget=budget, seed=seed)
    field = active_bots(home, settings.rules)
    with database_of(home).reading() as session:
        if seed is not None:
            require_secret(session, seed)
        if name and catalog.tournament_called(session, name):
            raise ArenaError(f"There is already a tournament called {name}. Choose another name.")
    if len(field) < settings.rules.players:
        raise ArenaError(
            f"A tournament needs {settings.rules.players} bots, and there are {len(field)}."
            " Add a staff bot, or wait for entries."
        )
    if ties:
        field = _bots_to_seed(home, ties, settings.rules)
    elif is_final:
        field = _finalists(home, settings.rules, with_staff=True)
    plan = tournament_format((), ties).plan(home, field, settings)
    with changing(home, by, consent) as change:
        row = add_tournament(change.session, plan, name)
        change.what = f"started the {'final' if is_final else 'tournament'} {row.name}"
        row.queued = True
        if is_final:
            if earlier := change.contest.final:
                change.remark(
                    f"Places are blank or unsure until {row.name} is finished. To go back to"
                    f" {earlier}, cancel {row.name}, or make {earlier} the final again."
                )
            change.contest.final = row.name
    return row.name


def choose_final(home: Home, by: Person | None, name: str, consent: Consent = unattended) -> None:
    """Have the grades go by a tournament that is finished, such as an earlier final."""
    with changing(home, by, consent) as change:
        row = _own_tournament(change.session, name)
        if not catalog.describe(change.session, row).is_finished:
            raise ArenaError(f"{row.name} is not finished.")
        if terms_of(row):
            raise ArenaError(_NOT_GRADED)
        names = [entrant.name for entrant in catalog.entrants_of(change.session, row)]
        if len(set(names)) < len(names):
            raise ArenaError(f"In {row.name} a bot plays more than once, so it has no one place.")
        change.what, change.contest.final = f"made {row.name} the final", row.name
        change.remark(f"Each entry is graded by the version that played in {row.name}, if any did.")


def cancel_tournament(
    home: Home, by: Person | None, name: str, consent: Consent = unattended
) -> None:
    """Stop a tournament and take it out of the ratings. A final gives way to the one before."""
    with changing(home, by, consent) as change:
        row = _servers_tournament(change.session, name)
        if row.closed:
            raise ArenaError(f"{row.name} is closed, so its result stands.")
        change.what = f"cancelled the tournament {row.name}"
        row.cancelled, row.rated, row.queued, row.heard_at = True, False, False, None
        if change.contest.final == row.name:
            change.contest.final = earlier_final(change.session, row.name)


def set_playing(home: Home, by: Person | None, name: str, playing: bool) -> None:
    """Pause a tournament, or have it go on. Raise `ArenaError` if a command is playing it."""
    with database_of(home).writing() as session:
        log_act(session, by, f"{'resumed' if playing else 'paused'} the tournament {name}")
        row = _servers_tournament(session, name)
        if playing:
            require_secret(session, row.seed, row)
        else:
            row.heard_at = None  # or, until the server has stopped, a command would seem to play it
        row.queued, row.problem = playing, None


def close_tournament(
    home: Home, by: Person | None, name: str, consent: Consent = unattended
) -> None:
    with changing(home, by, consent) as change:
        session, row = change.session, _own_tournament(change.session, name)
        change.what = f"closed the tournament {row.name}"
        change.remark(f"The seed of {row.name} is published. This cannot be undone.")
        if not catalog.describe(session, row).is_finished:
            raise ArenaError(f"{row.name} is not finished, and its seed would give away its deals.")
        if not is_revealed(row):
            raise ArenaError(f"{row.name} is not all revealed. Close it after the show.")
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
    row = listed_tournament(session, name)
    if row.format in RUNG_FORMATS:
        raise NotFoundError(f"There is no tournament called {name!r:.80}.")
    return row


def _servers_tournament(session: Session, name: str) -> TournamentRow:
    row = _own_tournament(session, name)
    if not row.queued and catalog.describe(session, row).is_playing:
        raise ArenaError(
            f"{row.name} is being played by a command, and not by the server."
            " Stop it there with Ctrl-C, and you can then resume it here."
        )
    return row


def _bots_to_seed(home: Home, ties: Knockout | Swiss, rules: Rules) -> list[str]:
    """Return the final versions if entries are frozen, or no bots if the seeding is to choose."""
    if ties.seeding not in (None, OVERALL):
        with database_of(home).reading() as session:
            if not _own_tournament(session, str(ties.seeding)).rated:
                raise ArenaError(f"Seeds from {ties.seeding} would give away its results.")
        return []
    return _finalists(home, rules, with_staff=False) if terms(home).frozen else []


def _finalists(home: Home, rules: Rules, with_staff: bool) -> list[str]:
    if not terms(home).frozen:
        raise ArenaError("Freeze the entries before the final.")
    with database_of(home).reading() as session:
        if queued := uploads.waiting(session):
            raise ArenaError(f"The final waits for the queue to be empty. It still holds {queued}.")
    entered = [it for it in statuses(home, rules).values() if with_staff or not it.is_staff]
    return [f"{it.name}@{it.final}" for it in entered if it.final]


def _bot(session: Session, name: str) -> BotRow:
    bot = submitted.find_bot(session, name)
    if bot is None:
        raise NotFoundError(f"There is no bot called {name!r:.80}.")
    return bot
