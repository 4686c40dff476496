"""Checks what callers give the compiled tables, and makes the arrays that those fill."""

import hashlib
import secrets
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.compiled import warn_if_interpreted
from arena.durak import IllegalMove, Position, Rules
from arena.durak.engine import Engine
from arena.kit.encoding import ACTIONS, FEATURES, move_of
from arena.kit.learning.stepping import Tables
from arena.kit.policies import Dice

MAX_TABLES = 2**20

RulesByTable = Rules | str | Sequence[Rules | str]


class Turns(NamedTuple):
    """Turns says who is to move at each table and what that seat sees. A table is a row."""

    observations: NDArray[np.float32]
    masks: NDArray[np.int8]
    seats: NDArray[np.int64]
    rewards: NDArray[np.float32]
    """There is a column for each seat, with zeros unless the last step ended a round."""
    ended: NDArray[np.bool_]
    """The last step ended a round at this table."""


class Batch:
    """A Batch is the tables of a vector environment, which take the given rules in turn."""

    def __init__(
        self, size: int, rules: RulesByTable, opponent: int | None, skip_forced: bool, copy: bool
    ) -> None:
        if not isinstance(size, int | np.integer) or not 1 <= size <= MAX_TABLES:
            raise ValueError(f"there can be from 1 to {MAX_TABLES:,} tables, not {size!r:.40}")
        warn_if_interpreted()
        listed = rules if isinstance(rules, list | tuple) and rules else [rules]
        parsed = [parsed_rules(each) for each in listed]
        self.rules = tuple(parsed[table % len(parsed)] for table in range(size))
        self._seats = max(each.players for each in parsed)
        self._opponent, self._skip_forced = opponent, skip_forced
        self._copy = copy
        self._observations: NDArray[np.float32] | None = None
        self._dice = Dice(secrets.randbits(64))
        self._tables: Tables | None = None

    @property
    def tables(self) -> Tables:
        if self._tables is None:
            raise RuntimeError("no round has been dealt: call reset() first")
        return self._tables

    def reset(self, seed: int | str | None, history: bool = False) -> Turns:
        if seed is not None:
            self._dice = Dice(int.from_bytes(hashlib.sha256(str(seed).encode()).digest()))
        engines = [Engine(rules) for rules in self.rules]
        for engine in () if history else engines:
            engine.events = None
        return self.begin(engines)

    def begin(self, engines: Sequence[Engine]) -> Turns:
        """Begin with copies of these engines, and deal a round at those that have none in play."""
        self._tables = Tables(engines, self._dice, self._opponent, self._skip_forced)
        self._tables.deal()
        return self._turns(*self._no_ends())

    def step(self, actions: ArrayLike, *, deal_at_once: bool) -> Turns:
        given, size = np.asarray(actions), len(self.rules)
        if given.dtype.kind not in "iu":
            raise TypeError(f"actions must be whole numbers, not {given.dtype}")
        if given.shape != (size,):
            raise ValueError(f"actions must have the shape {(size,)}, not {given.shape}")
        rewards, ended = self._no_ends()
        refused = self.tables.play(given.astype(np.int64).data, rewards, ended.view(np.uint8))
        if refused is not None:
            self._explain(refused, int(given[refused]))
        if deal_at_once:
            self.tables.deal()
        return self._turns(rewards, ended)

    def position(self, table: int) -> Position:
        return Position(self.tables.engine_at(table))

    def _explain(self, table: int, action: int) -> None:
        position = self.position(table)
        try:
            position.play(move_of(position.view(0), action))
        except IllegalMove as error:
            raise IllegalMove(f"action {action} at table {table}: {error}") from None
        except ValueError as error:
            raise ValueError(f"at table {table}, {error}") from None

    def _no_ends(self) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        size = len(self.rules)
        return np.zeros((size, self._seats), np.float32), np.zeros(size, np.bool_)

    def _turns(self, rewards: NDArray[np.float32], ended: NDArray[np.bool_]) -> Turns:
        size = len(self.rules)
        observations = self._observations
        if observations is None:
            observations = np.empty((size, FEATURES), np.float32)
            self._observations = None if self._copy else observations
        masks, seats = np.empty((size, ACTIONS), np.int8), np.empty(size, np.int64)
        self.tables.observe(observations.ravel(), masks.ravel(), seats)
        return Turns(observations, masks, seats, rewards, ended)


def parsed_rules(rules: object) -> Rules:
    """Return the rules that a `Rules` or its text stands for. Anything else raises TypeError."""
    if not isinstance(rules, Rules | str):
        raise TypeError(f"rules must be a Rules or text such as 'podkidnoy', not {rules!r:.60}")
    return Rules.parse(rules) if isinstance(rules, str) else rules
