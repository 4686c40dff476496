"""Counts the playouts that a search gets in a second: a new sample, played to its end."""

import time
from itertools import islice

from arena.durak import Round
from arena.kit import play_out, play_round, samples
from tests.kit.tables import sample_bot

DEALS = 50
MIDDLE_STOCK = 12


def view_at(stock_size, seed):
    """The first turn with so few cards in the stock, in a round between two of `lowest`."""
    record = play_round([sample_bot("lowest")] * 2, seed=seed)
    round_, moves = Round(record.deal), iter(record.moves)
    while len(round_.stock) > stock_size:
        round_.play(next(moves)[1])
    return round_.view(round_.seat_to_move)


def playouts_a_second(views, each, policy=None):
    begun = time.process_time()
    for view in views:
        for guess in islice(samples(view), each):
            play_out(guess, policy)
    return len(views) * each / (time.process_time() - begun)


def speed():
    for stage, stock_size in (("the opening", 24), ("the middle", MIDDLE_STOCK)):
        views = [view_at(stock_size, seed) for seed in range(DEALS)]
        print(
            f"Playouts from {stage}: {playouts_a_second(views, 200):,.0f} a second"
            f" ({playouts_a_second(views, 10, sample_bot('lowest')):,.0f} with a Python policy)"
        )
