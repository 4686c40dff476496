"""Measures how many series `arena tune` and a grid need to come within a point of the best.

The bot is `lowest`, which it also plays, but it slips the more often the further its four
parameters are from a target. So the target is the best, and wins half of the rounds. Real play
measures what slips cost. A grid is too long to play, so both searches then draw their rounds by
that curve, for many targets. Last, two real tunings check the drawn ones.
"""

import tempfile
from itertools import product
from pathlib import Path

import numpy as np

from arena import contest
from arena.contest.tuning.course import Course
from tests.in_process import playing_in_process

RANGES = "a=0..24,b=0.0..1.0,c=0..12,d=0.0..1.0"
ENDS, WEIGHTS = np.array([24, 1, 12, 1]), np.array([0.8, 0.6, 0.4, 0.2])
BOT = """
from arena.sdk import parameter

VALUES = [parameter("a", 12), parameter("b", 0.5), parameter("c", 6), parameter("d", 0.5)]
SLIPS = parameter("slips", sum(
    weight * ((value - best) / end) ** 2
    for weight, value, best, end in zip({weights}, VALUES, {target}, {ends})
))

def play(view):
    if view.rng.random() < SLIPS:
        return view.rng.choice(view.legal_moves)
    return min(view.legal_moves, key=lambda move: (
        (move.card.suit == view.trump, move.card.rank) if move.card else (True, 99)
    ))
"""
SLIPS = [0.1, 0.25, 0.5, 1.0]
ROUNDS_A_PAIR = 15
TARGETS, REAL_TARGETS, SUCCESS = 40, 2, 0.8
BUDGETS = [100 * round(10 * 2 ** (step / 2)) for step in range(12)]


def on_steps(values):
    return np.where(ENDS > 1, np.round(values), values)


def saved(folder, target):
    lists = {"weights": WEIGHTS.tolist(), "target": target.tolist(), "ends": ENDS.tolist()}
    (folder / "slipping.py").write_text(BOT.format(**lists))
    return folder / "slipping.py"


def measured_curve(home, bot):
    shares = [0.5]
    for slips in SLIPS:
        settings = contest.Settings(series=400, seed="curve")
        report = contest.match(home, f"{bot}:slips={slips}", f"{bot}:slips=0", settings=settings)
        it = report.standings[report.entry_order[0]]
        shares.append(it.rounds_won / (it.rounds_won + it.rounds_lost))
    print("With slips of", SLIPS, "it wins", ", ".join(f"{it:.1%}" for it in shares[1:]))
    slips, logits = np.array([0, *SLIPS]), np.log(np.array(shares) / (1 - np.array(shares)))
    terms = np.linalg.lstsq(np.array([slips, slips**2]).T, logits)[0]

    def share(values, target):
        slips = np.minimum(((values - target) / ENDS) ** 2 @ WEIGHTS, 1)
        return 1 / (1 + np.exp(-terms[0] * slips - terms[1] * slips**2))

    return share


def numbers(values):
    return np.array([float(values[name]) for name in "abcd"])


def by_tuning(series, share, target, rng):
    course, scores = Course(text=f"bot:{RANGES}", opponents=1, series=series, seconds=None), []
    seed = str(rng.random())
    while (stage := (course := course.continued(scores, 0, seed)).stages[-1]).points:
        shares = [[share(numbers(each), target)] * stage.depth for each in stage.candidates]
        wins = rng.binomial(ROUNDS_A_PAIR, shares).tolist()
        scores.append([[(won, 0, ROUNDS_A_PAIR - won) for won in each] for each in wins])
    return numbers(stage.candidates[0])


def by_grid(size, pairs, share, target, rng):
    """Its points are the middles of equal cells, which come nearer than a grid with the ends."""
    points = on_steps(np.array(list(product((np.arange(size) + 0.5) / size, repeat=4))) * ENDS)
    wins = rng.binomial(ROUNDS_A_PAIR * pairs, share(points, target))
    return points[np.argmax(wins + rng.random(len(wins)))]


def tuning():
    rng = np.random.default_rng(0)
    targets = on_steps(rng.uniform(0.1, 0.9, (TARGETS, 4)) * ENDS)

    def succeeds(search, *size):
        losses = [0.5 - share(search(*size, share, it, rng), it) for it in targets]
        return np.mean(np.array(losses) <= 0.01) >= SUCCESS

    with tempfile.TemporaryDirectory() as made, playing_in_process():
        folder = Path(made)
        with contest.Home(folder / "home", "") as home:
            share = measured_curve(home, saved(folder, targets[0]))
            tuned = next(it for it in BUDGETS if succeeds(by_tuning, it))
            depths = sorted({round(2 ** (step / 2)) for step in range(24)})
            grids = sorted((2 * it**4 * n, it, n) for it in range(2, 10) for n in depths)
            series, size, pairs = next(it for it in grids if succeeds(by_grid, *it[1:]))
            print(
                f"To come within a point for {SUCCESS:.0%} of {TARGETS} targets, a tuning needs"
                f" {tuned:,} series with its confirmation. The cheapest grid, of {size}^4 points"
                f" with {2 * pairs} series each, needs {series:,}: {series / tuned:.1f} times that."
            )
            for target in targets[:REAL_TARGETS]:
                bot, settings = saved(folder, target), contest.Settings(series=tuned, seed="real")
                it = contest.tune(home, f"{bot}:{RANGES}", f"{bot}:slips=0", settings=settings)
                loss = 0.5 - share(numbers(it.best), target)
                print(f"A real tuning of {it.series:,} series ends {loss * 100:.2f} points short.")
