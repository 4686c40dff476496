"""Measures how many rounds a ladder needs to be as right as a round robin."""

from itertools import chain

import numpy as np

from arena.contest.formats.ladder import rung_size
from arena.contest.settings import Settings
from arena.contest.tournament.groups import everyone
from arena.durak import Rules
from arena.ratings.evidence import Evidence
from arena.ratings.fit import fit
from arena.ratings.ladder import next_groups
from tests.bench.ratings import world
from tests.bench.ratings.world import CLOSE, ENVIRONMENT, WIDE

ROUNDS_A_PAIRING = 64


def errors(evidence, skills, top):
    """Pairs in the wrong order, and bots missing from the top places."""
    mu = fit(evidence, len(skills), ENVIRONMENT).mu
    places = world.true_places(skills), world.true_places(mu)
    missed = ((places[0] <= top) & (places[1] > top)).sum() if top else 0
    return world.misordered(mu, skills, top), missed


def climb(rng, skills, top, rounds):
    """The rounds played and the errors after each rung."""
    evidence, bots, history = Evidence.of([]), len(skills), []
    while evidence.scores.sum() < rounds and (
        pairings := next_groups(evidence, bots, ENVIRONMENT, rung_size(bots, 2), top)
    ):
        evidence = world.joined(evidence, world.play(rng, skills, pairings))
        history.append((evidence.scores.sum(), *errors(evidence, skills, top)))
    return np.array(history).T


def share_of_rounds(bots, spread, top, trials, most):
    """The share of a round robin's rounds from which the ladder's mean error stays below its own.

    It is given for both errors, with those of the round robin; infinite if `most` is not enough.
    """
    rng = np.random.default_rng([bots, round(spread), top or 0])
    whole = bots * (bots - 1) // 2 * ROUNDS_A_PAIRING
    shares = np.arange(0.01, most + 0.005, 0.01)
    targets, curves = [], []
    for _ in range(trials):
        skills = world.field(rng, bots, spread)
        for _ in range(2):
            targets.append(errors(world.round_robin(rng, skills, ROUNDS_A_PAIRING), skills, top))
        played, *history = climb(rng, skills, top, whole * most)
        curves.append([np.interp(shares * whole, played, each, left=np.inf) for each in history])
    target = np.mean(targets, axis=0)
    is_worse = np.mean(curves, axis=0) > target[:, None]
    return [np.append(shares, np.inf)[np.flatnonzero(it).max() + 1] for it in is_worse], target


def climb_at_tables(rng, skills, rules, units):
    """The evidence once the ladder rests, or has had so many groups play a unit each."""
    series = Settings(rules=rules).series_unit
    evidence, bots = world.play_groups(rng, skills, [], rules), len(skills)
    while groups := next_groups(
        evidence, bots, ENVIRONMENT, min(units, rung_size(bots, series)), series=series
    ):
        evidence = world.joined(evidence, world.play_groups(rng, skills, groups, rules))
        units -= len(groups)
    return evidence


def wrong_at_tables(rules, bots, spread, trials):
    """Pairs in the wrong order after equal play: by a ladder, a round robin and random groups."""
    rng, wrong = np.random.default_rng([rules.players, rules.teams, round(spread)]), []
    everybody = list(chain(*everyone(bots, rules.players)))
    for _ in range(trials):
        skills = world.field(rng, bots, spread)
        at_random = rng.random((len(everybody), bots)).argsort()[:, : rules.players]
        played = [
            climb_at_tables(rng, skills, rules, len(everybody)),
            world.play_groups(rng, skills, everybody, rules),
            world.play_groups(rng, skills, at_random, rules),
        ]
        wrong.append([errors(evidence, skills, None)[0] for evidence in played])
    return np.mean(wrong, axis=0)


def ladder_tables():
    for table in ("players=3", "players=4", "players=5", "players=4,teams"):
        for name, spread in (("wide", WIDE), ("close", CLOSE)):
            wrong = wrong_at_tables(Rules.parse(table), 30, spread, trials=100)
            print(f"{table}, {name}:", "ladder {:.1f}, all {:.1f}, random {:.1f}".format(*wrong))


def ladder():
    for name, spread in (("wide", WIDE), ("close", CLOSE)):
        (share, _), (wrong, _) = share_of_rounds(50, spread, None, trials=120, most=1.0)
        print(f"The whole order, {name}: {share:.2f} of the rounds for {wrong:.1f} wrong pairs")
        shares, (wrong, missed) = share_of_rounds(50, spread, 5, trials=300, most=0.4)
        print(
            f"The top five, {name}: {shares[0]:.2f} of the rounds for {wrong:.2f} wrong pairs,"
            f" {shares[1]:.2f} for {missed:.2f} bots missed"
        )
