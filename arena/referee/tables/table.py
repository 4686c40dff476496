# cython: nonecheck=True
"""Plays one series: it gives the turns, and takes the answers. table.pxd gives the C types."""

from arena.durak import Reason
from arena.durak.decks import Decks, turn_seed
from arena.durak.position import engine_of, refusal_of
from arena.durak.records.packing import pack
from arena.durak.series import Series
from arena.durak.view import MAX_NOTE_CHARACTERS
from arena.referee.blame import BotFaultError
from arena.referee.job import Meeting, Setup, deals_of
from arena.referee.results import PlayedRound
from arena.referee.tables.turns import Teller, Writer
from arena.text import printable
from arena.v1 import bot_pb2 as pb
from arena.wire import MOVES_BY_FIELDS

MAX_DETAIL_CHARACTERS = 2000
MAX_NOTED_MOVE = 500
"""Later moves of a round keep no note."""


class Table:
    def __init__(self, table_id: int, setup: Setup, meeting: Meeting, rotation: int) -> None:
        self.id = table_id
        self.meeting = meeting
        self.series_number = meeting.series_number(rotation)
        self.entrants = meeting.seats(rotation)
        decks = Decks(setup.seed, deals_of(meeting.number, setup.same_deals))
        self.series = Series(setup.rules, decks)
        self.played: list[PlayedRound] = []
        self.deal()

    def deal(self) -> None:
        series, seats = self.series, range(len(self.entrants))
        self.round = series.deal()
        self.engine = engine_of(self.round)
        self.prints: dict[int, str] = {}
        self.notes: dict[int, dict[int, str]] = {}
        self._moves, self._faults = self.round.moves, self.round.faults
        self._seeds = [series.decks.seat_seed(series.round_number, seat) for seat in seats]
        self._teller = Teller(self.id, series, self.engine)

    def write_turn(self, request: Writer) -> None:
        """Add the open turn to a serialized `Request`."""
        seed = turn_seed(self._seeds[self.engine.to_move], len(self._moves))
        self._teller.write_turn(request, seed)

    def turn(self) -> bytes:
        """Return a serialized `Request` of the open turn alone."""
        request = Writer()
        self.write_turn(request)
        return request.written()

    def answer(self, answer: pb.Answer) -> int | None:
        """Play the answer of the seat to move, or raise its fault.

        Return the entrant to ask next, or None if the round is over or has had a fault.
        """
        engine, message = self.engine, answer.move
        self._teller.note_answer()
        move = MOVES_BY_FIELDS.get((message.action, message.card))
        if move is None:
            raise _fault_in(answer)
        seat = engine.to_move
        if not engine.play(move.code):
            raise BotFaultError(Reason.ILLEGAL_MOVE, refusal_of(self.round, move))
        self._moves.append((seat, move))
        if answer.note and len(self._moves) <= MAX_NOTED_MOVE:
            self.notes.setdefault(seat, {})[len(self._moves)] = _short_line(answer.note)
        return None if self._faults or engine.is_over() else self.entrants[engine.to_move]

    def whereabouts(self) -> tuple[int, int, int]:
        return self.series_number, self.series.round_number, len(self.round.moves)

    def forget(self, entrant: int) -> None:
        self._teller.forget(self.entrants.index(entrant))

    def play_for_faulted_seats(self) -> None:
        round_ = self.round
        faulted = {fault.seat for fault in round_.faults}
        while not round_.is_over and round_.seat_to_move in faulted:
            round_.play(round_.legal_moves[0])

    def end_round(self) -> list[bytes]:
        """Score the round, and return each seat's result, as part of a serialized `Request`."""
        record, series = self.round.record(), self.series
        places = record.outcome.places
        self.played.append(
            PlayedRound(pack(record, series.dealer), places, record.faults, self.prints, self.notes)
        )
        series.add(record.outcome)
        return self._teller.results(places, [fault.seat for fault in record.faults], series)


def _short_line(note: str) -> str:
    return printable(" ".join(note[:MAX_NOTE_CHARACTERS].split()))[:MAX_NOTE_CHARACTERS]


def _fault_in(answer: pb.Answer) -> BotFaultError:
    def text(said: str) -> str:
        return said[-MAX_DETAIL_CHARACTERS:].replace("\0", "\ufffd")

    match answer.WhichOneof("body"):
        case "error":
            return BotFaultError(Reason.CRASH, text(answer.error))
        case "not_a_move":
            return BotFaultError(Reason.ILLEGAL_MOVE, text(answer.not_a_move))
        case "move":
            fields = f"action {answer.move.action} with card {answer.move.card}"
            return BotFaultError(Reason.ILLEGAL_MOVE, f"{fields} is not a move")
    return BotFaultError(Reason.PROTOCOL, "its answer is empty")
