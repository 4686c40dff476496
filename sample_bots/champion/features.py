"""Turns what a seat knows into the network's inputs, for many tables at once.

No input says which plain suit is which, so what is learned of one holds for all three. Within this
file the tables are the last axis of every array, and a *plane* has a number for each rank and suit.
docs/researchers/environments.md says what each number of an observation means.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Array = Any
"""This is an array of NumPy or, in training, a tensor of PyTorch."""

TRUMPS, TRANSFER, TAKE, PASS = 3, 36, 72, 73
_HIGHER = np.triu(np.ones((9, 9), np.float32), 1)
_DOUBTS = np.array([1.2, 0.8, 1.0, 1.0], np.float32)
"""A fresh clue of each kind divides the odds of a card by e to this power."""
_STOCK_STEPS = np.array([0, 1, 2, 3, 4, 6, 8, 11, 15, 19], np.float32)[:, None]
_HAND_STEPS = np.array([1, 2, 3, 4, 5, 6, 8, 11], np.float32)[:, None]
_REFILL_STEPS = np.arange(5, dtype=np.float32)[:, None]


def _kinds_of_action() -> Floats:
    """Return a column for each action, with its card's rank, as a trump or not, and its kind."""
    action = np.arange(PASS + 1)
    rank, suit = np.divmod(action % 36, 4)
    card = [*(rank + 9 * (suit == TRUMPS) == np.arange(18)[:, None]), rank / 4 - 1, suit == TRUMPS]
    card.append(action >= TRANSFER)
    return np.array([*(card * (action < TAKE)), action == TAKE, action == PASS], np.float32)


_ACTION_KINDS = _kinds_of_action()


class Inputs(NamedTuple):
    """Inputs describe some tables, and the options at each, which are its legal moves."""

    situations: Array
    """There is a row for each table."""
    suits: Array
    """There is a row for each table's first plain suit, then for each second, then each third."""
    options: Array
    """There is a row for each option, table by table. The other fields say whose it is."""
    tables: Array
    actions: Array
    suit_rows: Array
    is_plain: Array


def describe(observations: Floats, clues: Floats, masks: NDArray[np.int8]) -> Inputs:
    """Return the inputs for what `SelfPlay` gives, or `encode`, `clues_in` and `action_mask`."""
    size, numbers = len(observations), np.ascontiguousarray(observations.T)
    hand, to_beat, *laid, _, unseen, face_up = numbers[:288].reshape(8, 9, 4, size)
    seen, table = numbers[288:468].reshape(5, 9, 4, size), laid[0] + laid[1] + laid[2]
    attacker, defender = numbers[473:478], numbers[478:483]
    rival = attacker * defender[0] + defender * (1 - defender[0])  # it marks the seat that we face
    rival_size = np.rint(36 * (rival * numbers[468:473]).sum(0))
    rival_seen = np.einsum("prst,pt->rst", seen, rival)

    # The rival's hidden cards are spread over the unseen ones, and less where there are clues.
    doubt = (_DOUBTS @ clues.reshape(size, 4, 36)).T.reshape(9, 4, size)
    odds = unseen * np.exp(-doubt)
    hidden = rival_size - rival_seen.sum((0, 1))
    is_known = hidden >= unseen.sum((0, 1))
    guessed = np.minimum(odds * (hidden / (odds.sum((0, 1)) + 1e-6)), 1)
    held = rival_seen + np.maximum(guessed, unseen * is_known)
    lacking = np.log(np.maximum(1 - held, 0.01))  # cards are taken to be independent
    no_higher, no_peer = np.exp(higher(lacking)), np.exp(lacking.sum(1))
    peers = hand.sum(1, keepdims=True)
    unanswered, followed = held * (higher(hand) == 0), held * (peers > 0)

    related = [hand, held, unseen, table, hand * no_higher, unanswered, followed]
    planes = np.stack([*related, rival_seen, seen[0], to_beat, hand * (peers > 1)])
    by_rank = planes[:, :, 0] + planes[:, :, 1] + planes[:, :, 2], planes[:, :, TRUMPS]
    counts = _counts(numbers, rival, rival_size, table.sum((0, 1)), (laid[0] + laid[1]).sum((0, 1)))
    situations: list[Floats] = [
        *(each.reshape(-1, size) for each in by_rank),
        face_up[:, TRUMPS],
        counts,
    ]

    tables, actions = np.divmod(np.flatnonzero(masks), PASS + 1)
    rank, suit = np.divmod(actions % 36, 4)
    is_card = actions < TAKE
    at_rank, at_card = rank * size + tables, actions % 36 * size + tables
    kin = planes[: len(related)]
    of_card: list[Array] = [
        _pick(by_rank[0][: len(kin)], at_rank) / 2,
        _pick(by_rank[1][: len(kin)], at_rank),
        _pick(higher(kin), at_card) / 2,
        _pick(kin.sum(1), suit * size + tables) / 3,
        _pick(np.stack([seen[0], no_higher]), at_card),
        _pick(no_peer[None], at_rank),
        defender[:1, tables],
    ]
    return Inputs(
        situations=np.concatenate(situations).T,
        suits=planes.reshape(-1, 4 * size)[:, : 3 * size].T,
        options=np.concatenate([_ACTION_KINDS[:, actions], np.concatenate(of_card) * is_card]).T,
        tables=tables,
        actions=actions,
        suit_rows=suit % TRUMPS * size + tables,
        is_plain=(is_card & (suit != TRUMPS)).astype(np.float32)[:, None],
    )


def higher(planes: Floats) -> Floats:
    """Return for each card the sum over the higher cards of its suit."""
    return (_HIGHER @ planes.reshape(*planes.shape[:-2], -1)).reshape(planes.shape)


def _pick(planes: Floats, places: NDArray[np.intp]) -> Floats:
    return planes.reshape(len(planes), -1).take(places, axis=1)


def _counts(
    numbers: Floats, rival: Floats, theirs: Floats, laid: Floats, attacks: Floats
) -> Floats:
    """Return the rules, the seats' roles, and the sizes of the hands, the stock and the bout."""
    sizes, (stock, cap) = np.rint(36 * numbers[468:473]), np.rint(36 * numbers[483:485])
    attacker, defending = numbers[473:478], numbers[478]
    wanted = np.maximum(6 - sizes, 0) * ((sizes > 0) | (attacker + numbers[478:483] > 0))
    others = sizes[1:] * (1 - rival[1:])
    rows: list[Array] = [
        stock > _STOCK_STEPS,
        sizes[0] > _HAND_STEPS,
        theirs > _HAND_STEPS,
        # These tell who will draw the face-up trump, and whether the stock outlasts the bout.
        stock - (wanted * attacker).sum(0) <= _REFILL_STEPS,
        stock - wanted.sum(0) <= _REFILL_STEPS,
        [stock / 12, sizes[0] / 6, theirs / 6, laid / 4, laid == 0, defending, attacker[0]],
        [np.minimum(cap - attacks, 6) / 3, cap - attacks <= 1, rival[1]],
        others / 6,
        others > 0,
        numbers[485:491],
    ]
    return np.concatenate(rows, dtype=np.float32)
