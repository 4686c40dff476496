# cython: boundscheck=False, wraparound=False
"""Deals and plays at many tables in one call. stepping.pxd gives the C types."""

from collections.abc import Sequence
from typing import Any

from arena.durak import bits
from arena.durak.cards import TAKE_CODE
from arena.durak.engine import Engine
from arena.durak.masks import CLUBS
from arena.durak.rules import HAND_SIZE
from arena.kit import policies
from arena.kit.encoding import ACTIONS
from arena.kit.learning import features
from arena.kit.learning.features import Array
from arena.kit.policies import Dice

_NOBODY = -1


class Tables:
    """Tables plays a round at each of its engines. A table is a row of each array.

    With an `opponent`, which is a built-in policy, only seat 0 is ever asked for an action. An
    engine that logs events logs those of each round afresh.
    """

    def __init__(
        self, engines: Sequence[Engine], dice: Dice, opponent: int | None, skip_forced: bool
    ) -> None:
        if not isinstance(dice, Dice) or not all(isinstance(it, Engine) for it in engines):
            raise TypeError("tables are made of engines and dice")
        self.engines = tuple([engine.copy() for engine in engines])
        self.dice, self.skip_forced = dice, skip_forced
        self.opponent = _NOBODY if opponent is None else opponent

    def __reduce__(self) -> tuple[Any, ...]:
        return Tables, (self.engines, self.dice, self.opponent, self.skip_forced)

    def engine_at(self, table: int) -> Engine:
        """Return a copy of one table's engine, or raise IndexError."""
        if not 0 <= table < len(self.engines):
            raise IndexError(f"there is no table {table}: they are 0 to {len(self.engines) - 1}")
        return self.engines[table].copy()

    def deal(self) -> None:
        """Deal a round at each table that has none in play."""
        for engine in self.engines:
            self._deal(engine)

    def play(self, actions: Array, rewards: Array, ended: Array) -> int | None:
        """Make each table's action, and return None, or else a table whose action is illegal.

        One illegal action leaves every table as it was. A table with no round in play ignores its
        action, and is dealt one. `rewards` and `ended` must hold zeros, and get the rounds' ends.
        """
        if not len(self.engines) == len(actions) == len(rewards) == len(ended):
            raise ValueError("the arrays do not fit the tables")
        for row, engine in enumerate(self.engines):
            if rewards.shape[1] < engine.players:
                raise ValueError("the rewards do not fit the tables")
            if not 0 <= actions[row] < ACTIONS:
                return row
            if not (_is_over(engine) or engine.allows(move_for(engine, actions[row]))):
                return row
        for row, engine in enumerate(self.engines):
            if _is_over(engine):
                self._deal(engine)
                continue
            engine.apply(move_for(engine, actions[row]))
            self._play_on(engine)
            if _is_over(engine):
                ended[row] = True
                for seat in range(engine.players):
                    rewards[row, seat] = reward(engine, seat)
        return None

    def observe(self, observations: Array, masks: Array, seats: Array) -> None:
        """Write each table's seat to move, and in flat arrays its observation and its mask."""
        features.write_turns(self.engines, self.opponent != _NOBODY, observations, masks, seats)

    def _deal(self, engine: Engine) -> None:
        while _is_over(engine):
            if engine.events is not None:
                engine.events = []
            deal(engine, self.dice)
            self._play_on(engine)

    def _play_on(self, engine: Engine) -> None:
        """Make the moves that the caller is not asked for."""
        while not _is_over(engine):
            if self.opponent != _NOBODY and engine.to_move != 0:
                engine.apply(policies.choose(engine, self.opponent, self.dice))
            elif self.skip_forced and _is_forced(engine):
                engine.apply(engine.refusal or bits.lowest(engine.playable))
            else:
                return


def _is_over(engine: Engine) -> bool:
    """Return `engine.is_over()` with no call into another module, which C could not inline."""
    return not engine.playable | engine.transferable | engine.refusal


def _is_forced(engine: Engine) -> bool:
    return not engine.transferable and bits.count(engine.playable) + (engine.refusal != 0) == 1


def deal(engine: Engine, dice: Dice) -> None:
    """Shuffle and begin a round. The lowest trump leads, or any seat if none is dealt."""
    for card in range(36):  # each card takes a random place, whose card moves to the top
        at = dice.below(card + 1)
        engine.stock[card] = engine.stock[at]
        engine.stock[at] = card
    engine.stock_size = 36
    trumps, lowest_trump = CLUBS << (engine.stock[0] & 3), 36
    leader = dice.below(engine.players)
    for seat in range(engine.players):
        hand = 0
        for _ in range(HAND_SIZE):
            engine.stock_size -= 1
            hand |= bits.only(engine.stock[engine.stock_size])
        engine.hands[seat] = hand
        if hand & trumps and bits.lowest(hand & trumps) < lowest_trump:
            leader, lowest_trump = seat, bits.lowest(hand & trumps)
    engine.begin(leader)


def reward(engine: Engine, seat: int) -> float:
    """Return the share of its opponents that a seat beat, less the share that beat it."""
    others = engine.players - 1  # by way of whole numbers, so that a third is exactly 1 / 3
    return (2 * others * policies.share_won(engine, seat) - others) / others


def move_for(engine: Engine, action: int) -> int:
    """Return an action's move. This undoes `features.action_for`."""
    return action if action >= TAKE_CODE else action & ~3 | (action + 1 + engine.trump_card) & 3


def rewards_of(engine: Engine) -> list[float]:
    """Return each seat's reward for a finished round."""
    if engine is None:
        raise ValueError("only an engine has rewards")
    return [reward(engine, seat) for seat in range(engine.players)]
