"""Chooses, checks and builds the bots before any format plays."""

import warnings
from collections.abc import Sequence

from arena.contest.configuration import host_of
from arena.contest.roster.declarations import LeftOutWarning, require_declared
from arena.contest.roster.entrants import Entrant, program_of
from arena.contest.roster.status import State, statuses
from arena.contest.settings import Settings
from arena.durak import Rules
from arena.errors import ArenaError
from arena.referee.building.bots import build
from arena.referee.building.damage import require_whole
from arena.referee.building.step import BuildError
from arena.referee.host import Host
from arena.referee.job import Limits, Program
from arena.store.home import Home, files_of


def active_bots(home: Home, rules: Rules) -> list[str]:
    """Return the submitted bots that play these rules and are not withdrawn or disqualified."""
    known = statuses(home, rules).values()
    active = [bot for bot in known if bot.is_entered or bot.state is State.LEFT_OUT]
    # A damaged bot may seem to declare anything.
    require_whole(program_of(Entrant(it.name, 0, it.digest), files_of(home)) for it in active)
    left_out = [bot.name for bot in active if not bot.is_entered]
    if left_out:
        message = f"Left out, since they do not declare {rules}: {', '.join(left_out)}."
        warnings.warn(message, LeftOutWarning, stacklevel=1)
    return [bot.name for bot in active if bot.is_entered]


def require_bots(count: int, settings: Settings) -> None:
    if count < settings.rules.players:
        raise ArenaError(
            f"A tournament needs at least {settings.rules.players} bots, and has {count}. Submit"
            " more with `arena submit`, or name samples: random, lowest, thrifty, counter."
        )


def make_ready(home: Home, entrants: Sequence[Entrant], settings: Settings) -> None:
    """Check and build the entrants, raising ArenaError for whatever would stop the first job."""
    require_declared(home, entrants, settings.rules)
    host = host_of(home)
    for entrant in {each._replace(parameters="") for each in entrants}:
        build_or_refuse(program_of(entrant, files_of(home)), host, settings.limits)


def build_or_refuse(program: Program, host: Host, limits: Limits) -> None:
    try:
        build(program, host, limits)
    except BuildError as error:
        raise ArenaError(f"{program.name} cannot be built. {error}") from None
