"""One deal played out, with all that its record needs."""

from dataclasses import dataclass
from typing import Any

from arena.durak.cards import Move
from arena.durak.deal import Deal
from arena.durak.engine import Engine
from arena.durak.outcome import Fault, Outcome, Reason
from arena.durak.position import Position
from arena.durak.rules import BASIC, Rules

_ALWAYS_WRITTEN = ("max_attacks", "throw_in_after_take", "draws")


@dataclass(frozen=True, slots=True)
class Record:
    rules: Rules
    deal: Deal
    moves: tuple[tuple[int, Move], ...]
    """Each move, after the seat that made it."""
    outcome: Outcome
    faults: tuple[Fault, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """The round record, ready for `json.dumps`. `arena.durak.records.verify` reads it back."""
        options = {key: getattr(self.rules, key) for key in _ALWAYS_WRITTEN}
        options |= self.rules.changes_from(BASIC)
        options.pop("players", None)
        options.pop("teams", None)
        faults = [{"seat": fault.seat, "reason": fault.reason} for fault in self.faults]
        data = {
            "rules": options,
            "hands": self.deal.hands,
            "stock": self.deal.stock,
            "leader": self.deal.leader,
            "moves": self.moves,
            "loser": self.outcome.loser,
            "fault": faults[0] if faults else None,
        }
        if self.rules.players > 2:
            data["places"] = self.outcome.places
            data["teams"] = self.rules.teams
            data["faults"] = [fault._asdict() for fault in self.faults]
        return data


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
