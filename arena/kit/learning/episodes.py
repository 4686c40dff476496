"""Deals the rounds of an environment with one table, as the arena would, and shows them."""

import logging
import secrets
from collections.abc import Mapping
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from arena.durak import DECK, Deal, Position, Record, Round, Rules, View
from arena.durak.decks import Decks, turn_seed
from arena.durak.position import engine_of
from arena.durak.series import Series
from arena.kit.encoding import ACTIONS, FEATURES, move_of
from arena.kit.learning.batch import parsed_rules
from arena.kit.learning.features import write_view
from arena.kit.learning.stepping import rewards_of

MODES = ["ansi", "human"]
OPTIONS = ("rules", "deal", "position")


class Episodes:
    """Episodes holds the round in play. Each is dealt as the first of a series."""

    def __init__(self, rules: Rules | str) -> None:
        self.rules = parsed_rules(rules)
        self._seed, self._number = secrets.token_hex(16), 0
        self._position: Position | None = None

    @property
    def position(self) -> Position:
        if self._position is None:
            raise RuntimeError("no round has been dealt: call reset() first")
        return self._position

    def begin(self, seed: int | None, options: Mapping[str, Any] | None) -> None:
        """Deal the next round, or the first of a seed. Bad options change nothing."""
        key, number = (self._seed, self._number + 1) if seed is None else (str(seed), 1)
        decks = Decks(key, number)
        self._position = self._start(decks, options or {})
        self._seed, self._number, self._decks, self._moves = key, number, decks, 0
        self._opening = self._position.view(0)
        self._turn: View | None = None

    def resume(self, seed: str, number: int, round_: Round | None) -> None:
        """Go on from a round in play, which is the episode of this number under the seed."""
        self._seed = seed
        if round_ is not None:
            self._number = number - 1
            self.begin(None, {"deal": round_.deal, "rules": round_.rules})
            for _, move in round_.moves:
                self.play(move)

    def play(self, move: str) -> None:
        self.position.play(move)
        self._moves, self._turn = self._moves + 1, None

    def act(self, action: SupportsIndex) -> None:
        self.play(move_of(self._opening, action))  # any view has the trumps

    def observe(self, seat: int) -> tuple[NDArray[np.float32], NDArray[np.int8]]:
        """Return what `encode` and `action_mask` would give for the seat's view."""
        observation, mask = np.zeros(FEATURES, np.float32), np.zeros(ACTIONS, np.int8)
        write_view(engine_of(self.position), seat, observation, mask)
        return observation, mask

    def view(self, seat: int) -> View:
        """Return a seat's view. That of the seat to move has the turn's seed, and is made once."""
        if seat != self.position.seat_to_move:
            return self.position.view(seat)
        if self._turn is None:
            self._turn = self.position.view(seat)
            self._turn.seed = turn_seed(self._decks.seat_seed(1, seat), self._moves)
        return self._turn

    def rewards(self) -> list[float]:
        return rewards_of(engine_of(self.position))

    def record(self) -> Record:
        if not isinstance(self.position, Round):
            raise ValueError("an episode that starts from a position has no record")
        return self.position.record()

    def render(self, mode: str | None) -> str | None:
        if mode is None:
            return None
        position, view = self.position, self.view(self.position.seat_to_move)
        table = " ".join("/".join(filter(None, pair)) for pair in view.table)
        lines = [
            *(f"seat_{seat}: {' '.join(hand)}" for seat, hand in enumerate(position.hands)),
            f"table: {table}",
            f"stock: {view.stock_size}, trump card: {view.trump_card}",
            str(position.outcome) if position.is_over else f"seat_{view.seat} to move",
        ]
        if mode == "ansi":
            return "\n".join(lines)
        print(*lines, "", sep="\n")
        return None

    def _start(self, decks: Decks, options: Mapping[str, Any]) -> Position:
        # PettingZoo's own check gives an option of its own, so an unknown one cannot be an error.
        if unknown := [name for name in options if name not in OPTIONS]:
            warn = logging.getLogger("arena").warning
            warn("reset() ignores the option %.60r: it knows %s", unknown[0], ", ".join(OPTIONS))
        rules = parsed_rules(options.get("rules", self.rules))
        start: Position
        if "position" in options:
            start = _checked_position(options)
        elif "deal" in options:
            start = Round(_checked_deal(options["deal"]), rules)
        else:
            start = Series(rules, decks).deal()
        if (players := start.rules.players) != self.rules.players:
            raise ValueError(f"this environment has {self.rules.players} seats, not {players}")
        return start


def _checked_position(options: Mapping[str, Any]) -> Position:
    position = options["position"]
    if not isinstance(position, Position):
        raise TypeError(f"the option position must be a Position, not {position!r:.60}")
    if "rules" in options or "deal" in options:
        raise ValueError("a position has its own rules and cards: give that option alone")
    if position.is_over:
        raise ValueError("the position's round is over")
    return position.copy()


def _checked_deal(deal: object) -> Deal:
    if not isinstance(deal, Deal):
        raise TypeError(f"the option deal must be a Deal, not {deal!r:.60}")
    cards = [*deal.stock, *(card for hand in deal.hands for card in hand)]
    if len(cards) != len(DECK) or set(cards) != set(DECK) or not all([deal.stock, *deal.hands]):
        raise ValueError("a deal must have each card once, and some in each hand and in the stock")
    return deal


def checked_mode(mode: str | None) -> str | None:
    if mode not in (None, *MODES):
        raise ValueError(f"render_mode must be ansi, human or None, not {mode!r}")
    return mode
