"""Chooses the bots of a knockout or a Swiss tournament, and puts them in the order of seeds."""

import warnings
from collections.abc import Sequence

from arena.contest.formats.interface import Bots
from arena.contest.ranking.standings import rankings
from arena.contest.roster.entrants import Entrant, enter, labels, variant_count
from arena.contest.roster.preflight import active_bots, require_bots
from arena.contest.roster.status import statuses
from arena.contest.settings import Settings
from arena.contest.ties.options import OVERALL, Seeded
from arena.contest.ties.stored import stored_course, terms_of
from arena.contest.tournament.catalog import describe, entrants_of, find
from arena.errors import ArenaError
from arena.store.files import Files
from arena.store.home import Home, database_of


def seeded_entrants(
    home: Home, bots: Bots, choice: Seeded, settings: Settings, files: Files | None
) -> list[Entrant]:
    """Return the entrants, the best seed first. Raise `ArenaError` if there are fewer than two."""
    seeding = choice.seeding if bots or choice.seeding is not None else OVERALL
    placed = [] if seeding is None or seeding == OVERALL else _placed_in(home, seeding)
    known = statuses(home, settings.rules).values()
    out = {it.name for it in known if it.is_staff or not it.is_entered}
    if not bots and seeding != OVERALL:
        field = [each for each in placed if not each.is_one_of(out)]
    else:
        bots = bots or [name for name in active_bots(home, settings.rules) if name not in out]
        require_bots(variant_count(bots), settings)
        field = enter(home, bots, python=settings.python, files=files)
    require_bots(len(field), settings)
    if seeding == OVERALL:
        rated = [it for it in rankings(home, rules=settings.rules) if it.group is not None]
        placed = [Entrant(it.name, it.version, "", parameters=it.parameters) for it in rated]
    names = {each.name for each in placed}
    unplaced = dict.fromkeys(it.name for it in field if it.name not in names)
    if seeding is not None and unplaced:
        warnings.warn(
            f"Seeded last, since they have no place in the ranking: {', '.join(unplaced)}.",
            stacklevel=1,
        )
    return _in_order(field, placed)[: choice.top]


def _placed_in(home: Home, name: str) -> list[Entrant]:
    """Return the bots of a finished tournament that were not benched, the best first."""
    with database_of(home).reading() as session:
        row = find(session, name)
        if not describe(session, row).is_finished:
            raise ArenaError(
                f"{row.name} is not finished, so it cannot give the seeds yet."
                " Finish it with `arena tournament resume`."
            )
        rows = entrants_of(session, row)
        order = [it.bot for it in stored_course(session, row).lines] if terms_of(row) else None
    entrants = [Entrant.of(each) for each in rows]
    if order is None:
        numbers = {label: number for number, label in enumerate(labels(entrants))}
        order = [numbers[each.label] for each in rankings(home, name)]
    return list(dict.fromkeys(entrants[bot] for bot in order if rows[bot].benched_after is None))


def _in_order(field: Sequence[Entrant], placed: Sequence[Entrant]) -> list[Entrant]:
    """Return the field in the order of `placed`.

    A version that is not there takes the place of its bot's latest version that is, or goes last.
    """
    of_version: dict[tuple[str, str, int], int] = {}
    for place, each in enumerate(placed):
        of_version.setdefault((each.name, each.parameters, each.version), place)
    of_bot = {version[:2]: place for version, place in sorted(of_version.items())}

    def place_of(it: Entrant) -> int:
        otherwise = of_bot.get((it.name, it.parameters), len(placed))
        return of_version.get((it.name, it.parameters, it.version), otherwise)

    return sorted(field, key=place_of)
