"""Encodes views and moves as numbers. It needs only NumPy, so a learned bot may import it.

Suits are rotated so that trumps always come last: what is learned of one trump suit holds for all.
"""

from collections.abc import Iterable
from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from arena.durak import DECK, Card, Move, Suit, View
from arena.durak.cards import MOVES, TAKE_CODE
from arena.durak.rules import MAX_PLAYERS

__all__ = ["ACTIONS", "FEATURES", "action_mask", "action_of", "encode", "move_of"]

_CARD_SETS = 8 + MAX_PLAYERS
_CARD_FEATURES = _CARD_SETS * len(DECK)

ACTIONS = len(MOVES)
"""There is an action for each of 36 cards, 36 transfers, `take` and `pass`."""
FEATURES = _CARD_FEATURES + 3 * MAX_PLAYERS + 8
"""The length of an observation, the same under all rules."""


def _rotation(trump: Suit) -> tuple[int, ...]:
    """Return each move's action, by its code. A card has the code of the move that plays it."""
    shift = 3 - list(Suit).index(trump)
    return tuple(
        code // 4 * 4 + (code + shift) % 4 if code < TAKE_CODE else code for code in range(ACTIONS)
    )


_ACTIONS = {trump: _rotation(trump) for trump in Suit}
_MOVES = {trump: dict(zip(_ACTIONS[trump], MOVES, strict=True)) for trump in Suit}


def encode(view: View) -> NDArray[np.float32]:
    """Return a view as `FEATURES` numbers from 0 to 1, with seats clockwise from its own."""
    rules, place = view.rules, _ACTIONS[view.trump]
    seats = [(view.seat + step) % rules.players for step in range(rules.players)]
    absent = [0.0] * (MAX_PLAYERS - rules.players)
    card_sets: list[Iterable[Card]] = [
        view.hand,
        [view.to_beat] if view.to_beat else [],
        [pair.attack for pair in view.table if not pair.defence],
        [pair.attack for pair in view.table if pair.defence],
        [pair.defence for pair in view.table if pair.defence],
        view.discards,
        view.unseen,
        [view.trump_card] if view.stock_size else [],
        *(view.seen[seat] for seat in seats),
    ]
    features = np.zeros(FEATURES, np.float32)
    starts = range(0, _CARD_FEATURES, len(DECK))
    for start, cards in zip(starts, card_sets, strict=False):
        for card in cards:
            features[start + place[card.code]] = 1
    features[_CARD_FEATURES:] = [
        *(view.hand_sizes[seat] / len(DECK) for seat in seats),
        *absent,
        *(seat == view.attacker for seat in seats),
        *absent,
        *(seat == view.defender for seat in seats),
        *absent,
        view.stock_size / len(DECK),
        view.attack_cap / len(DECK),
        view.taking,
        rules.throw_in_after_take,
        rules.draws,
        rules.transfer,
        rules.beat_any_suit,
        rules.teams,
    ]
    return features


def action_mask(view: View) -> NDArray[np.int8]:
    """Return 1 for each legal action and 0 for the rest. Out of turn, all are 0."""
    mask, actions = np.zeros(ACTIONS, np.int8), _ACTIONS[view.trump]
    for move in view.legal_moves:
        mask[actions[move.code]] = 1
    return mask


def action_of(view: View, move: str) -> int:
    """Return the action for a move under this view's trumps. A non-move raises ValueError."""
    return _ACTIONS[view.trump][Move(move).code]


def move_of(view: View, action: SupportsIndex) -> Move:
    """Return an action's move, legal or not, in this view. A non-action raises ValueError."""
    try:
        return _MOVES[view.trump][action.__index__()]
    except (AttributeError, KeyError, TypeError):
        raise ValueError(
            f"{action!r:.60} is not an action: give a whole number from 0 to {ACTIONS - 1}"
        ) from None
