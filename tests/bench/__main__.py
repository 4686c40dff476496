"""`python -m tests.bench [FIGURE...]` measures the figures in the docs, on an idle machine."""

import sys

from tests.bench import tournaments

FIGURES = {"speed": tournaments.speed, "demo": tournaments.demo}

for name in sys.argv[1:] or FIGURES:
    FIGURES[name]()
