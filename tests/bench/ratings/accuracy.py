"""Measures the intervals, the order and the duel on simulated bots of known strength."""

from collections import Counter
from itertools import combinations
from statistics import NormalDist

import numpy as np

from arena.ratings.evidence import Evidence
from arena.ratings.fit import fit
from arena.ratings.model import Environment, RatedRound, draw_margin, rate_in_order
from arena.ratings.places import estimate
from arena.ratings.sprt import SequentialTest, Sprt
from tests.bench.ratings import world
from tests.bench.ratings.world import CLOSE, ENVIRONMENT, WIDE


def held(estimates, skills):
    """By bot: whether its interval holds its strength, and whether its span holds its place."""
    return [
        (
            each.low <= skill <= each.high,
            1 + each.surely_behind <= place <= len(skills) - len(each.surely_ahead_of),
        )
        for each, skill, place in zip(estimates, skills, world.true_places(skills), strict=True)
    ]


def coverage(bots, spread, rounds, trials, environment=ENVIRONMENT, **options):
    """How often the intervals, and the spans, hold the truth."""
    rng, hits = np.random.default_rng([bots, rounds]), []
    for _ in range(trials):
        skills = world.field(rng, bots, spread)
        evidence = world.round_robin(rng, skills, rounds, **options)
        hits += held(estimate(evidence, bots, environment), skills)
    return np.mean(hits, axis=0)


def coverage_at_tables(seats, trials):
    """The same for ten bots at larger tables, which are rated by the classic method."""
    rng, hits = np.random.default_rng(seats), []
    opponents = list(combinations(range(seats), 2))
    for _ in range(trials):
        skills = world.field(rng, 10, CLOSE)
        lineups = rng.random((60, 10)).argsort()[:, :seats]
        performances = rng.normal(skills[lineups][:, None], ENVIRONMENT.beta, (60, 5, seats))
        places = (-performances).argsort().argsort()
        games = [
            RatedRound(tuple(zip(lineup)), tuple(each))
            for lineup, rounds in zip(lineups.tolist(), places.tolist(), strict=True)
            for each in rounds
        ]
        results = np.vstack([np.sign(places[..., b] - places[..., a]) for a, b in opponents])
        bots = np.vstack([lineups[:, pair] for pair in opponents])
        evidence = Evidence(bots, world.scores(results[:, None]), seats)
        classic = rate_in_order(games, 10, ENVIRONMENT)
        hits += held(estimate(evidence, 10, ENVIRONMENT, classic), skills)
    return np.mean(hits, axis=0)


def tables():
    print("Tables of four: intervals {:.1%}, spans {:.1%}".format(*coverage_at_tables(4, 50)))


def intervals():
    def show(what, *arguments, **options):
        print("{}: intervals {:.1%}, spans {:.1%}".format(what, *coverage(*arguments, **options)))

    for bots, trials in ((2, 1500), (10, 250), (50, 50)):
        for name, spread, rounds in (("close", CLOSE, 200), ("wide", WIDE, 64)):
            show(f"{bots} bots, {name}, {rounds} rounds a pairing", bots, spread, rounds, trials)
    show("10 bots, one pair a pairing", 10, WIDE, 15, 250)
    show("10 bots, all but equal", 10, 0.01, 200, 250)
    show("10 bots, the deck decides nearly all", 10, CLOSE, 200, 250, mirror=0.95)
    show("10 bots, luck stays with the bot", 10, CLOSE, 200, 250, mirror=-0.95)
    margin = draw_margin(Environment(), 2)
    show("10 bots, with draws", 10, CLOSE, 200, 250, Environment(), draw_margin=margin)


def wrong_pairs(trials, step=None):
    """Of 45, on the same rounds: by the fit, by classic, and by the library's defaults.

    The ten bots are `step` apart, or else a close field drawn at random.
    """
    rng, counts = np.random.default_rng(10), []
    for _ in range(trials):
        skills = rng.permutation(10) * step if step else world.field(rng, 10, CLOSE)
        pairings = world.all_pairings(10, 15)
        played = world.rounds(rng, skills[pairings[:, 0]] - skills[pairings[:, 1]])
        by_pairing = played.reshape(45, -1)
        by_pairing[(~np.isnan(by_pairing)).cumsum(1) > 200] = np.nan
        games = [
            RatedRound(((one,), (other,)), (1, 2) if result > 0 else (2, 1))
            for (one, other), results in zip(pairings.tolist(), played, strict=True)
            for result in results[~np.isnan(results)].tolist()
        ]
        is_played = ~np.isnan(played).all((1, 2))
        evidence = Evidence(pairings[is_played], world.scores(played)[is_played])
        ratings = [fit(evidence, 10, ENVIRONMENT).mu]
        for environment in (ENVIRONMENT, Environment(tau=25 / 300)):
            ratings.append([rating.mu for rating in rate_in_order(games, 10, environment)])
        counts.append([world.misordered(mu, skills) for mu in ratings])
    return np.mean(counts, axis=0)


def order():
    for what, step in (("0.3 apart", 0.3), ("at random", None)):
        fitted, classic, defaults = wrong_pairs(100, step)
        print(
            f"Wrong pairs of 45, strengths {what}: fit {fitted:.2f}, classic {classic:.2f},"
            f" library defaults {defaults:.2f}; a ratio of {fitted / defaults:.2f}"
        )


def verdicts(share, trials, sprt=None, **options):
    """The share of duels that end in each verdict, and their mean length in pairs."""
    rng, ends, pairs = np.random.default_rng(round(share * 1000)), Counter(), 0
    leads = np.full(200, NormalDist().inv_cdf(share) * world.LUCK)
    for _ in range(trials):
        duel = SequentialTest(sprt or Sprt())
        while duel.verdict is None:
            for score in world.scores(world.rounds(rng, leads, **options)).tolist():
                duel.add(*score)
        ends[duel.verdict] += 1 / trials
        pairs += duel.share.pairs
    return ends, pairs / trials


def duel():
    cases = [(0.5, 0.15), (0.53, 0.15), (0.47, 0.15), (0.515, 0.15), (0.6, 0.15)]
    for share, mirror in [*cases, (0.5, 0.99), (0.53, 0.99), (0.5, 1.0)]:
        ends, pairs = verdicts(share, 1500, mirror=mirror)
        said = ", ".join(f"{it} {ends[it]:.1%}" for it in ("stronger", "undecided", "weaker"))
        print(f"A true share of {share:.1%}, mirror {mirror}: {said}; {pairs:.0f} pairs")
