"""Defines what a format must say: who meets next, when it ends, and what is said of it."""

from abc import ABC, abstractmethod
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from sqlmodel import Session

from arena.contest.roster.entrants import Entrant
from arena.contest.settings import Settings
from arena.contest.tournament.groups import Passes
from arena.contest.tournament.stop_rules import StopRule, TimeBudget
from arena.contest.tournament.stored_settings import stored_settings
from arena.errors import ArenaError
from arena.store.files import Files
from arena.store.home import Home
from arena.store.results import Lineup
from arena.store.tables import EntrantRow, TournamentRow

Bots = Sequence[str | Path]
"""Each is a name, a `name@version` or a path, and may end in parameters: `mine:depth=3`."""


@dataclass(frozen=True, kw_only=True)
class Plan:
    """A plan is a tournament that is not stored yet."""

    format: "Format"
    entrants: Sequence[Entrant]
    lineups: Sequence[Lineup]
    settings: Settings
    benchmarks: Container[int] = ()
    extras: Mapping[str, Any] = field(default_factory=dict)
    """The format stores these among the tournament's settings."""


class Format(ABC):
    """A format is one kind of tournament. It must plan a start, and may override the rest.

    Options given to its constructor are for `plan` alone. All else goes by what is stored.
    """

    name: ClassVar[str]
    """The name is stored with each tournament, so it never changes."""
    name_stem: ClassVar[str] = "tournament"
    """A tournament that is given no name gets this one, and a number."""
    is_rated: ClassVar[bool] = True
    is_rung: ClassVar[bool] = False
    """A rung is one of many that the arena starts and closes itself, and is listed apart."""
    can_wrap_up: ClassVar[bool] = True
    """It still means something when the part of its schedule that is not begun is dropped."""
    can_be_audited: ClassVar[bool] = True
    """Each of its meetings has decks of its own, as `arena audit` expects."""
    is_show: ClassVar[bool] = False
    """The site lists it though it is unrated, and hides its results until they are revealed."""

    @abstractmethod
    def plan(self, home: Home, bots: Bots, settings: Settings, files: Files | None = None) -> Plan:
        """Return the entrants and first meetings. Bots given by path go to `files` or the home."""

    def forecast(self, plan: Plan, at_worst: bool) -> Sequence[Sequence[Lineup]]:
        """Return its likely meetings, or `at_worst` all it may need, in batches played in turn."""
        return [plan.lineups]

    def next_meetings(self, session: Session, row: TournamentRow) -> Sequence[Lineup]:
        """Return who meets next, now that all on the schedule have played. With none it is over.

        It may add entrants, with bots that are there already, and add to the stored `same_deals`.
        """
        return ()

    def extension(self, row: TournamentRow, old: Sequence[EntrantRow], newcomers: int) -> Passes:
        """Return who meets whom if it is extended, or raise `ArenaError` if it cannot be."""
        raise ArenaError(f"A {self.name} cannot be extended in that way. Start another.")

    def stop_rule(self, row: TournamentRow) -> StopRule:
        """Return the rule that says how much of the schedule is played."""
        stored = stored_settings(row)
        if stored.budget:
            return TimeBudget(stored.budget, row.seconds_played, stored.pass_ends)
        return StopRule()

    def conclusion(self, home: Home, name: str) -> list[str]:
        """Return what is said of the tournament beside its ranking, the headline first."""
        return []
