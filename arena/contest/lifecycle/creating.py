"""Stores a planned tournament under a free name."""

import secrets
from dataclasses import asdict
from itertools import count

from sqlmodel import Session, select

from arena.contest.formats.interface import Plan
from arena.contest.settings import environment_for
from arena.contest.tournament.catalog import add_entrants, add_meetings
from arena.contest.tournament.stored_settings import change_settings
from arena.errors import ArenaError
from arena.names import checked_name, key_of
from arena.store.home import Home, database_of
from arena.store.tables import TournamentRow


def create(home: Home, plan: Plan, name: str | None) -> str:
    """Store a tournament with its schedule, and return its name."""
    with database_of(home).writing() as session:
        return add_tournament(session, plan, name).name


def add_tournament(session: Session, plan: Plan, name: str | None) -> TournamentRow:
    """Store a tournament with its schedule within the caller's transaction, and return it."""
    settings, rules = plan.settings, plan.settings.rules
    name = free_name(session, name, plan.format.name_stem)
    row = TournamentRow(
        name=name,
        key=key_of(name),
        format=plan.format.name,
        rated=plan.format.is_rated,
        seed=settings.seed or secrets.token_hex(16),
        rules=str(rules),
        settings={},
    )
    change_settings(
        row,
        budget=settings.budget,
        limits=asdict(settings.limits),
        method=settings.method if rules.players == 2 else "classic",
        trueskill=environment_for(rules),
        first_entrants=len(plan.entrants),
        **plan.extras,
    )
    session.add(row)
    session.flush()
    add_entrants(session, row, plan.entrants, benchmarks=plan.benchmarks)
    add_meetings(session, row, plan.lineups)
    return row


def free_name(session: Session, wanted: str | None, stem: str) -> str:
    """Return the wanted name, or with none a numbered one. Raise `ArenaError` if it is taken."""
    taken = dict(session.exec(select(TournamentRow.key, TournamentRow.name)).all())
    if wanted is None:
        return next(name for number in count(1) if (name := f"{stem}-{number}") not in taken)
    name = checked_name(wanted, "tournament")
    if other := taken.get(key_of(name)):
        raise ArenaError(
            f"There is already a tournament called {other}. Choose another --name, or go on with"
            " it by `arena tournament resume` or `extend`."
        )
    return name
