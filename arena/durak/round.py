"""Plays one deal to its end, and keeps the record from which it can be replayed."""

from dataclasses import dataclass
from typing import Any

from arena.durak.cards import Move
from arena.durak.deal import Deal
from arena.durak.engine import Engine
from arena.durak.masks import mask_of
from arena.durak.outcome import Fault, Outcome, Reason
from arena.durak.position import Position
from arena.durak.rules import BASIC, Rules

_ALWAYS_WRITTEN = ("max_attacks", "throw_in_after_take", "draws")


@dataclass(frozen=True, slots=True)
class Record:
    """A Record holds a finished round: all that is needed to replay it, and its outcome."""

    rules: Rules
    deal: Deal
    moves: tuple[tuple[int, Move], ...]
    """Each entry is a seat and the move that it made, in the order played."""
    outcome: Outcome
    faults: tuple[Fault, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """Return the record as data for `json.dumps`, in the form that `arena verify` reads."""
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


def engine_for(deal: Deal, rules: Rules) -> Engine:
    """Return an engine at the first move of a deal."""
    engine, stock = Engine(rules), [card.code for card in reversed(deal.stock)]
    engine.deal([mask_of(hand) for hand in deal.hands], stock, deal.leader)
    return engine


class Round(Position):
    """A Round is a position that starts from a deal, and remembers its moves and faults."""

    def __init__(self, deal: Deal, rules: Rules = BASIC) -> None:
        if len(deal.hands) != rules.players:
            raise ValueError(f"{len(deal.hands)} hands are dealt for {rules.players} players")
        super().__init__(engine_for(deal, rules))
        self.deal = deal
        self.moves: list[tuple[int, Move]] = []
        self.faults: list[Fault] = []

    def play(self, move: str) -> None:
        engine, move = self._engine, self._checked(move)
        self.moves.append((engine.to_move, move))
        engine.play(move.code)

    def forfeit(self, seat: int, reason: Reason) -> None:
        """Place a seat last. With two players that ends the round; with more, play goes on."""
        self.faults.append(Fault(seat, reason, len(self.moves)))
        if self.rules.players == 2:
            self._engine.halt()

    def record(self) -> Record:
        """Return the round's record, or raise ValueError if the round is not over."""
        return Record(self.rules, self.deal, tuple(self.moves), self.outcome, tuple(self.faults))

    def _faulted_seats(self) -> list[int]:
        return [fault.seat for fault in self.faults]
