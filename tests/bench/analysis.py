"""Shows that `arena analyse` is right: it finds planted flaws, and its advice wins rounds."""

from arena import kit
from arena.contest import StoredRound
from arena.contest.analysis.findings import analyse_rounds
from arena.kit.local import player_for
from arena.sdk import PASS, TAKE

GOOD, RIVAL, ROUNDS = "champion:nodes=30000", "champion:level=4", 200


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
        yield StoredRound(
            tournament="trial",
            series=number + 1,
            round=1,
            dealer=0,
            bots=("bot", "rival")[::step],
            record=kit.play_round([bot, rival][::step], seed=number),
            prints={},
        )


def _analysed(name, bot, rival, rounds):
    found = analyse_rounds(played(bot, rival, rounds), "bot", workers=1)
    print(f"{name}: lost {found.rounds_lost} of {found.rounds}")
    for it in found.kinds[:3]:
        print(f"  {it.cost:5.1f} ({it.cost_low:.1f} to {it.cost_high:.1f})  {it.kind}", flush=True)
    return [habit.kind for habit in found.kinds]


def planted():
    """Plant each flaw in the champion, for a third of its turns, and analyse the clean one too."""
    for flaw, words in FLAWS.items():
        kinds = _analysed(flaw.__name__, with_flaw(GOOD, flaw, 1 / 3), RIVAL, ROUNDS)
        print("  It comes first." if kinds[:1] == [words] else "  IT DOES NOT COME FIRST.")
    kinds = _analysed("clean", GOOD, RIVAL, ROUNDS)
    print(f"  {len(set(kinds) & set(FLAWS.values()))} of the planted kinds are reported.")
