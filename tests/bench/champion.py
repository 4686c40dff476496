"""Measures the champion: through the arena under `basic`, and in this process under other rules."""

import shutil
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from arena import contest
from arena.contest.shipped import SAMPLES
from arena.durak import Rules
from arena.kit import play_round
from arena.ratings.share import Share
from arena.sdk.loading import load_bot

CHAMPION = SAMPLES["champion"]

SOLVING_COUNTER = """
import counter

from arena.kit import Solver, sample


def play(view):
    liked = counter.play(view)
    if view.stock_size or len(view.legal_moves) == 1:
        return liked
    solver, endgame = Solver(seconds=(view.time_left - 0.01) / 2), sample(view)
    moves = sorted(view.legal_moves, key=lambda move: (move != liked, move.endswith(view.trump)))
    return next((move for move in moves if solver.value(endgame, move) != -1), liked)
"""
"""It uses the solver as the champion does, with as much time and no limit on nodes."""

OTHER_RULES = [
    "podkidnoy",
    "perevodnoy",
    "basic,beat_any_suit",
    "basic,players=3",
    "perevodnoy,players=4",
    "podkidnoy,players=5",
    "podkidnoy,players=4,teams",
]


def strength():
    with tempfile.TemporaryDirectory() as folder:
        solving = Path(folder, "solving-counter")
        solving.mkdir()
        shutil.copy(SAMPLES["counter"] / "bot.py", solving / "counter.py")
        (solving / "bot.py").write_text(SOLVING_COUNTER, encoding="utf-8")
        match(SAMPLES["lowest"], series=360, move_time=0.1)
        match(SAMPLES["counter"], series=180, move_time=0.1)
        match(solving, series=160, move_time=0.1)
        match(SAMPLES["counter"], series=180, move_time=0.02)


def match(rival, *, series, move_time):
    limits = contest.Limits(move_time=move_time)
    settings = contest.Settings(series=series, seed=f"against {rival.name}", limits=limits)
    pairs = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as folder, contest.Home(folder, "") as home:
        report = contest.match(home, CHAMPION, rival, settings=settings, run=contest.Run(workers=1))
        rounds = list(contest.export(home, report.tournament.name))
    first_series = min(stored.series for stored in rounds)
    for stored in rounds:
        won = stored.bots[stored.record.outcome.loser] != CHAMPION.name
        pairs[(stored.series - first_series) // 2][won] += 1
    share = Share()
    for pair in pairs.values():
        share.add(pair[True], 0, pair[False])
    low, high = share.interval()
    faults = Counter(f"{fault.bot}: {fault.reason}" for fault in report.faults)
    print(
        f"Against {rival.name} at {move_time * 1000:.0f} ms: {share.value:.1%}"
        f" ({low:.1%} to {high:.1%}) of {share.rounds:,} rounds; faults: {dict(faults) or 'none'}",
        flush=True,
    )


def other_rules(rounds=120):
    champion, counter = (load_bot(at / "bot.py").make() for at in (CHAMPION, SAMPLES["counter"]))
    for rules in map(Rules.parse, OTHER_RULES):
        sides = [rules.side_of(seat) for seat in range(rules.players)]
        own = others = 0
        for number in range(rounds):
            seed, seat = divmod(number, rules.players)
            bots = [champion if side == sides[seat] else counter for side in sides]
            losers = play_round(bots, seed=seed, rules=rules).outcome.losers
            own += seat in losers
            others += sum(bots[loser] is counter for loser in losers) / bots.count(counter)
        print(
            f"{rules}: last in {own / rounds:.0%} of {rounds} rounds,"
            f" and each counter in {others / rounds:.0%}",
            flush=True,
        )
