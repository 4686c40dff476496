"""Plays one series, and remembers what each of its seats has been told."""

from arena.durak import IllegalMove, Reason
from arena.durak.decks import Decks, turn_seed
from arena.durak.position import engine_of
from arena.durak.records.packing import pack
from arena.durak.series import Series
from arena.referee.blame import BotFaultError
from arena.referee.job import Meeting, Setup
from arena.referee.results import PlayedRound
from arena.referee.tables import turns
from arena.v1 import bot_pb2 as pb
from arena.wire import CARD_NUMBERS, MOVES_BY_FIELDS

MAX_DETAIL_CHARACTERS = 2000


class Table:
    def __init__(self, table_id: int, setup: Setup, meeting: Meeting, rotation: int) -> None:
        self.id = table_id
        self.meeting = meeting
        self.series_number = meeting.series_number(rotation)
        self.entrants = meeting.seats(rotation)
        self.series = Series(setup.rules, Decks(setup.seed, meeting.number))
        self.played: list[PlayedRound] = []
        self.deal()

    def deal(self) -> None:
        series, seats = self.series, range(len(self.entrants))
        self.round = series.deal()
        self.engine = engine_of(self.round)
        self.prints: dict[int, str] = {}
        self._events_told = [0 for _ in seats]
        self._seeds = [series.decks.seat_seed(series.round_number, seat) for seat in seats]
        fixed = turns.piece(
            table_id=self.id,
            round_number=series.round_number,
            trump_card=CARD_NUMBERS[self.engine.trump_card],
            score=series.score,
        )
        self._fixed = [fixed + turns.piece(seat=seat) for seat in seats]

    def turn(self) -> bytes:
        """Return the open turn, as part of a serialized `Request`."""
        seat = self.engine.to_move
        seed = turn_seed(self._seeds[seat], len(self.round.moves))
        return turns.turn(self._fixed[seat], self.engine, self._events_told[seat], seed)

    def answer(self, answer: pb.Answer) -> None:
        """Play the answer of the seat to move, or raise its fault."""
        engine, message = self.engine, answer.move
        self._events_told[engine.to_move] = len(engine.events or ())
        move = MOVES_BY_FIELDS.get((message.action, message.card))
        if move is None:
            raise _fault_in(answer)
        try:
            self.round.play(move)
        except IllegalMove as error:
            raise BotFaultError(Reason.ILLEGAL_MOVE, str(error)) from None

    def whereabouts(self) -> tuple[int, int, int]:
        return self.series_number, self.series.round_number, len(self.round.moves)

    def forget(self, entrant: int) -> None:
        self._events_told[self.entrants.index(entrant)] = 0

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
            PlayedRound(pack(record, series.dealer), places, record.faults, self.prints)
        )
        series.add(record.outcome)
        result = pb.RoundResult(
            table_id=self.id,
            round_number=len(self.played),
            places=places,
            faulted_seats=[fault.seat for fault in record.faults],
            score=series.score,
            series_over=series.is_over,
        )
        results = []
        for seat, told in enumerate(self._events_told):
            result.seat = seat
            results.append(turns.result(result, self.engine, told))
        return results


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
