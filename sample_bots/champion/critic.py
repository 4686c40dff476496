"""The critic, which foretells every seat's reward. It sees the rival's hand, so it only trains.

docs/researchers/environments.md says what each number of a state means.
"""

import numpy as np
import torch
from features import TRUMPS, Floats, higher
from network import Weights
from torch import Tensor

SEATS = 5
PEEKED = 5 * 18 + 3


def peek(states: Floats, handicaps: Floats) -> Floats:
    """Return for each of `SelfPlay.states()` what the hand of the rival means for ours.

    `handicaps` has three rows, which tell the critic at which tables the sides are unequal.
    """
    size, defending = len(states), states[:, 478:479]
    rival = states[:, 473:478] * defending + states[:, 478:483] * (1 - defending)
    hands = states[:, 491:671].reshape(size, SEATS, 36)
    ours, theirs = (
        np.ascontiguousarray(hand.T).reshape(9, 4, size)
        for hand in (hands[:, 0], (rival[:, None] @ hands)[:, 0])
    )
    planes = np.stack(
        [
            theirs,
            theirs * (higher(ours) == 0),
            ours * (higher(theirs) == 0),
            theirs * (ours.sum(1, keepdims=True) > 0),
            theirs * (theirs.sum(1, keepdims=True) > 1),
        ]
    )
    by_rank = planes[:, :, :TRUMPS].sum(2), planes[:, :, TRUMPS]
    return np.concatenate([*(each.reshape(-1, size) for each in by_rank), handicaps]).T


def shapes(situation: int, width: int) -> dict[str, tuple[int, ...]]:
    """Return the shape of each of the critic's weights, by its name."""
    first, second = width // 2, width // 4
    return {
        "critic_seen": (situation, first),
        "critic_peeked": (PEEKED, first),
        "critic_bias": (first,),
        "critic_middle": (first, second),
        "critic_middle_bias": (second,),
        "critic_rewards": (second, SEATS),
    }


def run(weights: Weights, situations: Tensor, peeked: Tensor, seated: Tensor) -> Tensor:
    """Return the rewards that the seats can expect, clockwise from the one to move.

    They add up to nothing, as real rewards do. A critic that could promise more to every seat would
    teach them all to put off the round's end.
    """
    seen = torch.addmm(weights["critic_bias"], situations, weights["critic_seen"])
    first = torch.addmm(seen, peeked, weights["critic_peeked"]).relu_()
    second = torch.addmm(weights["critic_middle_bias"], first, weights["critic_middle"]).relu_()
    rewards = seated * (second @ weights["critic_rewards"]).tanh()
    return rewards - seated * rewards.sum(1, keepdim=True) / seated.sum(1, keepdim=True)
