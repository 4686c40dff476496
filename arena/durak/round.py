"""One deal played out, with all that its record needs."""

from arena.durak.cards import Move
from arena.durak.deal import Deal
from arena.durak.engine import Engine
from arena.durak.outcome import Fault, Reason
from arena.durak.position import Position
from arena.durak.record import Record
from arena.durak.rules import BASIC, Rules


class Round(Position):
    def __init__(self, deal: Deal, rules: Rules = BASIC) -> None:
        if len(deal.hands) != rules.players:
            raise ValueError(f"{len(deal.hands)} hands are dealt for {rules.players} players")
        super().__init__(Engine(deal, rules))
        self.deal = deal
        self.moves: list[tuple[int, Move]] = []
        self.faults: list[Fault] = []

    def play(self, move: str) -> None:
        engine, move = self._engine, self._checked(move)
        self.moves.append((engine.to_move, move))
        engine.apply(move.code)

    def forfeit(self, seat: int, reason: Reason) -> None:
        """Place a seat last. With two players that ends the round; with more, play goes on."""
        self.faults.append(Fault(seat, reason, len(self.moves)))
        if self.rules.players == 2:
            self._engine.legal = 0

    def record(self) -> Record:
        return Record(self.rules, self.deal, tuple(self.moves), self.outcome, tuple(self.faults))

    def _faulted_seats(self) -> list[int]:
        return [fault.seat for fault in self.faults]
