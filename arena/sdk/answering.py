"""Turns the arena's requests into a bot's replies, with one bot object for each table."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

from arena.durak import Rules, View
from arena.sdk.loading import LoadedBot
from arena.sdk.message import Message
from arena.sdk.replies import answer, failure, reply
from arena.sdk.replies import hello as hello
from arena.sdk.replies import report as report
from arena.sdk.tables import Table, answer_in_turn, table_of
from arena.sdk.values import rules_from

WORK_SECONDS = 0.025
"""No turn is begun later than this in a request, so each has nearly the whole move limit.

It is long enough for a bot that thinks for some milliseconds to share a request's cost.
"""
SHARE_OF_LIMIT = 0.2
_ID, _TIME_LIMIT_MS, _RULES, _RESULTS, _TURNS, _BANK_MS, _INCREMENT_MS = range(1, 8)
_TABLE_ID, _SERIES_OVER = 1, 8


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


class Answerer:
    def __init__(self, bot: LoadedBot) -> None:
        self._make_bot = bot.make
        self._play_many = bot.play_many
        self._batch = BatchSize()
        self._tables: dict[int, Table] = {}
        self._rules: Rules | None = None

    def reply(self, data: bytes) -> bytes:
        """Return the serialized BotMessage that replies to a serialized Request."""
        start, request = perf_counter(), Message(data)
        limit = request.number(_TIME_LIMIT_MS) / 1000
        rules = self._rules = self._rules or rules_from(b"".join(request.parts(_RULES)))
        for result in request.parts(_RESULTS):
            self._end_round(Message(result))
        turns, tables, deadline = request.parts(_TURNS), self._tables, start + limit
        if (request.flag(_BANK_MS) or request.flag(_INCREMENT_MS)) and turns:
            answers = self._answer_with_bank(request, Message(turns[0]), rules, deadline)
        elif self._play_many is not None and turns:
            batch = map(Message, turns[: self._batch.size])
            views = [table_of(turn, tables).view_of(turn, rules, deadline) for turn in batch]
            answers = _answer_together(self._play_many, views)
            self._batch.learn(len(views), perf_counter() - start, limit)
        else:
            stop = start + min(WORK_SECONDS, limit / 20)
            answers = answer_in_turn(
                turns, tables, self._make_bot, rules, deadline, perf_counter, stop
            )
        return reply(request.number(_ID), answers)

    def _answer_with_bank(
        self, request: Message, turn: Message, rules: Rules, deadline: float
    ) -> list[bytes]:
        table = table_of(turn, self._tables)
        view = table.view_of(turn, rules, deadline)
        view.time_bank = request.number(_BANK_MS) / 1000
        view.time_increment = request.number(_INCREMENT_MS) / 1000
        play_many = self._play_many or (lambda _: [self._bot_at(table).play(view)])
        return _answer_together(play_many, [view])

    def _bot_at(self, table: Table) -> Any:
        if table.bot is None:
            table.bot = self._make_bot()
        return table.bot

    def _end_round(self, result: Message) -> None:
        table = table_of(result, self._tables)
        history = table.history
        table.begin_round()
        if result.flag(_SERIES_OVER):
            del self._tables[result.number(_TABLE_ID)]
        try:
            if round_over := getattr(self._bot_at(table), "round_over", None):
                round_over(history.result(result))
        except Exception as error:
            report(error)  # the round is already decided, so there is nothing to forfeit


def _answer_together(play_many: Callable[[list[View]], Any], views: list[View]) -> list[bytes]:
    """Return a batch's answers, halving it on an error until that is left with one table."""
    try:
        choices = list(play_many(list(views)))
        if len(choices) != len(views):
            raise ValueError(f"play_many returned {len(choices)} moves for {len(views)} views")
        return [answer(choice, view._note) for choice, view in zip(choices, views, strict=True)]
    except Exception as error:
        if len(views) == 1:
            return [failure(error)]
    for view in views:
        vars(view).pop("rng", None)  # the second try draws the same numbers as the first
    halves = views[: len(views) // 2], views[len(views) // 2 :]
    return [each for half in halves for each in _answer_together(play_many, half)]
