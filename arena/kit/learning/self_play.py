"""Offers many tables at which the caller plays every seat."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.durak import Position
from arena.durak.rules import BASIC
from arena.kit.learning.batch import Batch, RulesByTable, Turns
from arena.kit.learning.stepping import STATE_FEATURES, write_states


class SelfPlay:
    """SelfPlay makes one move at each of its tables in a step, for whichever seat is to move.

    Given a list of rules, the tables take them in turn. With `skip_forced`, a seat that has only
    one legal move makes it unasked. Without `copy`, each step overwrites the last observations.
    """

    def __init__(
        self,
        tables: int,
        rules: RulesByTable = BASIC,
        *,
        skip_forced: bool = False,
        copy: bool = True,
    ) -> None:
        self._batch = Batch(tables, rules, None, skip_forced, copy)

    def reset(self, seed: int | str | None = None) -> Turns:
        """Deal a round at every table. One seed and the same actions give the same rounds."""
        return self._batch.reset(seed)

    def step(self, actions: ArrayLike) -> Turns:
        """Make an action at each table. Where that ends the round, deal the next at once.

        If any action is illegal, raise `IllegalMove` and change no table.
        """
        return self._batch.step(actions, deal_at_once=True)

    def states(self) -> NDArray[np.float32]:
        """Return `STATE_FEATURES` numbers for each table, hidden cards included, for a critic."""
        engines = self._batch.tables.engines
        states = np.zeros((len(engines), STATE_FEATURES), np.float32)
        write_states(engines, states.ravel())
        return states

    def position(self, table: int) -> Position:
        """Return a copy of one table's position. Its views have no history."""
        return self._batch.position(table)
