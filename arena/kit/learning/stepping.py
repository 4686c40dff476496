# cython: boundscheck=False, wraparound=False
"""Steps many tables in one call, and writes what their seats see. stepping.pxd gives the C types.

The numbers are those of `arena.kit.encoding`, taken straight from an engine with no `View` between.
"""

from collections.abc import Sequence
from typing import Any

import cython

from arena.durak import bits
from arena.durak.cards import MOVES, PASS_CODE, TAKE_CODE, TRANSFER_CODE
from arena.durak.engine import Engine
from arena.durak.masks import ALL_CARDS, CLUBS
from arena.durak.rules import HAND_SIZE, MAX_PLAYERS
from arena.kit import policies
from arena.kit.encoding import FEATURES
from arena.kit.policies import Dice
from arena.kit.search.clues import Clues

Array = Any
"""This is a NumPy array. Compiled code takes it as a typed buffer, and so builds without NumPy."""

ACTIONS = len(MOVES)
STATE_FEATURES = FEATURES + 6 * 36 + MAX_PLAYERS
"""A state is an observation, and then five hands, the stock's order and the observer's seat."""
CLUE_FEATURES = _CLUES = 4 * 36
_NOBODY = -1
_FOURS = [
    held >> (trump + 1 + at) % 4 & 1 for trump in range(4) for held in range(16) for at in range(4)
]
"""For each trump suit and each set of one rank's cards, this has the four numbers to write."""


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
        _check(len(self.engines) == len(actions) == len(rewards) == len(ended))
        for row, engine in enumerate(self.engines):
            _check(rewards.shape[1] >= engine.players)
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
        size = len(self.engines)
        _check(len(observations) == size * FEATURES and len(masks) == size * ACTIONS)
        _check(len(seats) == size)
        floats, flags = _floats(observations), _bytes(masks)
        for row, engine in enumerate(self.engines):
            seats[row] = seat = engine.to_move if self.opponent == _NOBODY else 0
            write_observation(engine, seat, floats, row * FEATURES)
            write_mask(engine, flags, row * ACTIONS)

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


def action_for(engine: Engine, move: int) -> int:
    """Return a move's action, in which the suits are turned until trumps come last."""
    return move if move >= TAKE_CODE else _turned(move, 3 - (engine.trump_card & 3))


def move_for(engine: Engine, action: int) -> int:
    """Return an action's move."""
    return action if action >= TAKE_CODE else _turned(action, 1 + (engine.trump_card & 3))


def _turned(code: int, turns: int) -> int:
    return code & ~3 | (code + turns) & 3


def write_observation(engine: Engine, seat: int, out: Array, start: int) -> None:
    """Write the `FEATURES` numbers of `encode(view)` for a seat, from `out[start]` on."""
    hand, beaten, defences, to_beat = engine.hands[seat], 0, 0, 0
    for at in range(engine.defence_count):
        beaten |= bits.only(engine.attacks[at])
        defences |= bits.only(engine.defences[at])
    if engine.defence_count < engine.attack_count:
        to_beat = bits.only(engine.attacks[engine.defence_count])
    unbeaten, trump_card = engine.table & ~(beaten | defences), bits.only(engine.trump_card)
    unseen = ALL_CARDS & ~(hand | engine.exposed | engine.discards | engine.table | trump_card)
    face_up = trump_card if engine.stock_size else 0
    sets = [hand, to_beat, unbeaten, beaten, defences, engine.discards, unseen, face_up]
    for at in range(8):
        _write_cards(engine, sets[at], out, start + 36 * at)

    for step in range(MAX_PLAYERS):
        is_seated = step < engine.players
        hand = engine.hands[seat] if is_seated else 0
        _write_cards(engine, hand & engine.exposed, out, start + 288 + 36 * step)
        out[start + 468 + step] = bits.count(hand) / 36.0
        out[start + 473 + step] = is_seated & (seat == engine.attacker)
        out[start + 478 + step] = is_seated & (seat == engine.defender)
        seat = seat + 1 if seat + 1 < engine.players else 0
    out[start + 483], out[start + 484] = engine.stock_size / 36.0, engine.cap / 36.0
    out[start + 485], out[start + 486] = engine.taking, engine.throw_in_after_take
    out[start + 487], out[start + 488] = engine.draws, engine.transfer
    out[start + 489], out[start + 490] = engine.beat_any_suit, engine.teams


