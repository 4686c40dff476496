"""Learns the champion's weights from nothing, by playing against itself (PPO).

A second network, the critic, judges how much each move helped. It sees both hands, which takes
much of the luck out of its judgement, and it is thrown away afterwards.
"""

import argparse
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from features import STOP, Floats, Inputs, Ints, Sight, describe, describe_situation
from network import Layers, Network

from arena.kit.learning import SelfPlay

ROUNDS_AT_ONCE = 1024
RULES = ["basic"] * 17 + ["podkidnoy"] * 3
TAKE, PASS = 72, 73
STEPS = 24
"""Moves made in each round between two spells of learning."""
POLICY_WIDTHS, CRITIC_WIDTHS = (160, 96, 48), (128, 48, 32)
LEARNING_RATE = 1.5e-3
CURIOSITY = 0.015
"""The reward for keeping moves open. Like the learning rate, it fades as time runs out."""
HINDSIGHT = 0.8
"""How far a move is judged by later positions, and not just by the next: the lambda of GAE."""
TRUST = 0.2
"""How far a move's chance may be pushed from what it was when the move was made."""


class Step(NamedTuple):
    """One move in each round. Values and scores are for seat 0."""

    inputs: Inputs
    peeked: Inputs
    chosen: Ints
    chance: Floats
    side: Floats
    value: Floats
    going_on: Floats
    score: Floats


class Tables:
    """The rounds in play. docs/researchers/environments.md lays out the numbers of a state."""

    def __init__(self, rounds: int, rng: np.random.Generator) -> None:
        self.rng, self.env = rng, SelfPlay(rounds, RULES, skip_forced=True)
        self.turns = self.env.reset(int(rng.integers(2**63)))

    def sights(self) -> tuple[Sight, Sight]:
        """What the seat to move knows, and what it would know if it saw the rival's hand."""
        states, masks, bits = self.env.states(), self.turns.masks, 1 << np.arange(36)
        sets = (states[:, :360].reshape(-1, 10, 36).astype(np.int64) @ bits).T
        hand, to_beat, unbeaten, beaten, defences, _, unseen, face_up, shown, seen = sets
        rival = states[:, 527:563].astype(np.int64) @ bits
        rival_size, stock_size, cap = np.rint(36 * states[:, [469, 483, 484]]).astype(np.int64).T
        defending, taking, throw_in = states[:, [478, 485, 486]].astype(np.int64).T
        sight = Sight(
            hand=hand,
            seen=seen,
            unseen=unseen,
            table=unbeaten | beaten | defences,
            shown=shown,
            to_beat=to_beat * defending,
            face_up=face_up,
            legal=masks[:, :STOP] @ bits | masks[:, TAKE:].sum(axis=1) << STOP,
            stock_size=stock_size,
            rival_size=rival_size,
            room=cap - np.bitwise_count(unbeaten | beaten),
            taking=taking,
            throw_in_after_take=throw_in,
        )
        return sight, sight._replace(seen=rival, unseen=unseen & ~rival)

    def step(self, moves: Ints) -> None:
        stop = np.where(self.turns.masks[:, TAKE], TAKE, PASS)
        self.turns = self.env.step(np.where(moves == STOP, stop, moves))


