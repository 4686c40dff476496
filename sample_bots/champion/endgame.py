"""Checks the network's moves with the solver, once the stock is gone and two seats are left."""

from dataclasses import replace

from arena.kit import Position, Solver, sample
from arena.kit.solver import DRAW, LOSS, WIN
from arena.sdk import EventKind, Move, View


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


def first_sound(moves: list[Move], endgame: Position, solver: Solver) -> Move:
    """Return the first move that wins, or else the first not known to lose, or else the first."""
    hopeful = []
    for move in moves:
        value = solver.value(endgame, move)
        if value == WIN:
            return move
        if value in (DRAW, None):
            hopeful.append(move)
    return (hopeful or moves)[0]


def exact_value(endgame: Position, seat: int, solver: Solver) -> int | None:
    """Return 1 if a seat wins with best play, 0 for a draw, -1 for a loss, or None if unsolved."""
    best = LOSS
    for move in endgame.legal_moves:
        if (value := solver.value(endgame, move)) is None:
            return None
        if (best := max(best, value)) == WIN:
            break
    return best if seat == endgame.seat_to_move else -best
