"""Fits the rules to the number of hands or bots that an author gives."""

from dataclasses import replace

from arena.durak import Rules
from arena.durak.rules import BASIC


def rules_for(seats: int, rules: Rules | str) -> Rules:
    """Return the rules for so many seats. Raise ValueError if they ask for another number."""
    if isinstance(rules, str):
        # The count goes in before parsing, since `teams` is refused without it.
        rules = Rules.parse(rules if "players" in rules.lower() else f"{rules},players={seats}")
    if rules.players not in (BASIC.players, seats):
        raise ValueError(f"the rules are for {rules.players} players, not {seats}")
    return replace(rules, players=seats)
