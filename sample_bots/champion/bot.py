"""The champion: a network, taught by self-play, ranks the moves, and the endgame is solved exactly.

docs/researchers/champion.md says how strong it is, and how to train it again.
"""

import gc
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
from features import STOP, TRUMPS, Sight, describe
from network import Network

from arena.kit import Position, Solver, position, sample
from arena.kit.solver import LOSS, WIN
from arena.sdk import TAKE, Card, EventKind, Move, Suit, View

NETWORK = Network.load(Path(__file__).with_name("weights.npz"))

NODES = 10_000
"""The search for one move. Where this ends it, and not the clock, the same seed plays the same."""
SHARE_OF_TIME = 0.5
SPARE_SECONDS = 0.01
"""Kept back for the reply's way to the arena."""


def play(view: View) -> Move:
    if len(view.legal_moves) == 1:
        return view.legal_moves[0]
    moves = by_instinct(view)
    endgame = endgame_of(view)
    if endgame is None:
        return moves[0]
    solver = Solver(nodes=NODES, seconds=SHARE_OF_TIME * (view.time_left - SPARE_SECONDS))
    return first_sound(moves, endgame, solver)


def first_sound(moves: list[Move], endgame: Position, solver: Solver) -> Move:
    """The first move that wins; failing that, the first not known to lose; or else the first."""
    hopeful = []
    for move in moves:
        value = solver.value(endgame, move)
        if value == WIN:
            return move
        if value != LOSS:
            hopeful.append(move)
    return (hopeful or moves)[0]


def endgame_of(view: View) -> Position | None:
    """With no stock and two players left, the unseen cards can lie in only one way."""
    seats = (view.attacker, view.defender)
    sizes = tuple(view.hand_sizes[seat] for seat in seats)
    if view.stock_size or sum(sizes) < sum(view.hand_sizes) or view.seat not in seats:
        return None
    for_two = replace(
        view,
        rules=replace(view.rules, players=2, teams=False),
        seat=seats.index(view.seat),
        attacker=0,
        defender=1,
        hand_sizes=sizes,
        seen=tuple(view.seen[seat] for seat in seats),
        history=tuple(event for event in view.history if event.kind != EventKind.OUT),
    )
    return sample(for_two)


def by_instinct(view: View) -> list[Move]:
    """The legal moves, those that the network likes best first."""
    inputs = describe(sight_of(view))
    scores = dict(zip(inputs.moves.tolist(), NETWORK.run(inputs).scores.tolist(), strict=True))
    plain = [move for move in view.legal_moves if not move.is_transfer]
    plain.sort(key=lambda move: -scores[bit_of(move.card, view.trump)])

    # The network has never met a transfer. One is worth any plain card, and a trump if the
    # defence would cost a trump anyway, or fail.
    def is_trump(move: Move) -> bool:
        return move.card is not None and move.card.suit == view.trump

    transfers = sorted((move for move in view.legal_moves if move.is_transfer), key=is_trump)
    if transfers and (not is_trump(transfers[0]) or is_trump(plain[0]) or plain[0] == TAKE):
        return transfers + plain
    return plain + transfers


def sight_of(view: View) -> Sight:
    """The view as a batch of one. At a larger table, the rival is the seat faced in this bout."""

    def mask(cards: Iterable[Card | None]) -> int:
        return sum(1 << bit_of(card, view.trump) for card in cards if card)

    legal = (move for move in view.legal_moves if not move.is_transfer)
    known = {
        "hand": mask(view.hand),
        "seen": mask(view.seen[view.opponent]),
        "unseen": mask(view.unseen),
        "table": mask(card for pair in view.table for card in pair),
        "shown": mask(view.seen[view.seat]),
        "to_beat": mask([view.to_beat]) if view.is_defending else 0,
        "face_up": mask([view.trump_card]) if view.stock_size else 0,
        "legal": sum(1 << bit_of(move.card, view.trump) for move in legal),
        "stock_size": view.stock_size,
        "rival_size": view.hand_sizes[view.opponent],
        "room": view.attack_cap - len(view.table),
        "taking": view.taking,
        "throw_in_after_take": view.rules.throw_in_after_take,
    }
    return Sight(**{name: np.array([value], np.int64) for name, value in known.items()})


def bit_of(card: Card | None, trump: Suit) -> int:
    """The network's number for a card: the suits are turned round until trumps come last."""
    if card is None:
        return STOP
    rank, suit = divmod(card.code, 4)
    return 4 * rank + (suit + TRUMPS - "CDHS".index(trump)) % 4


# Start-up has time to spare and a move has not. The first call of anything in NumPy is slow, and
# so is a collection of garbage that must look through all that the imports made.
play(position("6C 7D | 8C 9D", trump="S").view(0))
gc.freeze()
