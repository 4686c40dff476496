"""Turns a person's series against a bot into what their browser shows."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from time import monotonic
from typing import Any

from anyio import CapacityLimiter

from arena.contest import Game
from arena.durak import DECK, RoundResult, View
from arena.durak.rules import HAND_SIZE
from arena.server.html.frames import ANSWERS, Frame, ended, frames_between, seat_frame
from arena.text import seat_names


class OpenGame:
    """An OpenGame is one series in a browser. It tells only what the person's views hold."""

    def __init__(self, game: Game, owner: str, who: str, free_table: Callable[[], object]) -> None:
        self.id = secrets.token_urlsafe(12)
        self.owner, self.who = owner, who
        self.opponent = game.opponents[0]
        self.names = seat_names(["You", *game.opponents])
        self.begun = self.touched = monotonic()
        self.thread = CapacityLimiter(1)
        """Its moves take turns in one thread, so that a slow bot holds up no other page."""
        self._game = game
        self._free_table = free_table
        self._story: list[str] = []
        self._frame: Frame | None = None
        self._events_told = self._rounds_told = self._turn = 0
        self.state = self._next_state()
        """`game.js` is given this: the story so far, the latest frames, and the choices."""

    @property
    def is_over(self) -> bool:
        return not self.state["legal"]

    def play(self, move: str, turn: str) -> dict[str, Any]:
        """Play a move and return the new state. A move for an earlier turn is dropped."""
        if turn == str(self._turn):
            self._game.play(move)
            self._turn, self.touched = self._turn + 1, monotonic()
            self.state = self._next_state()
        return self.state

    def close(self) -> None:
        self._game.close()
        self._free_table()

    def _next_state(self) -> dict[str, Any]:
        view, results = self._game.view, self._game.results
        rounds = [self._end_of_round(result) for result in results[self._rounds_told :]]
        self._rounds_told = len(results)
        if view is None:
            self.close()
            prompt = "You won the series." if results[-1].won else "You lost the series."
        else:
            rounds.append(_round_json(view.round_number, view.score, self._frames_up_to(view)))
            prompt = _prompt(view)
        for told in rounds:
            unseen = f"Round {told['number']} ended before your first turn."
            self._story += [frame["words"] for frame in told["frames"]] or [unseen]
        legal = view.legal_moves if view else ()
        return {
            "turn": self._turn,
            "names": self.names,
            "story": [*self._story],
            "rounds": rounds,
            "legal": [{"move": it, "card": it.card, "transfer": it.is_transfer} for it in legal],
            "prompt": prompt,
        }

    def _frames_up_to(self, view: View) -> list[Frame]:
        now, frames = seat_frame(view), []
        if self._frame is None:
            frames.append(_dealt(view))
        before = self._frame or frames[0]
        frames += frames_between(before, view.history[self._events_told :], now, self.names)
        self._frame, self._events_told = now, len(view.history)
        return frames

    def _end_of_round(self, result: RoundResult) -> dict[str, Any]:
        """Return the end of a round, with no frames if it came before the person's first turn."""
        frames: list[Frame] = []
        if before := self._frame:
            events = result.history[self._events_told :]
            *frames, last = frames_between(before, events, None, self.names) or [before]
            faults = [f"{self.names[seat]} forfeited by a fault." for seat in result.faulted_seats]
            last = replace(last, words=" ".join([last.words, *faults]))
            frames.append(ended(last, result.outcome, self.names))
        self._frame, self._events_told = None, 0
        return _round_json(result.round_number, result.score, frames)


def _dealt(view: View) -> Frame:
    """Return the table before the first move. At its first turn a seat holds what it was dealt."""
    seats = range(view.rules.players)
    defenders = (event.seat for event in view.history if event.kind in ANSWERS)
    return Frame(
        hands=tuple(view.hand if seat == view.seat else (None,) * HAND_SIZE for seat in seats),
        trump=view.trump_card,
        stock=len(DECK) - HAND_SIZE * len(seats),
        attacker=view.history[0].seat if view.history else view.attacker,
        defender=next(defenders, view.defender),
        words=f"Round {view.round_number} was dealt.",
    )


def _round_json(number: int, score: tuple[int, ...], frames: list[Frame]) -> dict[str, Any]:
    return {"number": number, "score": score, "frames": [vars(frame) for frame in frames]}


def _prompt(view: View) -> str:
    if view.is_defending:
        return "Beat the card, or take." if len(view.legal_moves) > 1 else "You can only take."
    if not view.table:
        return "Attack with any card."
    return "Add a card, or pass." if len(view.legal_moves) > 1 else "You can only pass."
