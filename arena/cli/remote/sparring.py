"""Carries a local bot's messages to a hosted opponent, and keeps the score."""

import secrets
import subprocess
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path
from queue import SimpleQueue
from urllib.parse import quote

import grpc

from arena.cli.in_process_bot import in_this_process
from arena.cli.remote.server import Server
from arena.contest.play.local_bots import LocalBot, bridged
from arena.durak import Outcome, Rules
from arena.durak.series import series_winners
from arena.errors import ArenaError
from arena.sdk.answering import Answerer
from arena.v1 import bot_pb2 as pb
from arena.wire import PROTOCOL_VERSION, SERVICE, rules_from


class Sparring:
    """A Sparring plays a local bot against hosted ones, and counts what it wins and loses."""

    def __init__(self, server: Server, opponents: Sequence[str], series: int) -> None:
        self.rounds: Counter[str] = Counter()
        self.series: Counter[str] = Counter()
        """Both count under the keys "won", "drawn" and "lost"."""
        self.faults = 0
        self._server = server
        self._metadata = [
            ("arena-opponent", ",".join(quote(name, errors="replace") for name in opponents)),
            ("arena-series", str(series)),
        ]

    def play_here(self, file: Path, parameters: Mapping[str, str]) -> None:
        """Play a Python bot in this process, until the series end or its debugger is quit."""
        with in_this_process(file, parameters) as bot:
            answerer = Answerer(bot)
        replies: SimpleQueue[pb.BotMessage | None] = SimpleQueue()
        try:
            for request in self._requests(iter(replies.get, None)):
                message = pb.BotMessage.FromString(answerer.reply(request.SerializeToString()))
                if any(answer.error.endswith("BdbQuit") for answer in message.reply.answers):
                    return  # its author has quit the debugger, which is no mere crash
                replies.put(message)
        finally:
            replies.put(None)

    def play_by_lines(self, bot: LocalBot) -> None:
        """Play a bot that reads lines. Raise ArenaError if it fails, or the server refuses."""
        replies: SimpleQueue[pb.BotMessage | None] = SimpleQueue()
        try:
            with bridged(bot) as ask:
                for request in self._requests(iter(replies.get, None)):
                    replies.put(pb.BotMessage(reply=ask(request)))
        finally:
            replies.put(None)

    def play_by_command(self, bot: LocalBot) -> None:
        """Play a bot that a command starts. Raise ArenaError if the server refuses.

        The bot connects to loopback as it always does, and sees neither TLS nor the login.
        """
        token = secrets.token_hex(16)
        refusals: list[ArenaError] = []

        def relay(
            messages: Iterator[pb.BotMessage], context: grpc.ServicerContext
        ) -> Iterator[pb.Request]:
            hello = next(messages, pb.BotMessage()).hello
            if not secrets.compare_digest(hello.token.encode(), token.encode()):
                context.abort(grpc.StatusCode.UNAUTHENTICATED, "the hello needs ARENA_TOKEN")
            try:
                yield from self._requests(_until_cut_off(messages))
            except ArenaError as error:
                refusals.append(error)

        play = grpc.stream_stream_rpc_method_handler(
            relay, pb.BotMessage.FromString, pb.Request.SerializeToString
        )
        service = grpc.method_handlers_generic_handler(SERVICE, {"Play": play})
        listener = grpc.server(ThreadPoolExecutor(2), [service], options=[("grpc.so_reuseport", 0)])
        variables = {
            "ARENA_ADDRESS": f"127.0.0.1:{listener.add_insecure_port('127.0.0.1:0')}",
            "ARENA_TOKEN": token,
        }
        listener.start()
        try:
            subprocess.run(
                bot.command, shell=True, cwd=bot.folder, env=bot.environment() | variables
            )
        finally:
            listener.stop(None).wait()
        if refusals:
            raise refusals[0]

    def _requests(self, replies: Iterator[pb.BotMessage]) -> Iterator[pb.Request]:
        hello = pb.Hello(protocol_version=PROTOCOL_VERSION, token=self._server.login.token)
        messages = chain([pb.BotMessage(hello=hello)], replies)
        path = f"/{SERVICE}/Play"
        requests = self._server.stream(path, messages, pb.Request, metadata=self._metadata)
        with closing(requests):
            for request in requests:
                for result in request.results:
                    self._count(result, rules_from(request.rules))
                yield request

    def _count(self, result: pb.RoundResult, rules: Rules) -> None:
        outcome = Outcome(tuple(result.places))
        self.rounds[_verdict(result.seat, outcome.winners, outcome.losers)] += 1
        self.faults += result.seat in result.faulted_seats
        if result.series_over:
            winners = series_winners(result.score, rules)
            self.series[_verdict(result.seat, winners, [result.seat] if winners else [])] += 1


def _verdict(seat: int, winners: Sequence[int], losers: Sequence[int]) -> str:
    """Return "won", "lost" or "drawn". At a larger table, a middle place counts as drawn."""
    return "won" if seat in winners else "lost" if seat in losers else "drawn"


def _until_cut_off(messages: Iterator[pb.BotMessage]) -> Iterator[pb.BotMessage]:
    with suppress(grpc.RpcError):
        yield from messages
