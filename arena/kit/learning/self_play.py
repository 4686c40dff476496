"""Offers many tables at which the caller plays every seat."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.durak import Position, View
from arena.durak.engine import Engine, engine_in
from arena.durak.position import engine_of
from arena.durak.rules import BASIC
from arena.kit.learning.batch import Batch, RulesByTable, Turns
from arena.kit.learning.features import CLUE_FEATURES, STATE_FEATURES, write_clues, write_states
from arena.kit.search.clues import Clues
from arena.kit.search.known import known_part


class SelfPlay:
    """SelfPlay makes one move at each of its tables in a step, for whichever seat is to move.

    Given a list of rules, the tables take them in turn. With `skip_forced`, a seat that has only
    one legal move makes it unasked. Without `copy`, each step overwrites the last observations.
    With `history` the tables keep their rounds' events, which `clues` needs.
    """

    def __init__(
        self,
        tables: int,
        rules: RulesByTable = BASIC,
        *,
        skip_forced: bool = False,
        copy: bool = True,
        history: bool = False,
    ) -> None:
        self._batch = Batch(tables, rules, None, skip_forced, copy)
        self._history = history
        self._readers: tuple[Clues, ...] = ()

    def reset(self, seed: int | str | None = None) -> Turns:
        """Deal a round at every table. One seed and the same actions give the same rounds."""
        return self._batch.reset(seed, self._history)

    def start_from(self, positions: Sequence[Position]) -> Turns:
        """Put a copy of one position at each table, with its history. Their rules must fit."""
        if tuple(position.rules for position in positions) != self._batch.rules:
            raise ValueError("there must be a position for each table, under that table's rules")
        return self._batch.begin([engine_of(position) for position in positions])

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

    def clues(self) -> NDArray[np.float32]:
        """Return for each table what `clues_in` gives for the view of its seat to move."""
        if not self._history:
            raise ValueError("clues come from a round's events: make SelfPlay with history=True")
        engines = self._batch.tables.engines
        self._readers = self._readers or tuple(Clues() for _ in engines)
        return _clues(engines, self._readers)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_readers": ()}

    def position(self, table: int) -> Position:
        """Return a copy of one table's position. Without `history` its views have none."""
        return self._batch.position(table)


def clues_in(view: View) -> NDArray[np.float32]:
    """Return `CLUE_FEATURES` numbers from 0 to 1, on which cards `view.opponent` probably lacks.

    There are four rows of 36 cards, in the order of actions. They tell which unseen cards it could
    have played when it took, beat with a dearer card, passed, or attacked with a dearer card. A
    number is the share of its hidden cards that it already held at the last such time.
    """
    return _clues((engine_in(known_part(view)),), (Clues(),)).ravel()


def _clues(engines: tuple[Engine, ...], readers: tuple[Clues, ...]) -> NDArray[np.float32]:
    clues = np.zeros((len(engines), CLUE_FEATURES), np.float32)
    write_clues(engines, readers, clues.ravel())
    return clues
