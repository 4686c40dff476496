"""Every kind of table, and the sample bots, shared by the tests of the kit."""

import runpy
from itertools import product

from arena.contest.shipped import SAMPLES
from arena.durak import Rules

SEATINGS = [(2, False), (3, False), (4, False), (5, False), (4, True)]
FLAGS = ("throw_in_after_take", "draws", "transfer", "beat_any_suit")


def every_rules(players, teams):
    for cap, *flags in product((None, 2), *[(False, True)] * len(FLAGS)):
        options = dict(zip(FLAGS, flags, strict=True))
        if not (teams and options["transfer"]):
            yield Rules(max_attacks=cap, players=players, teams=teams, **options)


def sample_bot(name):
    return runpy.run_path(str(SAMPLES[name] / "bot.py"))["play"]
