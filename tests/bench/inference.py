"""Fits the doubts of `arena.kit.search.clues`, and measures how well `infer` guesses a hand."""

from itertools import cycle, islice
from random import Random

import numpy as np

from arena.durak import Round
from arena.kit import play_round, samples
from arena.kit.encoding import action_of
from arena.kit.learning import clues_in

PAIRS = [("champion", "champion"), ("champion", "counter"), ("thrifty", "champion")]
IS_TRUMP = np.arange(36) % 4 == 3


def decisions(pairs, rounds, name):
    """Yields each view with a stock of two or more, and the opponent's hidden cards."""
    for seed, bots in zip(range(rounds), cycle(pairs)):
        record = play_round(bots, seed=f"{name} {seed}")
        round_ = Round(record.deal, record.rules)
        for seat, move in record.moves:
            if (view := round_.view(seat)).stock_size > 1:
                yield view, set(round_.hands[view.opponent]).intersection(view.unseen)
            round_.play(move)


def flags(view, cards):
    return np.isin(np.arange(36), [action_of(view, card) for card in cards])


def log_likelihood(doubts, clues, unseen, held):
    """A hand's chance is the product of its odds, over the sum of that for all of its size."""
    odds = (1 - doubts[:, IS_TRUMP.astype(int)] * clues).prod(axis=1)
    sums = np.zeros((len(odds), 7))
    sums[:, 0] = 1
    for column in (odds * unseen).T:
        sums[:, 1:] += sums[:, :-1] * column[:, None]
    return np.log(odds[held]).sum() - np.log(sums[np.arange(len(odds)), held.sum(axis=1)]).sum()


def fitted():
    rows = [
        (clues_in(view).reshape(4, 36), flags(view, view.unseen), flags(view, hidden))
        for view, hidden in islice(decisions(PAIRS, 600, "fit"), 0, None, 4)
    ]
    columns, doubts = [np.array(column) for column in zip(*rows, strict=True)], np.zeros((4, 2))
    for at in [*np.ndindex(4, 2)] * 2:
        tried = {}
        for doubts[at] in np.arange(0, 1, 0.05):
            tried[doubts[at]] = log_likelihood(doubts, *columns)
        doubts[at] = max(tried, key=tried.get)
    return doubts.round(2).ravel().tolist()


def inference():
    print("The likeliest doubts:", fitted())
    for bot in ("lowest", "counter", "champion", "random"):
        right, cards, rng = {False: 0, True: 0}, 0, Random(0)
        for view, hidden in decisions([(bot, bot)], 100, "measure"):
            cards += 5 * len(hidden)
            for infer in right:
                for guess in islice(samples(view, rng, infer=infer), 5):
                    right[infer] += len(hidden.intersection(guess.hands[view.opponent]))
        print(
            f"A guess has {right[False] / cards:.1%} of the hidden cards of {bot} right,"
            f" and with infer {right[True] / cards:.1%}"
        )
