"""Grows the tree of an information set Monte Carlo tree search. tree.pxd gives the C types.

A node stands for the moves that lead to it, whatever the hidden cards. Each iteration deals a new
guess, follows the tree by the moves that are legal in it, adds one node, and plays on by a policy.
"""

import math

from arena.durak import bits
from arena.durak.cards import TAKE_CODE, TRANSFER_CODE
from arena.kit import policies
from arena.kit.search.sampler import Sampler

_MOST_NODES, _MOST_DEPTH = 500_000, 40
_TRANSFER, _TAKE = TRANSFER_CODE, TAKE_CODE
_CURIOSITY = 0.3
"""This weighs the bonus that a move gets for having been tried little."""
_TRUST = 1.0
"""This weighs it for the move that the policy would make, which is most often the best."""


class _Node:
    """A _Node counts how often its move could be made, how often it was, and what its seat won."""

    move: int
    offers: int
    visits: int
    won: float
    child: "_Node | None"
    sibling: "_Node | None"


def _node(move: int, sibling: _Node | None) -> _Node:
    node = _Node()
    node.move, node.child, node.sibling = move, None, sibling
    node.offers, node.visits, node.won = 1, 0, 0.0
    return node


class Tree:
    """A Tree searches from the view of a sampler. At half a million nodes it adds no more."""

    def __init__(self, sampler: Sampler, policy: int) -> None:
        self.sampler, self.policy = sampler, policy
        if self.sampler is None or self.sampler.known is None:
            raise TypeError("a tree needs a sampler that was made from a view")
        self.engine, self.dice = self.sampler.blank(), self.sampler.dice
        self.root, self.size = _node(0, None), 0

    def grow(self, iterations: int) -> None:
        self._check_made()
        for _ in range(iterations):
            self.sampler.deal(self.engine)
            self._descend(self.root, 0)

    def visits(self) -> dict[int, int]:
        """Return how often each first move was tried, if it was."""
        self._check_made()
        tried, node = {}, self.root.child
        while node is not None:
            tried[node.move], node = node.visits, node.sibling
        return tried

    def _check_made(self) -> None:
        if self.root is None:  # `__new__` alone leaves it so, and C would read through it
            raise TypeError("the tree has no sampler")

    def _descend(self, parent: _Node, depth: int) -> None:
        """Play the engine to its end, and credit each node on the way to the seat that moved."""
        if self.engine.is_over():
            return
        seat, node = self.engine.to_move, self._select(parent)
        self.engine.apply(node.move)
        if node.visits and depth < _MOST_DEPTH and self.size < _MOST_NODES:
            self._descend(node, depth + 1)
        else:
            policies.finish(self.engine, self.policy, self.dice)
        node.visits += 1
        node.won += policies.share_won(self.engine, seat)

    def _select(self, parent: _Node) -> _Node:
        """Return a new child for a legal move that has none, or else the most promising child."""
        engine = self.engine
        usual = policies.choose(engine, self.policy, self.dice)
        cards, transfers, refusal = engine.playable, engine.transferable, engine.refusal
        best, best_promise, usual_is_new, node = parent, -1.0, True, parent.child
        while node is not None:
            if engine.allows(node.move):
                if node.move < _TRANSFER:
                    cards ^= bits.only(node.move)
                elif node.move < _TAKE:
                    transfers ^= bits.only(node.move - _TRANSFER)
                else:
                    refusal = 0
                node.offers += 1
                usual_is_new = usual_is_new and node.move != usual
                weight = _TRUST if node.move == usual else _CURIOSITY
                promise = (node.won + math.sqrt(weight * weight * node.offers)) / node.visits
                if promise > best_promise:
                    best, best_promise = node, promise
            node = node.sibling

        if usual_is_new:
            move = usual
        elif cards:
            move = bits.lowest(cards)
        elif transfers:
            move = _TRANSFER + bits.lowest(transfers)
        elif refusal:
            move = refusal
        else:
            return best
        self.size += 1
        parent.child = _node(move, parent.child)
        return parent.child
