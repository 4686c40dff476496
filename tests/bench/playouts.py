"""Times the kit's search against that of 0.1.0: sampled playouts, and the endgame solver."""

import re

from arena.kit import evaluate, play_round
from tests.bench.release import CHECKOUT, here, in_release

TUTORIAL = CHECKOUT / "docs" / "tutorial.md"
VIEWS = """
import runpy, time
from itertools import islice
from arena import kit
from arena.durak import Round

lowest = runpy.run_path("sample_bots/lowest/bot.py")["play"]

def turn_at(stock_size, seed, rules="basic"):
    record = kit.play_round([lowest] * 2, seed=seed, rules=rules)
    round_, moves = Round(record.deal, record.rules), iter(record.moves)
    while len(round_.stock) > stock_size:
        round_.play(next(moves)[1])
    return round_
"""
PLAYOUTS = """
views = [(at := turn_at({stock}, seed)).view(at.seat_to_move) for seed in range(50)]
begun = time.process_time()
print(sum({playouts} for view in views) / (time.process_time() - begun))
"""
ONE_BY_ONE = "len([kit.play_out(guess) for guess in islice(kit.samples(view), 100)])"
EVALUATED = "2000 * len(kit.evaluate(view, 2000, policy='lowest'))"
# Only endgames that use up their nodes are timed, so that the count of nodes is known.
SOLVER = """
spent = []
for at in [turn_at(0, seed, {rules!r}) for seed in range({deals})]:
    begun = time.process_time()
    if not at.is_over and kit.solve(at, nodes={nodes}) is None:
        spent.append(time.process_time() - begun)
print(len(spent) * {nodes} / sum(spent))
"""


def speed():
    for stage, stock in (("the opening", 24), ("a stock of 12", 12)):
        before = float(in_release(VIEWS + PLAYOUTS.format(stock=stock, playouts=ONE_BY_ONE)))
        print(f"Playouts from {stage}: {before:,.0f} a second in 0.1.0")
        for name, playouts in (("evaluate", EVALUATED), ("samples and play_out", ONE_BY_ONE)):
            now = float(here(VIEWS + PLAYOUTS.format(stock=stock, playouts=playouts)))
            print(f"  {now:,.0f} by {name}, which is {now / before:.1f} times as many")


def solver():
    for rules, nodes, deals in (
        ("basic", 10_000, 60),
        ("basic", 100_000, 30),
        ("podkidnoy", 100_000, 30),
    ):
        script = VIEWS + SOLVER.format(rules=rules, nodes=nodes, deals=deals)
        before, now = float(in_release(script)), float(here(script))
        print(
            f"The solver, {rules} rules, {nodes:,} nodes: {now:,.0f} a second,"
            f" which is {now / before:.0f} times the {before:,.0f} of 0.1.0"
        )


def strength(deals=200):
    """Plays the kit's searches against `counter`, on each deal from both seats."""

    def evaluating(view):
        shares = evaluate(view, 200)
        return max(shares, key=shares.get)

    tutorial = {}
    exec(re.search("# search.py(.*?)```", TUTORIAL.read_text("utf-8"), re.DOTALL)[1], tutorial)
    for name, bot in (("The best of evaluate", evaluating), ("The tutorial", tutorial["play"])):
        won = 0
        for seed in range(deals):
            won += play_round([bot, "counter"], seed=seed).outcome.loser == 1
            won += play_round(["counter", bot], seed=seed).outcome.loser == 0
        print(f"{name} won {won} of {2 * deals} rounds against counter")