def _write_cards(engine: Engine, cards: int, out: Array, start: int) -> None:
    """Write a set of cards a rank at a time, which in C is one move of four numbers."""
    fours = 64 * (engine.trump_card & 3)
    for rank in range(9):
        at, four = start + 4 * rank, fours + 4 * (cards & 15)
        a, b, c, d = _FOURS[four], _FOURS[four + 1], _FOURS[four + 2], _FOURS[four + 3]
        out[at], out[at + 1], out[at + 2], out[at + 3] = a, b, c, d
        cards >>= 4


def write_mask(engine: Engine, out: Array, start: int) -> None:
    """Write the mask of the seat to move, from `out[start]` on. A finished round allows `pass`."""
    for action in range(72):
        out[start + action] = 0
    cards, transfers = engine.playable, engine.transferable
    while cards:
        out[start + action_for(engine, bits.lowest(cards))] = 1
        cards &= cards - 1
    while transfers:
        out[start + TRANSFER_CODE + action_for(engine, bits.lowest(transfers))] = 1
        transfers &= transfers - 1
    out[start + TAKE_CODE] = engine.refusal == TAKE_CODE
    out[start + PASS_CODE] = engine.refusal == PASS_CODE or _is_over(engine)


def write_states(engines: tuple[Engine, ...], states: Array) -> None:
    """Write over zeros each engine's whole state, as seen from the seat to move."""
    _check(len(states) == len(engines) * STATE_FEATURES)
    out = _floats(states)
    for row, engine in enumerate(engines):
        _check(engine is not None)
        seat, hidden = engine.to_move, row * STATE_FEATURES + FEATURES
        write_observation(engine, seat, out, row * STATE_FEATURES)
        for step in range(engine.players):
            hand = engine.hands[(seat + step) % engine.players]
            _write_cards(engine, hand, out, hidden + 36 * step)
        for at in range(engine.stock_size):
            out[hidden + 180 + action_for(engine, engine.stock[at])] = (at + 1) / 36.0
        out[hidden + 216 + seat] = 1


def write_clues(engines: tuple[Engine, ...], readers: tuple[Clues, ...], clues: Array) -> None:
    """Write over zeros what the seat to move can tell of the hand of the seat that it faces."""
    _check(len(readers) == len(engines) and len(clues) == len(engines) * _CLUES)
    for row, engine in enumerate(engines):
        reader = readers[row]
        _check(engine is not None and reader is not None)
        reader.follow(engine)
        faced = engine.attacker if engine.to_move == engine.defender else engine.defender
        placed = engine.hands[engine.to_move] | engine.exposed | engine.discards | engine.table
        unseen = ALL_CARDS & ~placed
        while unseen:
            card = bits.lowest(unseen)
            unseen &= unseen - 1
            at = row * _CLUES + action_for(engine, card)
            for kind in range(4):
                clues[at + 36 * kind] = reader.weight(faced, kind, card) / 252.0


def write_view(engine: Engine, seat: int, observation: Array, mask: Array) -> None:
    """Write a seat's observation, and its mask too if it is to move."""
    _check(engine is not None and 0 <= seat < engine.players)
    _check(len(observation) == FEATURES and len(mask) == ACTIONS)
    write_observation(engine, seat, _floats(observation), 0)
    if seat == engine.to_move and not _is_over(engine):
        write_mask(engine, _bytes(mask), 0)


def rewards_of(engine: Engine) -> list[float]:
    """Return each seat's reward for a finished round."""
    _check(engine is not None)
    return [reward(engine, seat) for seat in range(engine.players)]


def _check(fits: bool) -> None:
    if not fits:
        raise ValueError("the arrays or the seat do not fit the tables")


# C copies 200 bytes to pass a buffer to a function, so the writers take its address.


def _floats(buffer: Array) -> Array:
    return cython.address(buffer[0]) if cython.compiled else buffer


def _bytes(buffer: Array) -> Array:
    return cython.address(buffer[0]) if cython.compiled else buffer
