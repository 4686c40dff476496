"""Lets a policy play itself at thousands of tables at once. It needs only NumPy.

The environments for Gymnasium and PettingZoo are imported from `arena.kit.environment`.
"""

from arena.kit.learning.batch import Turns
from arena.kit.learning.features import CLUE_FEATURES, STATE_FEATURES
from arena.kit.learning.self_play import SelfPlay, clues_in

__all__ = ["CLUE_FEATURES", "STATE_FEATURES", "SelfPlay", "Turns", "clues_in"]
