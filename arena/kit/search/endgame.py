"""Searches a two-player endgame on the engine, depth first. endgame.pxd gives the C types.

A search answers one question: can a seat force a good end? A win is good, and so is a draw if `tie`
is 1. Two such questions tell a win from a draw from a loss.

The order of moves, and what counts as a node or as depth, decide what a limited search finds. A bot
that limits its nodes plays the same in every release only if these stay as they are.
"""

from collections.abc import Callable
from typing import Any

from arena.durak import bits
from arena.durak.cards import PASS_CODE, TAKE_CODE, TRANSFER_CODE
from arena.durak.engine import Engine
from arena.durak.masks import CLUBS
from arena.durak.rules import Rules

MOST_REMEMBERED = 400_000
"""This many positions take about 20 MB."""

MOST_STOCK = 4
"""No more cards of the stock fit in a position's key."""

_MOST_DEPTH = 990
_UNKNOWN = -1
_CLUBS, _TRANSFER, _TAKE, _PASS = CLUBS, TRANSFER_CODE, TAKE_CODE, PASS_CODE
_SPREAD, _WORD = 0x9E3779B97F4A7C15, 0xFFFFFFFFFFFFFFFF


class Search:
    """A Search remembers the positions that it has solved.

    Whenever it has used up its nodes it calls `grant`, which returns how many more it may search,
    or raises. Since that is Python, Ctrl-C is noticed there.
    """

    def __init__(self, rules: Rules, grant: Callable[[], int]) -> None:
        self.rules, self.grant, self.nodes_left = rules, grant, 0
        self.can_tie = int(rules.draws or rules.transfer)
        self.known, self.most_remembered = _Findings(10), MOST_REMEMBERED

    def __reduce__(self) -> tuple[Any, ...]:
        return Search, (self.rules, self.grant), (self.nodes_left, self.known.entries())

    def __setstate__(self, state: tuple[int, list[tuple[int, int, int]]]) -> None:
        self.nodes_left, self.known = state[0], _Findings(10)
        for ours, theirs, good in state[1]:
            self._remember(ours, theirs, good)

    def succeeds(self, engine: Engine, seat: int, tie: bool) -> bool:
        """Return whether `seat` can force a good end, or raise RecursionError if that lies deep."""
        if engine is None or engine.rules != self.rules or engine.players != 2 or seat >> 1:
            raise ValueError("a search needs a seat of a round for two, under its own rules")
        if engine.stock_size > MOST_STOCK:
            raise ValueError("the stock is too large for a search")
        top = _Level(self.rules)
        start = top.engine
        start.become(engine)
        if not start.transfer:
            start.idle_bouts = 0  # only transfers can stall a round
        return self._forces(top, seat, tie, 0, 1 + (seat != start.to_move))

    def _forces(self, level: "_Level", seat: int, tie: int, skipped: int, depth: int) -> bool:
        """Answer the question, and spoil the level's engine in doing so.

        The order of cards that are added to a take is no matter, so each set of them is tried only
        once: the cards in `skipped` have had their turn.
        """
        engine = level.engine
        while not (engine.playable or engine.transferable):
            move = engine.refusal
            if not move:
                return engine.places[seat] < engine.places[1 - seat] + tie
            engine.apply(move)
            depth += _steps(engine, move)
        if depth > _MOST_DEPTH:
            raise RecursionError("the endgame goes round too many cycles")
        mover, taking = engine.to_move, engine.taking
        mover_tie = tie if mover == seat else tie ^ self.can_tie
        cards = engine.playable & ~skipped if taking else engine.playable
        transfers, refusal = engine.transferable, engine.refusal

        # A node is an attacker's choice, unless its last card settles the matter.
        ours = theirs = 0
        if cards and taking:
            self._count_node()
        elif cards and refusal != _TAKE and (engine.draws or bits.count(engine.hands[mover]) > 1):
            stage = 2 * engine.idle_bouts * engine.transfer + mover_tie
            ours = engine.hands[mover] | engine.table | bits.only(36) * (1 + stage)
            theirs = engine.hands[1 - mover] | engine.table
            for at in range(engine.stock_size):
                theirs |= bits.only(36 + 6 * at) * (1 + engine.stock[at])
            found = self.known.get(ours, theirs)
            if found != _UNKNOWN:
                return found == (mover == seat)
            self._count_node()

        # Cheap cards come first, since a good move that is tried early spares the others.
        plain, good = ~(_CLUBS << (engine.trump_card & 3)), False
        while not good and (cards or transfers or refusal):
            if cards:
                move = bits.lowest(cards & plain or cards)
                cards ^= bits.only(move)
            elif transfers:
                move = _TRANSFER + bits.lowest(transfers & plain or transfers)
                transfers ^= bits.only(move - _TRANSFER)
            else:
                move, refusal = refusal, 0
            after = level
            if cards or transfers or refusal:  # the last move needs no copy
                if level.below is None:
                    level.below = _Level(self.rules)
                after = level.below
                after.engine.become(engine)
            after.engine.apply(move)
            skipped, steps = ~cards if taking else 0, _steps(after.engine, move)
            good = self._forces(after, mover, mover_tie, skipped, depth + steps)
        if ours:
            self._remember(ours, theirs, good)
        return good == (mover == seat)

    def _remember(self, ours: int, theirs: int, good: int) -> None:
        self.known.add(ours, theirs, good)
        if 2 * self.known.count > 1 << self.known.power:
            self.known = self.known.enlarged()

    def _count_node(self) -> None:
        if self.nodes_left <= 0:
            self.nodes_left = self.grant()
            if self.known.count > self.most_remembered:
                self.known = _Findings(10)
        self.nodes_left -= 1


