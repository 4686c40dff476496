"""Reads and writes the settings that are stored with a tournament."""

from dataclasses import asdict
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator, PositiveInt

from arena.contest.settings import Settings
from arena.contest.tournament.stop_rules import PassEnds
from arena.durak import Rules
from arena.ratings.model import Environment
from arena.referee.job import Limits, SameDeals
from arena.store.tables import TournamentRow


class StoredSettings(BaseModel):
    """A tournament keeps these from its start. Any further key belongs to its format."""

    model_config = ConfigDict(frozen=True, extra="allow")

    # Limits checks itself, and takes any number that a program has ever given it.
    limits: Annotated[Limits, PlainValidator(lambda it: Limits(**it)), PlainSerializer(asdict)]
    method: Literal["fit", "classic"]
    trueskill: Environment
    first_entrants: int
    """So many entrants were there at the start, before any extension."""
    budget: float | None
    """Play stops when the tournament's `seconds_played` reach this."""
    pass_size: PositiveInt = 1
    pass_offset: int = 0
    same_deals: list[SameDeals] = []
    """All other meetings have decks of their own."""
    expected_series: int = 0
    """A schedule that is made stage by stage should come to so many series."""

    @property
    def pass_ends(self) -> PassEnds:
        """Return where play may stop. Only a schedule with a budget is made of passes."""
        return PassEnds(self.pass_size, self.pass_offset) if self.budget else PassEnds()


def stored_settings(row: TournamentRow) -> StoredSettings:
    """Return the tournament's stored settings."""
    return StoredSettings.model_validate(row.settings)


def change_settings(row: TournamentRow, **changes: Any) -> None:
    """Check these values and store them in the tournament's settings."""
    row.settings = StoredSettings.model_validate(row.settings | changes).model_dump()


def settings_of(row: TournamentRow) -> Settings:
    """Return the settings under which more of this tournament is scheduled and played."""
    stored, rules = stored_settings(row), Rules.parse(row.rules)
    return Settings(seed=row.seed, rules=rules, limits=stored.limits, method=stored.method)
