"""Trains the champion's network from nothing, by self-play with PPO. docs/champion.md explains it.

It needs the `training` extra, uses a GPU if there is one, and resumes if it is run again.
"""

import argparse
import random
import sys
import time
from pathlib import Path
from typing import NamedTuple

import critic
import network
import numpy as np
import torch
from features import Array, Inputs, describe
from network import Weights
from torch import Tensor

from arena.durak import Rules
from arena.kit.learning import SelfPlay

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
TORCH = network.Library(torch.addmm, torch.relu_, lambda array, rows: array.index_select(0, rows))

OTHER_RULES = (
    "podkidnoy", "podkidnoy,players=3", "podkidnoy,players=5", "podkidnoy,players=4,teams",
    "perevodnoy", "perevodnoy", "perevodnoy,players=3", "perevodnoy,players=4",
    "basic,beat_any_suit", "basic,players=3", "basic,players=5", "basic,players=4,teams",
)  # fmt: skip
RULES = (*OTHER_RULES, *["basic"] * 52)
"""The tables take these rules in turn."""
STEPS = 32
"""The moves that each table makes between two lessons."""
RATE = 1.2e-3
CLIP = 0.2
"""A lesson stops pushing a move once its chance has changed by this share."""
GAE_LAMBDA = 0.8
"""A move is judged by the forecast after it, and by each later one with so much less weight."""
VALUE_WEIGHT = 0.25
ENTROPY_BONUS = 0.012, 0.0015
"""The bonus for keeping several moves in play falls from the first to the second."""
POOL_SIZE = 12
REPORT_SECONDS = 30

