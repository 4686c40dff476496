"""Checks moves with the solver, once two seats are left and the stock runs out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from time import perf_counter

from arena.kit import Position, Solver, sample, samples
from arena.kit.solver import LOSS, WIN
from arena.sdk import EventKind, Move, View

LAST_CARDS = 2
"""With no more cards than this in the stock, a round for two is solved for each guess."""
GUESSES = 64
NODES_A_STEP = 100
"""A step of the search for a trap takes about as long as this many nodes of the solver."""


def endgame_of(view: View) -> Position | None:
    """Return the position as a round for two, if the unseen cards can lie in only one way."""
    seats = (view.attacker, view.defender)
    sizes = tuple(view.hand_sizes[seat] for seat in seats)
    if view.stock_size or sum(sizes) < sum(view.hand_sizes) or view.seat not in seats:
        return None
    for_two = replace(
        view,
        rules=replace(view.rules, players=2, teams=False),
        seat=seats.index(view.seat),
        attacker=0,
        defender=1,
        hand_sizes=sizes,
        seen=tuple(view.seen[seat] for seat in seats),
        history=tuple(event for event in view.history if event.kind != EventKind.OUT),
    )
    return sample(for_two)


def endgame_move(moves: list[Move], endgame: Position, seconds: float, nodes: int | None) -> Move:
    """Return the first move that wins, or else is not known to lose, or else sets a trap."""
    deadline, solver, hopeful = perf_counter() + seconds, Solver(seconds=seconds, nodes=nodes), []
    for move in moves:
        value = solver.value(endgame, move)
        if value == WIN:
            return move
        if value != LOSS:
            hopeful.append(move)
    if hopeful:
        return hopeful[0]
    steps = islice(iter(lambda: perf_counter() < deadline, False), nodes and nodes // NODES_A_STEP)
    return next((move for move in moves if _beats_lowest(endgame, move, steps)), moves[0])


def _beats_lowest(endgame: Position, move: Move, steps: Iterator[bool]) -> bool:
    """Return whether a move can win, if the rival plays its lowest card whenever it can play one.

    Each position that is tried takes one of `steps`, and when those run out the answer is no.
    """
    seat, trump = endgame.seat_to_move, endgame.view(0).trump

    def cost(move: Move) -> int:
        return 100 if move.card is None else move.card.rank + 20 * (move.card.suit == trump)

    untried = [(endgame, move)]
    for _ in steps:
        if not untried:
            break
        before, move = untried.pop()
        after = before.copy()
        after.play(move)
        while not after.is_over and after.seat_to_move != seat:
            after.play(min(after.legal_moves, key=cost))
        if after.is_over and seat in after.outcome.winners:
            return True
        untried += ((after, move) for move in sorted(after.legal_moves, key=cost, reverse=True))
    return False


def last_cards_move(view: View, moves: list[Move], solver: Solver) -> Move | None:
    """Return the move with the best exact value, on average over the ways that the stock can lie.

    Of equal moves it is the first. Return None if the solver runs out, or if every move loses.
    """
    guesses = [*islice(samples(view, infer=True), GUESSES)]
    by_stock, counts = {it.stock: it for it in guesses}, Counter(it.stock for it in guesses)
    best, best_total = None, LOSS * GUESSES
    for move in moves:
        total = WIN * GUESSES  # it falls with each guess that is not won
        for stock, count in counts.most_common():
            if total <= best_total:
                break
            if (value := solver.value(by_stock[stock], move)) is None:
                return best if best_total > 0 else None
            total -= (WIN - value) * count
        if total > best_total:
            best, best_total = move, total
    return best


def exact_value(endgame: Position, seat: int, solver: Solver) -> int | None:
    """Return 1 if a seat wins with best play, 0 for a draw, -1 for a loss, or None if unsolved."""
    best = LOSS
    for move in endgame.legal_moves:
        if (value := solver.value(endgame, move)) is None:
            return None
        if (best := max(best, value)) == WIN:
            break
    return best if seat == endgame.seat_to_move else -best
