"""Plays many two-player rounds in step, as arrays, which is what makes training quick."""

import numpy as np
from features import BEATERS, SAME_RANK, STOP, TRUMPS, Floats, Ints, Sight
from numpy.typing import NDArray

Flags = NDArray[np.bool_]

PODKIDNOY_SHARE = 0.15
"""The other rounds are `basic`."""


class Simulator:
    """A round that ends is dealt anew at once. Hands are kept by role, not by seat."""

    def __init__(self, rounds: int, rng: np.random.Generator) -> None:
        self.rng = rng
        self.rows = np.arange(rounds)
        self.stocks = np.zeros((rounds, 25), np.int64)  # at n, the lowest n cards of the stock
        self.stock_size, self.attacker, self.defender, self.exposed = np.zeros(
            (4, rounds), np.int64
        )
        self.table, self.matching, self.attack, self.room = np.zeros((4, rounds), np.int64)
        self.podkidnoy, self.defending, self.taking, self.swapped = np.zeros((4, rounds), bool)
        everywhere = np.ones(rounds, bool)
        self._deal(everywhere)
        self._begin_bout(everywhere)

    @property
    def side(self) -> Floats:
        """1 where the round's first attacker is to move, and -1 where the other is."""
        return np.where(self.swapped == self.defending, 1, -1).astype(np.float32)

    def sight(self, *, peeking: bool = False) -> Sight:
        """Of the seat to move. With `peeking`, it sees the rival's hand."""
        hand = np.where(self.defending, self.defender, self.attacker)
        rival = self.attacker ^ self.defender ^ hand
        seen = rival if peeking else rival & self.exposed
        stock = self.stocks[self.rows, self.stock_size]
        return Sight(
            hand=hand,
            seen=seen,
            unseen=rival & ~seen | stock & ~self.exposed,
            table=self.table,
            shown=hand & self.exposed,
            to_beat=self.defending << self.attack,
            face_up=stock & self.exposed,
            legal=self._legal(),
            stock_size=self.stock_size,
            rival_size=_count(rival),
            room=self.room,
            taking=self.taking.astype(np.int64),
            throw_in_after_take=self.podkidnoy.astype(np.int64),
        )

    def step(self, moves: Ints) -> tuple[Flags, Floats]:
        """Make a move in each round: which rounds it ends, and with what score for side 1."""
        self._play(moves, np.ones(len(moves), bool))
        # There is nothing to learn from a forced `take` or `pass`.
        while (forced := (self._legal() == 1 << STOP) & ~self._is_over()).any():
            self._play(np.full_like(moves, STOP), forced)
        over = self._is_over()
        defender_out = (self.defender == 0) & (self.podkidnoy | (self.attacker != 0))
        for_attacker = (self.attacker == 0).astype(np.float32) - defender_out
        scores = np.where(self.swapped, -for_attacker, for_attacker) * over
        self._deal(over)
        self._begin_bout(over)
        return over, scores

    def _legal(self) -> Ints:
        answers = self.defender & BEATERS[self.attack]
        follows = np.where(self.defending, answers, self.attacker & self.matching)
        return np.where(self.table == 0, self.attacker, follows | 1 << STOP)

    def _is_over(self) -> Flags:
        someone_out = (self.stock_size == 0) & ((self.attacker == 0) | (self.defender == 0))
        over: Flags = someone_out & ((self.table == 0) | ~self.podkidnoy)
        return over

    def _play(self, moves: Ints, where: Flags) -> None:
        stops, defends = moves == STOP, where & self.defending
        attacks, passes = where & ~defends & ~stops, where & ~defends & stops
        card = np.where(stops, 0, 1 << moves)
        self.attacker ^= card * attacks
        self.defender ^= card * defends
        self.table |= card
        self.matching |= SAME_RANK[moves]
        self.room -= attacks
        self.attack = np.where(attacks, moves, self.attack)
        self.taking |= defends & stops
        self.defending = np.where(where, attacks & ~self.taking, self.defending)
        spent = (self.room == 0) | (self.attacker == 0) | self.taking & ~self.podkidnoy
        self._end_bout(where & (passes | spent & ~self.defending) & ~self._is_over())

    def _end_bout(self, where: Flags) -> None:
        taken = self.table * (where & self.taking)
        self.defender |= taken
        self.exposed |= taken
        for hand in (self.attacker, self.defender):
            left = np.maximum(self.stock_size - np.maximum(6 - _count(hand), 0) * where, 0)
            hand |= self.stocks[self.rows, self.stock_size] ^ self.stocks[self.rows, left]
            self.stock_size = left
        # Where both hands are empty the attacker went out first, and must stay the attacker.
        swap = where & ~self.taking & (self.attacker != 0)
        self.attacker[swap], self.defender[swap] = self.defender[swap], self.attacker[swap]
        self.swapped ^= swap
        self._begin_bout(where)

    def _begin_bout(self, where: Flags) -> None:
        for field in (self.table, self.matching, self.taking, self.defending):
            field[where] = 0
        cap = np.minimum(_count(self.defender), np.where(self.podkidnoy, 6, 36))
        self.room = np.where(where, cap, self.room)

    def _deal(self, where: Flags) -> None:
        rounds = int(where.sum())
        order = self.rng.random((rounds, 36))
        order[np.arange(rounds), 4 * self.rng.integers(9, size=rounds) + TRUMPS] = -1  # face up
        cards = 1 << order.argsort()
        self.stocks[where, 1:] = cards[:, :24].cumsum(axis=1)
        self.attacker[where] = cards[:, 24:30].sum(axis=1)
        self.defender[where] = cards[:, 30:].sum(axis=1)
        self.stock_size[where], self.exposed[where], self.swapped[where] = 24, cards[:, 0], False
        self.podkidnoy[where] = self.rng.random(rounds) < PODKIDNOY_SHARE


def _count(masks: Ints) -> Ints:
    return np.bitwise_count(masks).astype(np.int64)
