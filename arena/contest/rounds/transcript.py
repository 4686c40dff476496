"""Writes the lines that a seat of a recorded round was sent, to pipe into a bot's debugger."""

from collections.abc import Iterator

from arena.contest.rounds.debugging import recorded_turns
from arena.contest.rounds.records import StoredRound
from arena.contest.tournament.catalog import describe, find
from arena.durak import Round
from arena.durak.decks import Decks
from arena.durak.position import engine_of
from arena.durak.series import Series
from arena.errors import ArenaError
from arena.referee.bot import lines
from arena.referee.job import Limits
from arena.referee.tables.turns import Teller, Writer
from arena.store.home import Home, database_of
from arena.v1 import bot_pb2 as pb
from arena.wire import rules_message


def transcript(
    stored: StoredRound, seat: int, move: int | None = None, home: Home | None = None
) -> Iterator[str]:
    """Yield what a new process would read: every turn of the seat and the end, or one `move`.

    The limits are those of the round's tournament in `home`, or else the usual ones. Times are
    not stored, so any bank is always full.
    """
    seeds = {it.number: it.view.seed for it in recorded_turns(stored, seat)}
    if move is not None and move not in seeds:
        raise ArenaError(f"Seat {seat} has no such move in that round.")
    record, limits = stored.record, _limits(stored, home)
    time_ms = round((limits.move_time + limits.time_bank) * 1000)
    terms = lines.rules_line(rules_message(record.rules))
    if limits.has_time_bank:
        bank_ms, increment_ms = round(limits.time_bank * 1000), round(limits.time_increment * 1000)
        terms += lines.bank_line(pb.Request(time_bank_ms=bank_ms, time_increment_ms=increment_ms))
    round_, series = Round(record.deal, record.rules), Series(record.rules, Decks("", 0))
    series.round_number, series.score = stored.round, [*stored.score] or series.score
    teller = Teller(1, series, engine_of(round_))
    yield lines.GREETING
    for number, made in enumerate([*record.moves, None], 1):
        if number in seeds and move in (None, number):
            teller.write_turn(request := Writer(), seeds[number])
            (turn,) = lines.parse(request.written()).turns
            yield terms + lines.turn_lines(turn, time_ms)
            teller.note_answer()
        if made:
            round_.play(made[1])
    if move is None:
        series.add(record.outcome)
        results = teller.results(record.outcome.places, [it.seat for it in record.faults], series)
        yield lines.result_lines(lines.parse(results[seat]).results[0])


def _limits(stored: StoredRound, home: Home | None) -> Limits:
    if home is None:
        return Limits()
    with database_of(home).reading() as session:
        return describe(session, find(session, stored.tournament)).limits
