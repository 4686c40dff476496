"""Defines the options of the game, and the named rule sets that bundle them."""

from dataclasses import dataclass, fields, replace
from typing import Any

HAND_SIZE = 6
MAX_PLAYERS = 5
STALL_BOUTS = 100
"""After this many bouts in a row with no discard and no card drawn, those still in tie."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    """Rules holds the game's options, by default those of `basic`. Bad ones raise ValueError."""

    max_attacks: int | None = None
    throw_in_after_take: bool = False
    draws: bool = False
    transfer: bool = False
    beat_any_suit: bool = False
    points_to_win: int = 5
    players: int = 2
    teams: bool = False

    def __post_init__(self) -> None:
        for field in fields(self):
            if isinstance(field.default, bool) and not isinstance(getattr(self, field.name), bool):
                raise ValueError(f"{field.name} must be true or false")
        if self.max_attacks is not None:
            _check_range("max_attacks", self.max_attacks, 1, 18)
        _check_range("points_to_win", self.points_to_win, 1, 100)
        _check_range("players", self.players, 2, MAX_PLAYERS)
        if self.teams and self.players != 4:
            raise ValueError(f"teams are two against two: they need 4 players, not {self.players}")
        if self.teams and self.transfer:
            raise ValueError("teams cannot play with transfers: choose basic or podkidnoy")

    @classmethod
    def parse(cls, text: str) -> "Rules":
        """Return the rules for text such as `basic,max_attacks=6`, or raise ValueError."""
        name, *changes = (part.strip().lower() for part in text.split(","))
        if "=" in name:
            name, changes = "basic", [name, *changes]
        if name not in RULE_SETS:
            raise ValueError(f"unknown rule set {name!r}: choose from {', '.join(RULE_SETS)}")
        return replace(RULE_SETS[name], **dict(_parse_option(change) for change in changes))

    def __str__(self) -> str:
        """Return the shortest text that `parse` reads back as these rules."""
        spellings = (
            [name, *(f"{key}={_spell(value)}" for key, value in self.changes_from(base).items())]
            for name, base in RULE_SETS.items()
        )
        shortest = min(spellings, key=len)
        return ",".join(shortest)

    def changes_from(self, base: "Rules") -> dict[str, Any]:
        """Return the options in which these rules differ from `base`, with their values."""
        return {
            key: getattr(self, key) for key in OPTIONS if getattr(self, key) != getattr(base, key)
        }

    def seating(self, players: int | None = None, teams: bool = False) -> "Rules":
        """Return these rules for another number of players, which for teams defaults to 4."""
        players = players or (4 if teams else self.players)
        return replace(self, players=players, teams=teams or self.teams)

    @property
    def has_two_sides(self) -> bool:
        """Whether just two sides play. With more, a seat may neither win nor lose a round."""
        return self.players == 2 or self.teams

    def side_of(self, seat: int) -> int:
        """Return a seat's side. Partners share one; without teams each seat is its own."""
        return seat % 2 if self.teams else seat


def rules_for(seats: int, rules: Rules | str) -> Rules:
    """Return the rules for a number of seats. Raise ValueError if they ask for another number."""
    if isinstance(rules, str):
        # The count goes in before parsing, since `teams` is refused without it.
        rules = Rules.parse(rules if "players" in rules.lower() else f"{rules},players={seats}")
    if rules.players not in (BASIC.players, seats):
        raise ValueError(f"the rules are for {rules.players} players, not {seats}")
    return replace(rules, players=seats)


def _check_range(option: str, value: object, low: int, high: int) -> None:
    if type(value) is not int or not low <= value <= high:
        raise ValueError(f"{option} must be a whole number from {low} to {high}, not {value!r:.40}")


def _parse_option(change: str) -> tuple[str, Any]:
    key, equals, word = (part.strip() for part in change.partition("="))
    key = key.replace("-", "_")
    if key not in OPTIONS:
        raise ValueError(f"unknown option {key!r}: choose from {', '.join(OPTIONS)}")
    if not equals:
        return key, True
    return key, int(word) if word.isdecimal() else _WORDS.get(word, word)


def _spell(value: object) -> str:
    return next((word for word, meaning in _WORDS.items() if meaning is value), str(value))


_WORDS = {"yes": True, "no": False, "none": None, "true": True, "false": False}

OPTIONS = tuple(field.name for field in fields(Rules))
BASIC = Rules()
RULE_SETS = {
    "basic": BASIC,
    "podkidnoy": Rules(max_attacks=6, throw_in_after_take=True, draws=True),
    "perevodnoy": Rules(max_attacks=6, throw_in_after_take=True, draws=True, transfer=True),
}
