"""A finished round as a value, and its JSON form."""

from dataclasses import dataclass
from typing import Any

from arena.durak.cards import Move
from arena.durak.deal import Deal
from arena.durak.outcome import Fault, Outcome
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
        """The round record, ready for `json.dumps`. `arena.durak.verify` reads it back."""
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
