"""Measures the same figures on real Durak: `lowest`, which moves at random some of the time.

Every pairing plays a pool of mirrored pairs once, in this process. The truth is the fit to the
whole pool, and each trial draws its pairs from the pool with replacement. So the trials have the
real game's mirrors, series and departures from TrueSkill's model, at a small part of the cost.
"""

import random

import numpy as np

from arena.durak import Rules
from arena.durak.decks import Decks
from arena.durak.series import Series
from arena.ratings.evidence import Evidence
from arena.ratings.fit import fit
from arena.ratings.places import estimate
from arena.ratings.share import Share
from arena.ratings.sprt import SequentialTest, Sprt
from tests.bench.ratings import world
from tests.bench.ratings.accuracy import held
from tests.bench.ratings.world import ENVIRONMENT

NOISES = [0.03 * step for step in range(10)]
POOL = 60


def play_series(noises, decks):
    """The rounds that each seat won. Random numbers stay with the seats, as in the arena."""
    series = Series(Rules(), decks)
    while not series.is_over:
        round_ = series.deal()
        rng, trump = random.Random(str(round_.deal)), round_.deal.trump_card.suit

        def cost(move, trump=trump):
            return 1000 if move.card is None else move.card.rank + 100 * (move.card.suit == trump)

        while not round_.is_over:
            moves, chance, pick = round_.legal_moves, rng.random(), rng.random()
            is_noise = chance < noises[round_.seat_to_move]
            round_.play(moves[int(pick * len(moves))] if is_noise else min(moves, key=cost))
        series.add(round_.outcome)
    return series.score


def play_pair(one, other, number):
    decks = Decks("ratings", number)
    first, mirror = play_series((one, other), decks), play_series((other, one), decks)
    return first[0] + mirror[1], 0, first[1] + mirror[0]


def real():
    rng, pairings = np.random.default_rng(0), world.all_pairings(len(NOISES), POOL)
    scores = [play_pair(NOISES[a], NOISES[b], at) for at, (a, b) in enumerate(pairings, 1)]
    pool = Evidence(pairings, np.array(scores))
    truth = fit(pool, len(NOISES), ENVIRONMENT).mu
    print(f"Real bots, {pool.scores.sum():,} rounds:", " ".join(f"{mu:.1f}" for mu in truth))
    print(f"Pairs against the order of their noise: {world.misordered(truth, -np.array(NOISES))}")
    starts, hits = np.arange(0, len(pairings), POOL), []
    for _ in range(300):
        rows = (starts[:, None] + rng.integers(POOL, size=(len(starts), 13))).ravel()
        sample = Evidence(pool.bots[rows], pool.scores[rows])
        hits += held(estimate(sample, len(NOISES), ENVIRONMENT), truth)
    print("13 pairs a pairing: intervals {:.1%}, spans {:.1%}".format(*np.mean(hits, axis=0)))
    _duels(rng, pool.scores.reshape(len(starts), POOL, 3).tolist())


def _duels(rng, pools):
    """A pairing's true share is its pool's. With the sides shuffled, it is one half."""
    missed, called = [], []
    for pool in pools:
        share = Share()
        for score in pool:
            share.add(*score)
        for _ in range(25):
            if abs(share.value - 0.5) >= Sprt().margin:
                missed.append(
                    _verdict(rng, pool) != ("stronger" if share.value > 0.5 else "weaker")
                )
            called.append(_verdict(rng, pool + [score[::-1] for score in pool]) != "undecided")
    for what, wrong in (("beyond the margin", missed), ("of equal bots", called)):
        print(f"Duels {what}: {sum(wrong)} of {len(wrong):,} wrong")


def _verdict(rng, pool):
    duel = SequentialTest(Sprt())
    while duel.verdict is None:
        for at in rng.integers(len(pool), size=50).tolist():
            duel.add(*pool[at])
    return duel.verdict
