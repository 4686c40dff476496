"""`python -m tests.bench [FIGURE...]` measures the figures in the docs, on an idle machine."""

import sys

from tests.bench import (
    analysis,
    champion,
    champion_parts,
    inference,
    learning,
    playouts,
    scale,
    site,
    thinking,
    tournaments,
    tuning,
    wide,
    writer,
)
from tests.bench.ratings import accuracy, ladder, real_bots, speed

FIGURES = {
    "speed": tournaments.speed,
    "one-table": tournaments.one_table,
    "lines": tournaments.lines,
    "wide-field": tournaments.wide_field,
    "thinking": thinking.virtual_runs,
    "thinking-real": thinking.real_run,
    "workers": tournaments.workers,
    "sandbox": tournaments.sandbox,
    "start-up": tournaments.start_up,
    "demo": tournaments.demo,
    "writer": writer.ceiling,
    "playouts": playouts.speed,
    "learning": learning.speed,
    "solver": playouts.solver,
    "intervals": accuracy.intervals,
    "tables": accuracy.tables,
    "order": accuracy.order,
    "duel": accuracy.duel,
    "ladder": ladder.ladder,
    "ladder-tables": ladder.ladder_tables,
    "real-bots": real_bots.real,
    "rankings": speed.rankings,
    "wide": wide.wide,
    "site": site.site,
}
ONLY_BY_NAME = {
    "million": scale.million,
    "inference": inference.inference,
    "analysis": analysis.proof,
    "tuning": tuning.tuning,
    "searching": playouts.strength,
    "champion": champion.strength,
    "champion-parts": champion_parts.parts,
    "champion-clues": champion_parts.clues,
    "champion-levels": champion_parts.levels,
    "champion-rules": champion_parts.other_rules,
}

known = FIGURES | ONLY_BY_NAME
if unknown := [name for name in sys.argv[1:] if name not in known]:
    sys.exit(f"There is no figure called {unknown[0]}. There are: {', '.join(known)}.")
for name in sys.argv[1:] or FIGURES:
    known[name]()