# This is how the sample `lowest` ranks the actions: it transfers a plain card, or else plays its
# lowest card, trumps last, and refuses only if it must.
_RANKS = [card // 4 + 9 * (card % 4 == 3) for card in range(36)]
_LOWEST = [*_RANKS, *(rank - 9 if rank < 9 else 50 for rank in _RANKS), 40, 40]


class Step(NamedTuple):
    """A Step is one move at each table, with what the learner thought and what came of it."""

    inputs: Inputs
    peeked: Tensor
    order: Tensor
    """These are the seats, clockwise from the one to move."""
    learns: Tensor
    chosen: Tensor
    """This is the number of the option that was played."""
    log_chances: Tensor
    expected: Tensor
    """The critic's forecast has a column for each seat, as the rewards have."""
    rewards: Tensor
    ended: Tensor


class Trainer:
    """At most tables the learner has every seat. At the rest it has seat 0 against an opponent.

    An eighth of the tables have an earlier self as the opponent, and the last 16th have `lowest`.
    """

    def __init__(self, weights: Weights, size: int, seed: str) -> None:
        self.weights = {name: _tensor(each).requires_grad_() for name, each in weights.items()}
        self.optimiser = torch.optim.AdamW(self.weights.values(), betas=(0.9, 0.995), fused=True)
        self.pool: list[Weights] = []
        self.remember()
        self.env = SelfPlay(size, RULES, skip_forced=True, copy=False, history=True)
        self.turns = self.env.reset(seed)
        self.tables = torch.arange(size, device=DEVICE)
        self.players = _tensor(np.resize([[Rules.parse(it).players] for it in RULES], (size, 1)))
        self.places = torch.arange(critic.SEATS, device=DEVICE)
        self.seated = self.places < self.players
        self.against_pool = slice(size * 13 // 16, size * 15 // 16)
        self.against_lowest = slice(size * 15 // 16, size)
        self.opponents = np.zeros((2, size), np.float32)
        self.opponents[0, self.against_pool] = self.opponents[1, self.against_lowest] = 1
        self.lowest = -100 * _tensor(np.array(_LOWEST, np.float32))

    def step(self, earlier: Weights) -> Step:
        """Make a move at every table, drawn by the chances of whoever is to move."""
        sights: tuple[Array, ...] = self.turns.observations, self.env.clues(), self.turns.masks
        inputs, seats = _tensors(describe(*sights)), _tensor(self.turns.seats)
        scores, _ = network.run(self.weights, inputs, TORCH)
        learns = (seats == 0) | (self.tables < self.against_pool.start)

        theirs = self.lowest[inputs.actions]
        pooled = _tensors(describe(*(each[self.against_pool] for each in sights)))
        first = int((inputs.tables < self.against_pool.start).sum())
        theirs[first : first + len(pooled.tables)] = network.run(earlier, pooled, TORCH)[0]
        logs = _log_chances(torch.where(learns[inputs.tables], scores, theirs), inputs)
        race = logs - torch.empty_like(logs).exponential_().clamp(min=1e-20).log()
        won = race == _each(race, inputs, "amax")[inputs.tables]  # each wins by its chance
        chosen = _each(won * torch.arange(len(won), device=DEVICE), inputs, "amax")

        sides = np.where(self.turns.seats == 0, 1, -1).astype(np.float32)
        handicaps = np.vstack([self.opponents * sides, self.opponents[1:]])
        peeked = _tensor(critic.peek(self.env.states(), handicaps))
        order = torch.where(self.seated, (seats[:, None] + self.places) % self.players, self.places)
        clockwise = critic.run(self.weights, inputs.situations, peeked, self.seated)
        expected = torch.empty_like(clockwise).scatter(1, order, clockwise)

        self.turns = self.env.step(inputs.actions[chosen].cpu().numpy())
        ends = _tensor(self.turns.rewards), _tensor(self.turns.ended)
        return Step(inputs, peeked, order, learns, chosen, logs[chosen], expected, *ends)

    def play(self) -> list[Step]:
        earlier = random.choice(self.pool)
        with torch.no_grad():
            return [self.step(earlier) for _ in range(STEPS)]

    def learn(self, steps: list[Step], progress: float) -> None:
        """Learn from each step but the last, by how well things went for each seat afterwards."""
        self.optimiser.param_groups[0]["lr"] = RATE * (1 - progress)
        bonus = ENTROPY_BONUS[0] * (ENTROPY_BONUS[1] / ENTROPY_BONUS[0]) ** progress
        lessons, ahead = [], steps[-1].expected
        for step in reversed(steps[:-1]):
            ahead = torch.where(step.ended[:, None], step.rewards, ahead)
            lessons.append((step, ahead))
            ahead = step.expected.lerp(ahead, GAE_LAMBDA)
        random.shuffle(lessons)
        for step, worth in lessons:
            self.optimiser.zero_grad()
            self.loss(step, worth, bonus).backward()
            self.optimiser.step()

    def loss(self, step: Step, worth: Tensor, bonus: float) -> Tensor:
        """Return a number that falls as good moves get likelier, and as forecasts get better."""
        targets = worth.gather(1, step.order)
        gains = (worth - step.expected).gather(1, step.order)[:, 0]
        scores, values = network.run(self.weights, step.inputs, TORCH)
        logs = _log_chances(scores, step.inputs)
        ratios = (logs[step.chosen] - step.log_chances).clamp(max=5).exp()
        earned = torch.minimum(ratios * gains, ratios.clip(1 - CLIP, 1 + CLIP) * gains)
        entropies = _each(-logs.exp() * logs, step.inputs, "sum")
        misses = (self.tables < self.against_pool.start) * (values - targets[:, 0]) ** 2
        forecasts = critic.run(self.weights, step.inputs.situations, step.peeked, self.seated)
        own = step.learns * (VALUE_WEIGHT * misses - earned - bonus * entropies)
        return own.mean() + ((forecasts - targets) ** 2).mean()

    def remember(self) -> None:
        """Add the learner to the pool, in the place of any earlier self if that is full."""
        if len(self.pool) == POOL_SIZE:
            self.pool.pop(random.randrange(POOL_SIZE))
        self.pool.append({name: each.detach().clone() for name, each in self.weights.items()})

    def share_won(self, steps: list[Step], tables: slice) -> float:
        """Return the learner's share of the rounds of `basic` that ended at these tables."""
        is_basic = self.tables[tables] % len(RULES) >= len(OTHER_RULES)
        rewards = [step.rewards[tables, 0][step.ended[tables] & is_basic] for step in steps]
        return float(torch.cat(rewards).mean().nan_to_num() + 1) / 2


def _tensor(array: np.ndarray) -> Tensor:
    return torch.from_numpy(array).to(DEVICE)


def _tensors(inputs: Inputs) -> Inputs:
    return Inputs(*map(_tensor, inputs))


def _each(numbers: Tensor, inputs: Inputs, reduction: str) -> Tensor:
    """Return for each table the sum or the greatest of its options' numbers."""
    start = numbers.new_zeros(len(inputs.situations))
    return start.scatter_reduce(0, inputs.tables, numbers, reduction, include_self=False)


def _log_chances(scores: Tensor, inputs: Inputs) -> Tensor:
    scores = scores - _each(scores.detach(), inputs, "amax")[inputs.tables]
    return scores - _each(scores.exp(), inputs, "sum").log()[inputs.tables]


def first_weights(width: int) -> Weights:
    """Return random weights, with which all moves are nearly alike."""
    env, rng, weights = SelfPlay(1, history=True), np.random.default_rng(0), {}
    turns = env.reset(0)
    inputs = describe(turns.observations, env.clues(), turns.masks)
    shapes = network.shapes(inputs, width) | critic.shapes(inputs.situations.shape[1], width)
    for name, shape in shapes.items():
        size = 0 if len(shape) == 1 else 0.1 if name in ("score", "value", "critic_rewards") else 1
        weights[name] = rng.normal(0, size / shape[0] ** 0.5, shape).astype(np.float32)
    return weights


def train(options: argparse.Namespace) -> None:
    """Train until the time is up, and then write the weights in place of the checkpoint."""
    checkpoint = options.to.with_suffix(".checkpoint.npz")
    if checkpoint.exists():
        weights = dict(np.load(checkpoint))
        seconds, rounds = weights.pop("progress")
        if any(
            weights[name].shape != it.shape for name, it in first_weights(options.width).items()
        ):
            sys.exit(f"{checkpoint} has another width. Give its --width, or another --to.")
        print(f"Resuming from {checkpoint}, after {seconds / 60:.1f} minutes.")
    else:
        weights, seconds, rounds = first_weights(options.width), 0.0, 0
    trainer, total = Trainer(weights, options.tables, seed=str(rounds)), options.minutes * 60
    begun, reported = time.monotonic() - seconds, seconds
    while seconds < total:
        steps = trainer.play()
        trainer.learn(steps, seconds / total)
        rounds += sum(int(step.ended.sum()) for step in steps)
        seconds = time.monotonic() - begun
        if seconds > min(reported + min(REPORT_SECONDS, total / 4), total):
            reported = seconds
            _save(checkpoint, trainer.weights, progress=np.array([seconds, rounds]))
            trainer.remember()
            print(
                f"{seconds / 60:5.1f} minutes, {rounds:10,.0f} rounds: it wins"
                f" {trainer.share_won(steps, trainer.against_lowest):.0%} against lowest, and"
                f" {trainer.share_won(steps, trainer.against_pool):.0%} against an earlier self",
                flush=True,
            )
    _save(options.to, {name: it for name, it in trainer.weights.items() if "critic" not in name})
    checkpoint.unlink(missing_ok=True)
    print(f"The weights are in {options.to}.")


def _save(path: Path, weights: Weights, **more: np.ndarray) -> None:
    arrays = {name: each.detach().cpu().numpy() for name, each in weights.items()}
    np.savez(draft := path.with_suffix(".draft.npz"), allow_pickle=False, **arrays, **more)
    draft.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--minutes", type=float, default=80, help="how long to train in all")
    add("--to", type=Path, default=Path(__file__).with_name("weights.npz"), help="the result")
    add("--width", type=int, default=192, help="the numbers in the widest layer")
    add("--tables", type=int, default=1536, help="the tables that are played at once")
    options = parser.parse_args()
    if not (options.minutes > 0 and options.width >= 6 and options.tables >= 256):
        parser.error("it needs some minutes, a width of at least 6, and at least 256 tables")
    if options.to.suffix != ".npz" or not options.to.parent.is_dir():
        parser.error("--to must name an .npz file in a folder that exists")
    torch.set_flush_denormal(True)  # tiny numbers would slow the processor down
    try:
        train(options)
    except KeyboardInterrupt:
        parser.exit(1, "Stopped. Run the same command to resume.\n")


if __name__ == "__main__":
    main()