class Learner:
    """A network, and the state of its optimiser (Adam)."""

    def __init__(self, like: Inputs, widths: tuple[int, int, int], rng: np.random.Generator):
        def weights(rows: int, columns: int) -> Floats:
            return rng.standard_normal((rows, columns), np.float32) / np.float32(
                max(rows, 1) ** 0.5
            )

        first, joint, last = widths
        self.network = Network(
            situation=weights(like.situations.shape[1], first),
            situation_bias=np.zeros(first, np.float32),
            context=weights(first, joint),
            option=weights(like.options.shape[1], joint),
            joint_bias=np.zeros(joint, np.float32),
            last=weights(joint, last),
            last_bias=np.zeros(last, np.float32),
            score=weights(last, 1)[:, 0] / np.float32(10),
        )
        self.moments = [np.zeros((2, *part.shape), np.float32) for part in self.network]
        self.steps = 0

    def climb(self, slopes: Network, rate: float) -> None:
        self.steps += 1
        rate *= (1 - 0.995**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for part, slope, (mean, square) in zip(self.network, slopes, self.moments, strict=True):
            # The tiny terms keep unused weights clear of subnormal numbers, which are slow.
            mean += 0.1 * (slope - mean) + 1e-20
            square += 0.005 * (slope * slope - square) + 1e-20
            part += rate * mean / (np.sqrt(square) + 1e-5)


def gradient(network: Network, inputs: Inputs, layers: Layers, pull: Floats) -> Network:
    """The slope of `pull @ layers.scores` along each weight."""
    last = np.outer(pull, network.score) * (layers.last > 0)
    joint = last @ network.last.T * (layers.joint > 0)
    context = sum_by_round(joint, inputs)
    situation = context @ network.context.T * (layers.situation > 0)
    return Network(
        situation=inputs.situations.T @ situation,
        situation_bias=situation.sum(axis=0),
        context=layers.situation.T @ context,
        option=inputs.options.T @ joint,
        joint_bias=context.sum(axis=0),
        last=layers.joint.T @ last,
        last_bias=last.sum(axis=0),
        score=pull @ layers.last,
    )


def first_options(inputs: Inputs) -> Ints:
    return np.flatnonzero(np.diff(inputs.rounds, prepend=-1))


def sum_by_round(rows: Floats, inputs: Inputs) -> Floats:
    """Several times quicker than `np.add.reduceat` on wide rows."""
    firsts = first_options(inputs)
    counts, sums = np.diff(firsts, append=len(rows)), rows[firsts]
    for nth in range(1, counts.max()):
        longer = np.flatnonzero(counts > nth)
        sums[longer] += rows[firsts[longer] + nth]
    return sums


def log_chances(scores: Floats, inputs: Inputs) -> Floats:
    """A softmax over each round's options."""
    totals = np.logaddexp.reduceat(scores, first_options(inputs))
    logs: Floats = np.maximum(scores - totals[inputs.rounds], -25)
    return logs


def play(tables: Tables, policy: Network, critic: Network) -> Step:
    sight, peeking = tables.sights()
    inputs, peeked = describe(sight), describe_situation(peeking)
    logs = log_chances(policy.run(inputs).scores, inputs)
    # The highest score after Gumbel noise is a draw from the softmax.
    noisy = logs + tables.rng.gumbel(size=len(logs))
    highest = np.maximum.reduceat(noisy, first_options(inputs))
    chosen = np.flatnonzero(noisy == highest[inputs.rounds])
    side = (1 - 2 * tables.turns.seats).astype(np.float32)
    value = side * np.tanh(critic.run(peeked).scores)
    tables.step(inputs.moves[chosen])
    going_on, score = (~tables.turns.ended).astype(np.float32), tables.turns.rewards[:, 0]
    return Step(inputs, peeked, chosen, np.exp(logs[chosen]), side, value, going_on, score)


def gains(steps: list[Step]) -> list[Floats]:
    """For each step but the last, how much better things went for the mover than was expected."""
    found, later = [], steps[-1].value
    for step in reversed(steps[:-1]):
        gain = step.score + step.going_on * later - step.value
        found.append(step.side * gain)
        later = step.value + HINDSIGHT * gain
    return found[::-1]


def policy_slopes(policy: Network, step: Step, gain: Floats, curiosity: float) -> Network:
    inputs, layers = step.inputs, policy.run(step.inputs)
    logs = log_chances(layers.scores, inputs)
    chances = np.exp(logs)
    ratio = chances[step.chosen] / step.chance
    push = gain * ratio * (np.sign(gain) * (ratio - 1) < TRUST)
    entropy = -np.add.reduceat(chances * logs, first_options(inputs))
    pull = -chances * (push[inputs.rounds] + curiosity * (logs + entropy[inputs.rounds]))
    pull[step.chosen] += push
    return gradient(policy, inputs, layers, pull)


def critic_slopes(critic: Network, step: Step, gain: Floats) -> Network:
    layers = critic.run(step.peeked)
    error = step.side * step.value + gain - np.tanh(layers.scores)
    return gradient(critic, step.peeked, layers, error)


def train(minutes: float, seed: int, path: Path) -> None:
    rng = np.random.default_rng(seed)
    tables = Tables(ROUNDS_AT_ONCE, rng)
    sight, _ = tables.sights()
    policy = Learner(describe(sight), POLICY_WIDTHS, rng)
    critic = Learner(describe_situation(sight), CRITIC_WIDTHS, rng)
    steps: list[Step] = []
    rounds, end = 0, time.monotonic() + 60 * minutes
    while (left := (end - time.monotonic()) / (60 * minutes)) > 0:
        steps = steps[-1:] + [play(tables, policy.network, critic.network) for _ in range(STEPS)]
        judged = gains(steps)
        rate, curiosity = LEARNING_RATE * left, CURIOSITY * (0.15 + 0.85 * left)
        for at in rng.permutation(len(judged)):
            policy.climb(policy_slopes(policy.network, steps[at], judged[at], curiosity), rate)
            critic.climb(critic_slopes(critic.network, steps[at], judged[at]), rate)
            rounds += int((steps[at].going_on == 0).sum())
        print(f"{rounds:,} rounds in {time.process_time():.0f} processor seconds", end="\r")
        np.savez(path, allow_pickle=False, **policy.network._asdict())
    print()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--to", type=Path, default=Path(__file__).with_name("weights.npz"))
    options = parser.parse_args()
    train(options.minutes, options.seed, options.to)
