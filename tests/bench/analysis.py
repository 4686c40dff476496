"""Shows that `arena analyse` is right: it finds planted flaws, and its advice wins rounds."""

import tempfile
import time
from pathlib import Path

from arena import contest, kit
from arena.contest.analysis.findings import analyse_rounds
from arena.kit.local import player_for
from arena.samples import SAMPLES
from arena.sdk import PASS, TAKE

GOOD, RIVAL = "champion:nodes=30000", "champion:level=4"
PLANTED_ROUNDS, MENDED_ROUNDS = 100, 400


def plain_cards(view):
    return [move for move in view.legal_moves if move.card and move.card.suit != view.trump]


def trumps(view):
    return [move for move in view.legal_moves if move.card and move.card.suit == view.trump]


def takes(view):
    return view.is_defending and plain_cards(view) and TAKE


def wastes_trumps(view):
    return view.is_defending and plain_cards(view) and trumps(view) and trumps(view)[0]


def leads_high(view):
    return not view.table and plain_cards(view) and plain_cards(view)[-1]


def passes(view):
    return PASS in view.legal_moves and plain_cards(view) and PASS


def adds_trumps(view):
    return PASS in view.legal_moves and trumps(view) and trumps(view)[0]


FLAWS = {
    takes: "took when it could have beaten cheaply",
    wastes_trumps: "beat with a trump when a plain card would do",
    leads_high: "led high",
    passes: "passed with a cheap card to add",
    adds_trumps: "added a trump that was better kept",
}
"""A flaw returns its move where it applies. These are the words that should report it."""

MENDED = """{source}

from arena.kit import sample, winning_move
unmended = play

def play(view):
    move = unmended(view)
    {mend}
    return move
"""
MENDS = {
    "lowest": (
        "added a trump that was better kept",
        "if view.stock_size and 'pass' in view.legal_moves and move[1] == view.trump:"
        " move = 'pass'",
    ),
    "counter": (
        "led the wrong card in the endgame",
        "if not view.stock_size and not view.table:"
        " move = winning_move(sample(view), nodes=60_000) or move",
    ),
}
"""Each sample has its expected first finding, and a line that mends that and nothing else."""


def with_flaw(bot, flaw, share):
    """Return a bot that gives in to a flaw on this share of its turns, while the stock lasts."""
    sound = player_for(bot).play
    return lambda view: (
        (view.stock_size and view.rng.random() < share and flaw(view)) or sound(view)
    )


def played(bot, rival, rounds):
    """Yield rounds in which `bot`, under that name, has each seat in turn."""
    for number in range(rounds):
        step = -1 if number % 2 else 1
        yield contest.StoredRound(
            tournament="trial",
            series=number + 1,
            round=1,
            dealer=0,
            bots=("bot", "rival")[::step],
            record=kit.play_round([bot, rival][::step], seed=number),
            prints={},
        )


def _analysed(name, bot, rival, count=PLANTED_ROUNDS):
    rounds, begun = list(played(bot, rival, count)), time.perf_counter()
    found = analyse_rounds(rounds, "bot")
    seconds = time.perf_counter() - begun
    print(f"{name}: lost {found.rounds_lost} of {found.rounds}, analysed in {seconds:.0f} s")
    for it in found.kinds[:3]:
        print(f"  {it.cost:5.1f} ({it.cost_low:.1f} to {it.cost_high:.1f})  {it.kind}", flush=True)
    return [habit.kind for habit in found.kinds]


def _say_if_first(words, kinds):
    print(f"  '{words}' {'comes first' if kinds[:1] == [words] else 'DOES NOT COME FIRST'}.")


def planted():
    """Plant each flaw in the champion, and analyse the clean one too."""
    for flaw, words in FLAWS.items():
        kinds = _analysed(flaw.__name__, with_flaw(GOOD, flaw, 1 / 3), RIVAL)
        _say_if_first(words, kinds)
    kinds = _analysed("clean", GOOD, RIVAL)
    print(f"  {len(set(kinds) & set(FLAWS.values()))} of the planted kinds are reported.")


def mended():
    """Find the first fault of two samples against each other, and duel each with its mend."""
    for name, rival in zip(MENDS, reversed(MENDS), strict=True):
        _say_if_first(MENDS[name][0], _analysed(name, name, rival, MENDED_ROUNDS))
        duel(name)


def duel(name):
    settings = contest.Settings(seed="mended", limits=contest.Limits(move_time=30))
    source = (SAMPLES[name] / "bot.py").read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder, contest.Home(Path(folder, "home"), "") as home:
        file = Path(folder, "mended.py")
        file.write_text(MENDED.format(source=source, mend=MENDS[name][1]), encoding="utf-8")
        it = contest.duel(home, file, name, settings=settings)
    share = f"{it.share:.1%} ({it.share_low:.1%} to {it.share_high:.1%})"
    print(f"  Mended, it is {it.verdict}: it wins {share} of {it.rounds:,} rounds.", flush=True)


def proof():
    planted()
    mended()
