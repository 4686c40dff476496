"""TrueSkill's parameters for a rule set."""

from arena.durak import Rules
from arena.ratings.model import Environment


def environment_for(rules: Rules) -> Environment:
    can_tie = rules.draws or rules.transfer or rules.players > 2
    return Environment() if can_tie else Environment(draw_probability=0.0)
