# cython: boundscheck=False, wraparound=False
"""Writes what seats see into arrays. features.pxd gives the C types.

The numbers are those of `arena.kit.encoding`, taken straight from an engine with no `View` between.
"""

from typing import Any

import cython

from arena.durak import bits
from arena.durak.cards import PASS_CODE, TAKE_CODE, TRANSFER_CODE
from arena.durak.engine import Engine
from arena.durak.masks import ALL_CARDS
from arena.durak.rules import MAX_PLAYERS
from arena.kit.encoding import ACTIONS, FEATURES
from arena.kit.search.clues import Clues

Array = Any
"""This is a NumPy array. Compiled code takes it as a typed buffer, and so builds without NumPy."""

STATE_FEATURES = FEATURES + 6 * 36 + MAX_PLAYERS
"""A state is an observation, and then five hands, the stock's order and the observer's seat."""
CLUE_FEATURES = _CLUES = 4 * 36
_FOURS = [
    held >> (trump + 1 + at) % 4 & 1 for trump in range(4) for held in range(16) for at in range(4)
]
"""For each trump suit and each set of one rank's cards, this has the four numbers to write."""


def action_for(engine: Engine, move: int) -> int:
    """Return a move's action, in which the suits are turned until trumps come last."""
    return move if move >= TAKE_CODE else move & ~3 | (move + 3 - (engine.trump_card & 3)) & 3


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
    out[start + PASS_CODE] = engine.refusal == PASS_CODE or engine.is_over()


def write_turns(
    engines: tuple[Engine, ...], only_seat_0: bool, observations: Array, masks: Array, seats: Array
) -> None:
    """Write each engine's seat to move, and in flat arrays its observation and its mask."""
    size = len(engines)
    _check(len(observations) == size * FEATURES and len(masks) == size * ACTIONS)
    _check(len(seats) == size)
    floats, flags = _floats(observations), _bytes(masks)
    for row, engine in enumerate(engines):
        seats[row] = seat = 0 if only_seat_0 else engine.to_move
        write_observation(engine, seat, floats, row * FEATURES)
        write_mask(engine, flags, row * ACTIONS)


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
    if seat == engine.to_move and not engine.is_over():
        write_mask(engine, _bytes(mask), 0)


def _check(fits: bool) -> None:
    if not fits:
        raise ValueError("the arrays or the seat do not fit the tables")


# C copies 200 bytes to pass a buffer to a function, so the writers take its address.


def _floats(buffer: Array) -> Array:
    return cython.address(buffer[0]) if cython.compiled else buffer


def _bytes(buffer: Array) -> Array:
    return cython.address(buffer[0]) if cython.compiled else buffer
