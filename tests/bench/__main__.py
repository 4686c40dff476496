"""`python -m tests.bench [FIGURE...]` measures the figures in the docs, on an idle machine."""

import sys

from tests.bench import (
    champion,
    playouts,
    ratings,
    ratings_ladder,
    ratings_real,
    ratings_speed,
    site,
    tournaments,
)

FIGURES = {"speed": tournaments.speed, "demo": tournaments.demo, "playouts": playouts.speed}
FIGURES |= {
    "sandbox": tournaments.sandbox,
    "intervals": ratings.intervals,
    "tables": ratings.tables,
    "order": ratings.order,
    "duel": ratings.duel,
    "ladder": ratings_ladder.ladder,
    "real-bots": ratings_real.real,
    "rankings": ratings_speed.rankings,
    "site": site.site,
}

ONLY_BY_NAME = {"champion": champion.strength, "champion-rules": champion.other_rules}

for name in sys.argv[1:] or FIGURES:
    (FIGURES | ONLY_BY_NAME)[name]()
