"""Measures the champion with no arena and no clock: its parts, its levels, and other rules.

A score is the share of its opponents that a bot finished ahead of, with a tie as a half.
"""

import math
import os
import runpy
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from arena.durak import Rules
from arena.kit import play_round, samples
from arena.kit.learning import CLUE_FEATURES
from arena.kit.local import player_for
from tests.bench.release import sample_of_release

SEARCHING, SOLVING = "champion:nodes=300000", "champion:nodes=25000"
"""The first searches about as much as at 100 ms a move. The second has too few nodes to guess."""
RIVALS = "lowest", "thrifty", "counter"
RULES = [
    "podkidnoy",
    "perevodnoy",
    "basic,beat_any_suit",
    "basic,players=3",
    "podkidnoy,players=4",
    "perevodnoy,players=5",
    "podkidnoy,players=4,teams",
]


@cache
def bot_called(name):
    """A name is a sample's, or the folder of a bot. `without=` takes a part out of the champion."""
    if Path(name).is_absolute():
        sys.path.insert(0, name)
        return runpy.run_path(f"{name}/bot.py")["play"]
    play = player_for(name).play
    if "clues" in name:
        play.__globals__["judge_views"].__globals__["clues_in"] = lambda _: np.zeros(
            CLUE_FEATURES, "f"
        )
    if "inference" in name:
        play.__globals__["best_move"].__globals__["samples"] = lambda view, infer: samples(view)
    if "stock" in name:
        play.__globals__["LAST_CARDS"] = 0
    if "guesses" in name:
        play.__globals__["NODES_A_GUESS"] = math.inf
    return play


def score_on_deal(bot, rival, rules, deal):
    """Return a bot's mean score on one deal, played from each side against copies of a rival."""
    rules, scores = Rules.parse(rules), []
    sides = [rules.side_of(seat) for seat in range(rules.players)]
    for side in set(sides):
        bots = [bot_called(bot if each == side else rival) for each in sides]
        places = np.array(play_round(bots, seed=f"parts {deal}", rules=rules).outcome.places)
        is_ours = np.equal(sides, side)
        scores.append(np.sign(places[~is_ours] - places[is_ours][0]).mean() / 2 + 0.5)
    return np.mean(scores)


def scores(pool, bot, rival, deals, rules="basic"):
    return np.array(
        [*pool.map(partial(score_on_deal, bot, rival, rules), range(deals), chunksize=5)]
    )


def processes():
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    return ProcessPoolExecutor(mp_context=get_context("spawn"))


def reach(numbers):
    return 1.96 * numbers.std() / math.sqrt(len(numbers))


def parts(deals=600):
    """Adds one part after another, and plays the same deals against the champion of 0.1.0."""
    steps = {
        "the network, with no clues": "champion:level=4,without=clues",
        "with clues": "champion:level=4",
        "with the exact endgame": f"{SEARCHING},without=guesses+stock",
        "with the last cards solved": f"{SEARCHING},without=guesses",
        "with search over plain guesses": f"{SEARCHING},without=inference",
        "with inferred guesses": SEARCHING,
    }
    former, before = str(sample_of_release("champion")), None
    with processes() as pool:
        for title, bot in steps.items():
            won = scores(pool, bot, former, deals)
            gains = won - (won if before is None else before)
            print(
                f"{title}: {won.mean():.1%} ± {reach(won):.1%} of {2 * deals} rounds;"
                f" a gain of {gains.mean():.1%} ± {reach(gains):.1%} on the same deals",
                flush=True,
            )
            before = won


def levels(deals=500):
    names = [*(f"champion:level={level}" for level in range(1, 5)), SEARCHING]
    with processes() as pool:
        for lower, higher in pairwise(names):
            won = scores(pool, higher, lower, deals)
            print(f"{higher} wins {won.mean():.1%} ± {reach(won):.1%} against {lower}", flush=True)
        for name in names[:4]:
            won = scores(pool, name, "lowest", deals)
            print(f"{name} wins {won.mean():.1%} ± {reach(won):.1%} against lowest", flush=True)


def other_rules(deals=50):
    """Plays with no lookahead, and then with it where the lead is too small to be clear."""
    with processes() as pool:

        def report(bot, rivals, rules):
            found = {rival: scores(pool, bot, rival, deals, rules) for rival in rivals}
            cells = (f"{name} {won.mean():.0%} ± {reach(won):.0%}" for name, won in found.items())
            print(f"{rules}, {bot}: {', '.join(cells)}", flush=True)

        for rules in RULES:
            report(SOLVING, ("random", *RIVALS), rules)
        for rules in RULES:
            if "players" in rules and "teams" not in rules:
                report(SEARCHING, RIVALS, rules)


def clues(deals=4000):
    """Plays the network alone, with clues and without, on enough deals to show a small gain."""
    with processes() as pool:
        for rival in ("lowest", "counter", "champion:level=4"):
            bots = "champion:level=4", "champion:level=4,without=clues"
            gains = np.subtract(*(scores(pool, bot, rival, deals) for bot in bots))
            print(f"Against {rival} clues gain {gains.mean():.1%} ± {reach(gains):.1%}", flush=True)
