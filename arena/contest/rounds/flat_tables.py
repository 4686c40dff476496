"""Flattens rounds into rows: one for each round, or one for each decision."""

from collections.abc import Iterator

from arena.contest.rounds.records import StoredRound
from arena.durak import Round

Cell = str | int | bool | None
Columns = dict[str, type]

_WHERE: Columns = {"id": str, "series": int, "round": int}
_OF_A_SEAT: Columns = {"bot": str, "hand": str, "place": int, "fault": str}


def round_columns(players: int) -> Columns:
    whole: Columns = {"dealer": int, "leader": int, "trump_card": str, "stock": str, "moves": int}
    seats = {f"{name}_{seat}": kind for seat in range(players) for name, kind in _OF_A_SEAT.items()}
    return _WHERE | whole | {"loser": int, "durak": str} | seats


def round_rows(stored: StoredRound) -> Iterator[list[Cell]]:
    """Yield the round's one row, in the order of `round_columns`."""
    record, deal, loser = stored.record, stored.record.deal, stored.record.outcome.loser
    faults = {fault.seat: str(fault.reason) for fault in record.faults}
    row: list[Cell] = [stored.id, stored.series, stored.round, stored.dealer, deal.leader]
    row += [str(deal.trump_card), " ".join(deal.stock), len(record.moves)]
    row += [loser, None if loser is None else stored.bots[loser]]
    for seat, bot in enumerate(stored.bots):
        hand = " ".join(sorted(deal.hands[seat]))
        row += [bot, hand, record.outcome.places[seat], faults.get(seat)]
    yield row


def decision_columns(_players: int) -> Columns:
    return _WHERE | {
        "number": int,
        "seat": int,
        "bot": str,
        "move": str,
        "legal_moves": str,
        "choices": int,
        "is_defending": bool,
        "taking": bool,
        "hand": str,
        "attacks": str,
        "defences": str,
        "discards": str,
        "trump_card": str,
        "stock_size": int,
        "hand_size": int,
        "opponent": str,
        "opponent_hand_size": int,
        "place": int,
        "won": bool,
    }


def decision_rows(stored: StoredRound) -> Iterator[list[Cell]]:
    """Yield a row for each move that a bot chose, in the order of `decision_columns`."""
    record, round_id = stored.record, stored.id
    round_, winners = Round(record.deal, record.rules), record.outcome.winners
    faulted_at = {fault.seat: fault.move for fault in record.faults}
    for number, (seat, move) in enumerate(record.moves, 1):
        if number <= faulted_at.get(seat, number):  # after a fault, the referee moves for a seat
            view = round_.view(seat)
            yield [
                round_id,
                stored.series,
                stored.round,
                number,
                seat,
                stored.bots[seat],
                move.replace(" ", ":"),
                " ".join([legal.replace(" ", ":") for legal in view.legal_moves]),
                len(view.legal_moves),
                view.is_defending,
                view.taking,
                " ".join(view.hand),
                " ".join([pair.attack for pair in view.table]),
                " ".join([pair.defence for pair in view.table if pair.defence]),
                " ".join(view.discards),
                str(view.trump_card),
                view.stock_size,
                len(view.hand),
                stored.bots[view.opponent],
                view.hand_sizes[view.opponent],
                record.outcome.places[seat],
                seat in winners,
            ]
        round_.play(move)


TABLES = {"rounds": (round_columns, round_rows), "decisions": (decision_columns, decision_rows)}
