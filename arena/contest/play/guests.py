"""Plays unrated games between hosted bots and a person or a remote bot, and stores nothing."""

import math
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from arena.contest.configuration import default_settings, host_of
from arena.contest.roster.declarations import require_declared
from arena.contest.roster.entrants import enter, labels, program_of
from arena.contest.settings import Settings
from arena.durak import IllegalMove, Move, View
from arena.durak.view import RoundResult
from arena.errors import ArenaError
from arena.referee.job import GuestJob, Meeting, Setup
from arena.referee.workers.pool import Worker
from arena.sdk.message import Message
from arena.sdk.tables import Table
from arena.store.home import Home, files_of
from arena.v1 import bot_pb2 as pb
from arena.wire import move_message

MAX_SERIES = 100


class GuestGame:
    """The guest speaks the bot protocol, after the hello. Every deck is fresh and secret."""

    def __init__(
        self, home: Home, opponents: Sequence[str | Path], settings: Settings | None = None
    ) -> None:
        """One opponent takes all the other seats. The guest's seat goes round from 0."""
        settings = settings or default_settings(home)
        self.rules, series = settings.rules, settings.series or 1
        others = self.rules.players - 1
        if len(opponents) not in (1, others):
            raise ArenaError(f"Name one opponent, or one for each of the {others} other seats.")
        if series > MAX_SERIES:
            raise ArenaError(f"A guest plays up to {MAX_SERIES} series at a time.")
        entrants = enter(home, list(opponents) * (others // len(opponents)), distinct=False)
        if len(entrants) != others:
            raise ArenaError("An opponent takes one value for each parameter, and not a range.")
        require_declared(home, entrants, self.rules)
        self.opponents = labels(entrants)
        """Their names go clockwise from the guest."""
        lineup = Meeting(0, tuple(range(self.rules.players)))
        setup = Setup(
            programs={at: program_of(it, files_of(home)) for at, it in enumerate(entrants, 1)},
            rules=self.rules,
            limits=settings.limits,
            host=host_of(home),
            seed=secrets.token_hex(16),
        )
        meetings = [Meeting(at + 1, lineup.seats(-(at % (others + 1)))) for at in range(series)]
        self._worker = Worker()
        self._requests = self._worker.with_guest(GuestJob(setup, meetings, guest=0))

    def next_request(self, message: pb.BotMessage | None = None) -> pb.Request | None:
        """Give the reply to the last request, if there was one. None means the game is over."""
        try:
            if message is None:
                return pb.Request.FromString(next(self._requests))
            return pb.Request.FromString(self._requests.send(message.SerializeToString()))
        except StopIteration:
            self.close()
            return None

    def close(self) -> None:
        self._worker.close()


class Game:
    """A game is one series for a person, who has seat 0 and no clock."""

    def __init__(
        self, home: Home, opponents: Sequence[str | Path], *, settings: Settings | None = None
    ) -> None:
        self._game = GuestGame(home, opponents, settings)
        self.opponents = self._game.opponents
        """Their names go by seat, from seat 1."""
        self.view: View | None = None
        """This is the person's turn, or None when the series is over."""
        self.results: list[RoundResult] = []
        """These rounds have ended."""
        self._table = Table()
        self._request_id = 0
        try:
            self._receive(self._game.next_request())
        except BaseException:
            self.close()
            raise

    def play(self, move: str) -> None:
        """Make the move and wait for the next turn, or raise `IllegalMove` and change nothing."""
        try:
            move = Move(move)
        except ValueError as error:
            raise IllegalMove(str(error)) from None
        if self.view is None or move not in self.view.legal_moves:
            raise IllegalMove(f"{move} cannot be played now")
        self._receive(self._reply(pb.Answer(move=move_message(move))))

    def close(self) -> None:
        self._game.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _reply(self, *answers: pb.Answer) -> pb.Request | None:
        reply = pb.Reply(request_id=self._request_id, answers=answers)
        return self._game.next_request(pb.BotMessage(reply=reply))

    def _receive(self, request: pb.Request | None) -> None:
        self.view = None
        while request is not None:
            self._request_id = request.id
            for result in request.results:
                self.results.append(self._table.history.result(Message(result.SerializeToString())))
                self._table.begin_round()
            if request.turns:
                turn = Message(request.turns[0].SerializeToString())
                self.view = self._table.view_of(turn, self._game.rules, math.inf)
                return
            request = self._reply()