class _Level:
    """A _Level holds the engine that is reused for every position so far down a search."""

    def __init__(self, rules: Rules) -> None:
        self.engine = Engine(rules)
        self.engine.events = None
        self.below: _Level | None = None


def _steps(after: Engine, move: int) -> int:
    """Return the depth that a move adds: its own, a bout's end, and a pass that was not asked."""
    if after.table:
        return 1
    return 2 if move == _PASS or (move == _TAKE and not after.throw_in_after_take) else 3


class _Findings:
    """Findings map a pair of words to a truth, in a hash table that is at most half full.

    A slot is the two words, with the truth as the lowest bit of the second. Each slot also has a
    tag, which is a byte of its hash, or 0 while it is empty. The tags fit in the processor's cache,
    and they alone show that most positions are new.
    """

    def __init__(self, power: int) -> None:
        self.power, self.count = power, 0
        self.tag_buffer, self.slot_buffer = bytearray(1 << power), bytearray(16 << power)
        self.tags, self.slots = self.tag_buffer, bits.words(self.slot_buffer)

    def get(self, first: int, second: int) -> int:
        hashed = _hash(first, second)
        at, tag = hashed >> (64 - self.power), hashed >> 32 & 255 | 1
        while self.tags[at]:
            if self.tags[at] == tag and self.slots[2 * at] == first:  # noqa: SIM102
                if self.slots[2 * at + 1] >> 1 == second:
                    return self.slots[2 * at + 1] & 1
            at = (at + 1) & (bits.only(self.power) - 1)
        return _UNKNOWN

    def add(self, first: int, second: int, truth: int) -> None:
        hashed = _hash(first, second)
        at = hashed >> (64 - self.power)
        while self.tags[at]:
            at = (at + 1) & (bits.only(self.power) - 1)
        self.tags[at] = hashed >> 32 & 255 | 1
        self.slots[2 * at], self.slots[2 * at + 1] = first, second << 1 | truth
        self.count += 1

    def entries(self) -> list[tuple[int, int, int]]:
        """Return the arguments of `add` for each finding."""
        found = []
        for at in range(len(self.tag_buffer)):
            if self.tags[at]:
                second = self.slots[2 * at + 1]
                found.append((self.slots[2 * at], second >> 1, second & 1))
        return found

    def enlarged(self) -> "_Findings":
        larger = _Findings(self.power + 2)
        for at in range(1 << self.power):
            if self.tags[at]:
                second = self.slots[2 * at + 1]
                larger.add(self.slots[2 * at], second >> 1, second & 1)
        return larger


def _hash(first: int, second: int) -> int:
    return (first * _SPREAD ^ second) * _SPREAD & _WORD
