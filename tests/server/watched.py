"""A home with something to watch. It is played once, and copied for each module that needs it."""

import atexit
import json
import re
import shutil
import tempfile
from functools import cache
from pathlib import Path

from arena import contest
from arena.hosting.access import CONSOLE
from arena.hosting.organiser import organising
from tests.in_process import playing_in_process
from tests.server.serving import GOOD_BOT

SEED = "the seed of the cup"
SECRET = "a secret of the source"
CRASHER = f"""
def play(view):
    if view.round_number == 2:
        raise ValueError("{SECRET}")
    return view.rng.choice(view.legal_moves)
"""
KETTLE = "Чайник 2.0"


def settings(**changes):
    return contest.Settings(limits=contest.Limits(move_time=30), **changes)


@cache
def _played():
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    bots = {"anvil": GOOD_BOT, KETTLE: f"{GOOD_BOT}# the same\n", "kite": CRASHER}
    for name, source in bots.items():
        (folder / f"{name}.py").write_text(source)
    with contest.Home(folder / "home", "") as home, playing_in_process():
        one_round = settings(rules=contest.Rules(points_to_win=1))  # which the kite survives
        for name in bots:
            contest.submit(home, folder / f"{name}.py", name, settings=one_round)
        organising.set_ladder(home, CONSOLE, False)
        contest.run_tournament(home, name="cup", settings=settings(series=8, seed=SEED))
        rules = contest.Rules.parse("perevodnoy,players=5,points_to_win=1")
        five = settings(series=1, seed="five", rules=rules)
        contest.run_tournament(home, [*bots, "lowest", "random"], name="five", settings=five)
    return folder / "home"


def watched_home(tmp_path_factory):
    """In it anvil, its twin the kettle and the crashing kite have played `cup`, and `five`."""
    return shutil.copytree(_played(), tmp_path_factory.mktemp("watched") / "home")


def data_in(html, attribute):
    return json.loads(re.search(f"data-{attribute}='([^']*)'", html)[1])


def cards_shown(page, where):
    cards = page.locator(f"{where} [data-card]")
    return cards.evaluate_all("cards => cards.map(card => card.dataset.card)")


def fits_its_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
