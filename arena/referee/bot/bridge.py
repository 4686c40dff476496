"""Answers the referee's requests for a bot that reads lines, as a `Connection` does for the rest.

It runs in the worker and talks to the bot through pipes, since a gRPC round trip would cost several
times all the rest of a move. The bot is given one turn at a time, however many a request has.
"""

import asyncio
from time import perf_counter

from arena.durak import Reason
from arena.referee.blame import BotFaultError
from arena.referee.bot import lines
from arena.referee.bot.connection import Request, StreamEndedError
from arena.referee.system.pipes import Pipes
from arena.v1 import bot_pb2 as pb
from arena.wire import PROTOCOL_VERSION

MAX_LINE_BYTES = 4096
_REQUEST_SECONDS = 0.005
"""No turn begins later in a request. It is within the clock's grace, so each has its full time."""
_LOOP_SECONDS = 0.002
"""A quick bot never makes us wait in the event loop, so its other work is let in this often."""


class Bridge:
    next_step = "read its standard input"
    ended_stream = "it closed its standard output, where its moves must go"

    def __init__(self, tables: int) -> None:
        self.pipes = Pipes()
        self.greeting = pb.Hello(protocol_version=PROTOCOL_VERSION, max_tables=tables)
        """The bot says this by reading its first line."""
        self._rules = ""
        self._printed = b""
        """The bot has printed this, and it has not yet been taken for an answer."""
        self._loop_is_due = 0.0

    async def hello(self) -> pb.Hello:
        await self.pipes.send(lines.GREETING.encode())
        await self.pipes.until_read()
        return self.greeting

    async def exchange(self, request: Request) -> pb.Reply:
        if perf_counter() > self._loop_is_due:
            await asyncio.sleep(0)
            self._loop_is_due = perf_counter() + _LOOP_SECONDS
        last_start = perf_counter() + _REQUEST_SECONDS
        message = lines.parse(request.data)
        self._rules = self._rules or lines.rules_line(message.rules)
        results = "".join(map(lines.result_lines, message.results[:]))
        reply = pb.Reply(request_id=request.id)
        if not request.turns:
            await self.pipes.send((results + lines.IDLE).encode())
            await self.pipes.until_read()
        terms = self._rules + lines.bank_line(message) if request.stopwatch else self._rules
        for turn in message.turns[:]:
            text = results + terms + lines.turn_lines(turn, message.time_limit_ms)
            was_unasked, results = b"\n" in self._printed, ""
            await self.pipes.send(text.encode())
            while b"\n" not in self._printed[: MAX_LINE_BYTES + 1]:
                await self._receive()
            line, _, self._printed = self._printed.partition(b"\n")
            reply.answers.append(lines.answer_in(line, text, was_unasked))
            if perf_counter() > last_start:
                break
        return reply

    def why_silent(self) -> str:
        """Return the likely cause of a missing answer, with its cure."""
        if self._printed and b"\n" not in self._printed:
            text = self._printed.decode(errors="replace")
            return f"It printed {text!r:.80} and no newline. End each answer with one"
        if self.pipes.has_unread_input:
            return (
                "It has not read its turn. Load anything slow before the first read, then read on"
            )
        return (
            "Unless it is just slow, answer as soon as the moves line is read, and flush standard"
            " output"
        )

    async def close(self) -> None:
        self.pipes.close()

    async def _receive(self) -> None:
        if len(self._printed) > MAX_LINE_BYTES:
            start = self._printed.decode(errors="replace")[:20]
            raise BotFaultError(
                Reason.PROTOCOL,
                f"it printed a line of over {MAX_LINE_BYTES:,} bytes, which begins {start!r}."
                " End each answer with a newline, and print all else to standard error",
            )
        if not (data := await self.pipes.receive()):
            raise StreamEndedError
        self._printed += data
