"""Declares `play`, in which a person plays against bots in the terminal."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import typer
from rich.text import Text

from arena import contest
from arena.cli.options import GAME, Commands, Options
from arena.cli.show.replay import position, told
from arena.cli.show.terminal import say
from arena.durak import Event, EventKind, IllegalMove, Move, RoundResult, Suit, View
from arena.text import counted, seat_names

app = Commands()


@app.add(*GAME, "move_time", "time_bank")
def play(
    options: Options,
    bots: Annotated[
        list[str], typer.Argument(help="One for all the other seats, or one for each.")
    ],
) -> None:
    """Play a series against a bot yourself."""
    if options.players is None and len(bots) > 1:
        options = replace(options, players=len(bots) + 1)
    with contest.Game(options.home, bots, settings=options.settings()) as game:
        say("Type a card (TH or 10h), take or pass. Enter plays a forced move; q quits.")
        commentary = _Commentary(seat_names(["You", *game.opponents]))
        while True:
            commentary.catch_up(game)
            if game.view is None or not _ask(game, game.view, commentary.names):
                return


class _Commentary:
    """A _Commentary tells what the others have done since the person's last turn."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self._rounds = self._events = 0
        self._trump = Suit.SPADES

    def catch_up(self, game: contest.Game) -> None:
        for result in game.results[self._rounds :]:
            self._tell(result.history)
            self._tell_result(result)
            self._rounds, self._events = self._rounds + 1, 0
        if game.view is not None:
            self._trump = game.view.trump
            self._tell(game.view.history)

    def _tell(self, history: Sequence[Event]) -> None:
        for event in history[self._events :]:
            if event.kind is EventKind.DISCARD:
                say("The table is discarded.")
            elif event.seat and (words := told(event, self.names[event.seat], self._trump)):
                say(words)
        self._events = len(history)

    def _tell_result(self, result: RoundResult) -> None:
        for seat in result.faulted_seats:
            say(f"{self.names[seat]} forfeits by a fault.")
        lost = result.seat in result.outcome.losers
        verdict = "You win" if result.won else "You lose" if lost else "You neither win nor lose"
        score = ", ".join(f"{self.names[at]} {points}" for at, points in enumerate(result.score))
        label = "Final score" if result.series_over else "Score"
        say(f"\n{verdict} round {result.round_number}. {label}: {score}", "bold")


def _ask(game: contest.Game, view: View, names: Sequence[str]) -> bool:
    """Ask for a move until one is legal, and play it. Return False if the person leaves."""
    held = (
        f"{names[at]} has {counted(size, 'card')}" for at, size in enumerate(view.hand_sizes) if at
    )
    say(Text(f"\n  {', '.join(held)}\n") + position(view))
    task = f"Beat {view.to_beat}" if view.is_defending else "Add a card" if view.table else "Attack"
    while True:
        try:
            typed = input(f"{task}> ").strip()
        except EOFError:
            typed = "q"
        if typed.lower() in ("q", "quit", "exit"):
            return False
        try:
            game.play(_meant(typed, view.legal_moves))
        except IllegalMove as error:
            say(f"{error}. You can play: {', '.join(view.legal_moves)}")
        else:
            return True


def _meant(typed: str, legal: Sequence[Move]) -> str:
    if not typed and len(legal) == 1:
        return legal[0]
    return {"t": "take", "p": "pass"}.get(typed.lower(), typed)
