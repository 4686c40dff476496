"""Turns the arena's requests into a bot's replies, with one bot object for each table."""

import os
import sys
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from time import perf_counter
from typing import Any

from arena.durak import Move, Outcome, Rules, View
from arena.durak.cards import MOVES
from arena.durak.view import RoundResult
from arena.sdk.loading import LoadedBot
from arena.sdk.turn_view import History, Received, view_of
from arena.v1 import PROTOCOL_VERSION
from arena.v1 import bot_pb2 as pb
from arena.wire import move_message, rules_from

WORK_SECONDS = 0.005
"""No turn is begun later than this in a request, so each has nearly the whole move limit."""
SHARE_OF_LIMIT = 0.2
MAX_ERROR_CHARACTERS = 2000


def _serialized(answer: pb.Answer) -> bytes:
    return pb.Reply(answers=[answer]).SerializeToString()


# Serialized messages merge when they are joined, which is far quicker than building them.
_ANSWERS: dict[str, bytes] = {
    move: _serialized(pb.Answer(move=move_message(move))) for move in MOVES
}


def hello(max_tables: int, token: str) -> bytes:
    """Return the serialized BotMessage that opens a stream."""
    body = pb.Hello(protocol_version=PROTOCOL_VERSION, max_tables=max_tables, token=token)
    return pb.BotMessage(hello=body).SerializeToString()


class BatchSize:
    """A BatchSize keeps each call of `play_many` well within the move limit."""

    def __init__(self) -> None:
        self.size = 1

    def learn(self, views: int, seconds: float, limit: float) -> None:
        """Shrink the batch if it was slow, and double it for as long as it is quick."""
        allowed = limit * SHARE_OF_LIMIT
        if seconds > allowed:
            self.size = max(int(views * allowed / seconds), 1)
        elif 2 * seconds < allowed:
            self.size = max(self.size, 2 * views)


class _TableState:
    def __init__(self) -> None:
        self.bot: Any = None
        self.history = History()


class Answerer:
    def __init__(self, bot: LoadedBot) -> None:
        self._make_bot = bot.make
        self._play_many = bot.play_many
        self._batch = BatchSize()
        self._tables: dict[int, _TableState] = defaultdict(_TableState)
        self._rules: Rules | None = None

    def reply(self, data: bytes) -> bytes:
        """Return the serialized BotMessage that replies to a serialized Request."""
        start, request, received = perf_counter(), pb.Request.FromString(data), Received(data)
        limit = request.time_limit_ms / 1000
        self._rules = self._rules or rules_from(request.rules)
        for place, result in enumerate(request.results):
            self._tables[result.table_id].history.messages.append((received, place))
            self._end_round(result)
        turns = self._turns(request, received, self._rules, start + limit)
        if self._play_many is not None and request.turns:
            views = [view for _, view in islice(turns, self._batch.size)]
            answers = _answer_together(self._play_many, views)
            self._batch.learn(len(views), perf_counter() - start, limit)
        else:
            answers = self._answer_in_turn(turns, stop=start + min(WORK_SECONDS, limit / 20))
        message = pb.BotMessage(reply=pb.Reply(request_id=request.id))
        message.reply.MergeFromString(b"".join(answers))
        return message.SerializeToString()

    def _turns(
        self, request: pb.Request, received: Received, rules: Rules, deadline: float
    ) -> Iterator[tuple[_TableState, View]]:
        """Yield each turn's table and view. Only a turn that is taken joins the history."""
        for place, turn in enumerate(request.turns, len(request.results)):
            table = self._tables[turn.table_id]
            table.history.messages.append((received, place))
            yield table, view_of(turn, rules, table.history, deadline)

    def _answer_in_turn(
        self, turns: Iterator[tuple[_TableState, View]], stop: float
    ) -> list[bytes]:
        answers = []
        for table, view in turns:
            try:
                answers.append(_answer(self._bot_at(table).play(view)))
            except Exception as error:
                answers.append(_failure(error))
            if perf_counter() > stop:
                break
        return answers

    def _bot_at(self, table: _TableState) -> Any:
        if table.bot is None:
            table.bot = self._make_bot()
        return table.bot

    def _end_round(self, result: pb.RoundResult) -> None:
        table = self._tables[result.table_id]
        history, table.history = table.history, History()
        if result.series_over:
            del self._tables[result.table_id]
        try:
            if round_over := getattr(self._bot_at(table), "round_over", None):
                round_over(round_result(result, history))
        except Exception as error:
            report(error)  # the round is already decided, so there is nothing to forfeit


def _answer_together(play_many: Callable[[list[View]], Any], views: list[View]) -> list[bytes]:
    """Return a batch's answers, halving it on an error until that is left with one table."""
    try:
        choices = list(play_many(list(views)))
        if len(choices) != len(views):
            raise ValueError(f"play_many returned {len(choices)} moves for {len(views)} views")
        return list(map(_answer, choices))
    except Exception as error:
        if len(views) == 1:
            return [_failure(error)]
    for view in views:
        vars(view).pop("rng", None)  # the second try draws the same numbers as the first
    halves = views[: len(views) // 2], views[len(views) // 2 :]
    return [answer for half in halves for answer in _answer_together(play_many, half)]


def _failure(error: Exception) -> bytes:
    return _serialized(pb.Answer(error=report(error)))


def _answer(choice: Any) -> bytes:
    if type(choice) is Move:
        return _ANSWERS[choice]
    try:
        return _ANSWERS[Move(choice)]
    except ValueError:
        text = f"play returned {choice!r:.80}, which is not a move: return one of view.legal_moves"
        return _serialized(pb.Answer(not_a_move=_encodable(text)))


def round_result(result: pb.RoundResult, history: History) -> RoundResult:
    """Return a result's message as a RoundResult. It must be the last message in `history`."""
    return RoundResult(
        seat=result.seat,
        round_number=result.round_number,
        outcome=Outcome(tuple(result.places)),
        faulted_seats=tuple(result.faulted_seats),
        history=history.events(len(history.messages)),
        score=tuple(result.score),
        series_over=result.series_over,
    )


def report(error: BaseException) -> str:
    """Print the bot's own part of a traceback, and return its end."""
    details = traceback.TracebackException.from_exception(error)
    while details.stack and _is_ours(details.stack[0].filename):
        del details.stack[0]
    text = _encodable("".join(details.format()))
    sys.stderr.write(text)
    return text[-MAX_ERROR_CHARACTERS:].rstrip()


def _is_ours(filename: str) -> bool:
    return filename.startswith(("<frozen", str(Path(__file__).parents[1]) + os.sep))


def _encodable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
