"""Simulated bots of known strength, which play mirrored pairs of series to five points."""

import math
from itertools import combinations

import numpy as np

from arena.contest.settings import SEATINGS
from arena.ratings.evidence import Evidence
from arena.ratings.model import Environment

ENVIRONMENT = Environment(draw_probability=0.0)
LUCK = math.sqrt(2) * ENVIRONMENT.beta
POINTS = 5
CLOSE, WIDE = 1.0, 4.0
"""The standard deviation of a field's ratings. A lead of 1 takes 57% of the rounds; of 4, 75%."""
MIRROR = 0.15
"""How much of a deck's luck stays with its seat. This cuts variance by 8%, as with real bots."""


def field(rng, bots, spread):
    skills = rng.normal(0, spread, bots)
    return ENVIRONMENT.mu + skills - skills.mean()


def rounds(rng, leads, mirror=MIRROR, draw_margin=0.0):
    """By pair, series and round: 1 for a win, 0 for a draw, -1 for a loss, NaN if not played."""
    shape = len(leads), 2 * POINTS - 1 + (10 if draw_margin else 0)
    luck = rng.normal(size=shape)
    mirrored = -mirror * luck + math.sqrt(1 - mirror**2) * rng.normal(size=shape)
    margins = np.asarray(leads)[:, None, None] + LUCK * np.stack([luck, mirrored], 1)
    results = np.sign(margins) * (np.abs(margins) > draw_margin)
    won, lost = results > 0, results < 0
    is_over = np.maximum(won.cumsum(2) - won, lost.cumsum(2) - lost) >= POINTS
    return np.where(is_over, np.nan, results)


def scores(played):
    return np.stack([(played == result).sum((1, 2)) for result in (1, 0, -1)], 1)


def play(rng, skills, pairings, **options):
    pairings = np.asarray(pairings, dtype=np.int64).reshape(-1, 2)
    leads = skills[pairings[:, 0]] - skills[pairings[:, 1]]
    return Evidence(pairings, scores(rounds(rng, leads, **options)))


def all_pairings(bots, pairs):
    """Pairing by pairing."""
    return np.repeat(list(combinations(range(bots), 2)), pairs, axis=0)


def round_robin(rng, skills, rounds_a_pairing, **options):
    """Pass after pass, each pairing until it is as near to so many rounds as whole pairs come."""
    passes = rounds_a_pairing // (2 * POINTS) + 1
    bots, played, _ = play(rng, skills, all_pairings(len(skills), passes), **options)
    lengths = played.sum(1).reshape(-1, passes)
    kept = (lengths.cumsum(1) - lengths / 2 < rounds_a_pairing).ravel()
    return Evidence(bots[kept], played[kept])


def play_groups(rng, skills, groups, rules):
    """Each group plays a unit of series at a larger table, in which no luck is mirrored."""
    seats = rules.players
    orders = np.array(SEATINGS[seats] * 2)
    lineups = np.asarray(groups, np.int64).reshape(-1, seats)[:, orders].reshape(-1, seats)
    shape = len(lineups), 30 if rules.teams else 4 * seats**2, seats
    performances = rng.normal(skills[lineups][:, None], ENVIRONMENT.beta, shape)
    if rules.teams:
        leads = performances @ [1, -1, 1, -1]
        return Evidence(lineups[:, [0, 2, 1, 3]], scores(np.sign(leads)[:, None]))
    opponents = list(combinations(range(seats), 2))
    leads = np.vstack([performances[..., one] - performances[..., two] for one, two in opponents])
    bots = np.vstack([lineups[:, pair] for pair in opponents])
    return Evidence(bots, scores(np.sign(leads)[:, None]), seats)


def joined(one, other):
    bots, played = np.vstack([one.bots, other.bots]), np.vstack([one.scores, other.scores])
    return Evidence(bots, played, one.sides)


def true_places(skills):
    return (-skills).argsort().argsort() + 1


def misordered(mu, skills, top=None):
    """Pairs in the wrong order; with `top`, those whose better bot truly holds a top place."""
    wrong = (skills[:, None] > skills) & (np.asarray(mu)[:, None] <= mu)
    return int(wrong[true_places(skills) <= (top or len(skills))].sum())
