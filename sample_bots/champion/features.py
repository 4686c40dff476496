"""Turns what a seat knows into the network's inputs, for many rounds at once.

Sets of cards are masks, with bit `4 * rank + suit` for each card and trumps always the last suit.
No input says which plain suit is which, so what is learned of one holds for all three.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]

TRUMPS = 3
STOP = 36
"""The move after the 36 cards: `take` for a defender, `pass` for an attacker."""

# Tables of one card against another. `STOP` has an empty row.
_RANK, _SUIT = np.divmod(np.arange(36), 4)
_IS_TRUMP = _SUIT == TRUMPS
_SAME_RANK = _RANK[:, None] == _RANK
_HIGHER = (_SUIT[:, None] == _SUIT) & (_RANK[:, None] < _RANK)
_KIND = np.eye(18, dtype=np.float32)[_RANK + 9 * _IS_TRUMP]
_BELOW, _PEERS = _HIGHER.T.astype(np.float32), _SAME_RANK.astype(np.float32)


def _masks(table: NDArray[np.bool_]) -> Ints:
    return np.append(table @ (1 << np.arange(36)), 0)


_RELATIVES = np.stack(
    [_masks(table) for table in (_SAME_RANK, _SAME_RANK & _IS_TRUMP, _HIGHER, _HIGHER.T)], axis=1
)
_MOVE_KIND = np.pad(_KIND, ((0, 1), (0, 0)))
_STOCK_STEPS = np.array([0, 1, 2, 3, 4, 6, 8, 11, 15, 19])
_HAND_STEPS = np.array([1, 2, 3, 4, 5, 6, 8, 11])


class Sight(NamedTuple):
    """What the seat to move knows. Each field has one number for each round."""

    hand: Ints
    seen: Ints
    """The cards known to be in the rival's hand."""
    unseen: Ints
    table: Ints
    shown: Ints
    """The cards of `hand` that the rival knows of."""
    to_beat: Ints
    face_up: Ints
    """The trump under the stock, while it is there."""
    legal: Ints
    stock_size: Ints
    rival_size: Ints
    room: Ints
    """How many more attack cards this bout may have."""
    taking: Ints
    throw_in_after_take: Ints


class Inputs(NamedTuple):
    situations: Floats
    """A row for each round."""
    options: Floats
    """A row for each legal move, round by round."""
    rounds: Ints
    """The round that each option belongs to."""
    moves: Ints
    """The move that each option stands for."""


def describe(sight: Sight) -> Inputs:
    rounds, moves = np.nonzero(_bits(sight.legal, STOP + 1))
    odds = _Odds.of(sight)
    return Inputs(_situations(sight, odds), _options(sight, odds, rounds, moves), rounds, moves)


def describe_situation(sight: Sight) -> Inputs:
    """With one blank option a round, for a network that judges positions and not moves."""
    rounds = np.arange(len(sight.hand))
    blank = np.zeros((len(rounds), 0), np.float32)
    return Inputs(_situations(sight, _Odds.of(sight)), blank, rounds, rounds)


class _Odds(NamedTuple):
    """For each card, the chance that the rival holds..."""

    card: Floats
    nothing_higher: Floats
    """...no higher card of its suit."""
    nothing_alike: Floats
    """...no card of its rank."""

    @classmethod
    def of(cls, sight: Sight) -> "_Odds":
        hidden = sight.rival_size - np.bitwise_count(sight.seen)
        share = (hidden / np.maximum(np.bitwise_count(sight.unseen), 1)).astype(np.float32)
        held = _bits(sight.seen) + _bits(sight.unseen) * share[:, None]
        lacking = np.log(np.maximum(1 - held, 1e-2))  # cards are taken to be independent
        return cls(held, np.exp(lacking @ _BELOW), np.exp(lacking @ _PEERS))


def _situations(sight: Sight, odds: _Odds) -> Floats:
    hand = _bits(sight.hand)
    unanswered = odds.card * (hand @ _BELOW == 0)
    places = (sight.seen, sight.unseen, sight.table, sight.shown, sight.to_beat | sight.face_up)
    sets = [hand, odds.card, hand * odds.nothing_higher, unanswered, *map(_bits, places)]
    by_kind = [cards @ _KIND for cards in sets]

    size = np.bitwise_count(sight.hand).astype(np.int64)
    defending = sight.to_beat != 0
    wanted, rival_wanted = np.maximum(6 - size, 0), np.maximum(6 - sight.rival_size, 0)
    after_attacker = sight.stock_size - np.where(defending, rival_wanted, wanted)
    after_both = sight.stock_size - wanted - rival_wanted
    facts = [
        defending,
        sight.table == 0,
        sight.taking,
        sight.throw_in_after_take,
        np.bitwise_count(sight.table) / 4,
        np.minimum(sight.room, 6) / 3,
        sight.stock_size / 12,
        size / 6,
        sight.rival_size / 6,
        # Who will draw the face-up trump, and whether this bout is the last with a stock.
        *(after_attacker <= left for left in range(3)),
        *(after_both <= left for left in range(5)),
    ]
    steps = [
        sight.stock_size[:, None] > _STOCK_STEPS,
        size[:, None] > _HAND_STEPS,
        sight.rival_size[:, None] > _HAND_STEPS,
    ]
    columns = [*by_kind, *steps, np.array(facts, np.float32).T]
    return np.concatenate(columns, axis=1, dtype=np.float32)


def _options(sight: Sight, odds: _Odds, rounds: Ints, moves: Ints) -> Floats:
    places = np.stack([sight.hand, sight.seen, sight.unseen, sight.table], axis=1)[rounds]
    relatives = np.bitwise_count(places[:, :, None] & _RELATIVES[moves][:, None, :])
    is_card, defending, cards = moves != STOP, sight.to_beat[rounds] != 0, moves % STOP
    facts = [
        ~is_card & defending,
        ~is_card & ~defending,
        is_card & defending,
        sight.shown[rounds] >> moves & 1,
        is_card * (_RANK[cards] - 4) / 4,
        is_card * _IS_TRUMP[cards],
        is_card * odds.nothing_higher[rounds, cards],
        is_card * odds.nothing_alike[rounds, cards],
    ]
    counts = relatives.reshape(len(moves), -1) * np.float32(0.5)
    columns = [_MOVE_KIND[moves], counts, np.array(facts, np.float32).T]
    return np.concatenate(columns, axis=1, dtype=np.float32)


def _bits(masks: Ints, count: int = 36) -> Floats:
    octets = masks.astype("<i8").view(np.uint8).reshape(-1, 8)
    return np.unpackbits(octets, axis=1, count=count, bitorder="little").astype(np.float32)
