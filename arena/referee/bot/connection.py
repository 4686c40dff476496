"""Runs the gRPC server that one bot process connects to."""

import asyncio
import os
import secrets
from collections.abc import AsyncIterator
from pathlib import Path
from typing import NamedTuple

import grpc
from google.protobuf.message import DecodeError

from arena.durak import Reason
from arena.referee.blame import BotFaultError, HostFaultError
from arena.referee.bot.clock import FineStopwatch
from arena.referee.system.processes import HAS_UNIX_SOCKETS
from arena.v1 import bot_pb2 as pb
from arena.wire import MAX_MESSAGE_BYTES, PROTOCOL_VERSION, SERVICE

# To us, a message that gRPC refuses looks like the bot's death. So it lets far more through than
# is allowed, on few streams, and we name the fault.
_MOST_BYTES_READ = 64 * MAX_MESSAGE_BYTES
_STREAMS = 2
_OPTIONS = [
    ("grpc.so_reuseport", 0),
    ("grpc.max_receive_message_length", _MOST_BYTES_READ),
    ("grpc.compression_enabled_algorithms_bitset", 1),  # none: it would hide a message's size
    ("grpc.max_concurrent_streams", _STREAMS),
    ("grpc.max_allowed_incoming_connections", 8),  # each takes one of the worker's open files
]

FIRST_STEP = "connect to ARENA_ADDRESS"

_Context = grpc.aio.ServicerContext[bytes, bytes]


class Request(NamedTuple):
    """A Request holds a serialized request, with what is needed to check its reply."""

    id: int
    turns: int
    data: bytes
    bank: float = 0.0
    """The seconds that the reply may take beyond the move limit."""
    stopwatch: FineStopwatch | None = None
    """With a time bank, this is to time the reply."""


class StreamEndedError(Exception):
    """StreamEndedError is raised when a bot has closed its stream, or died."""


class Connection:
    """A Connection serves one bot's stream. It parses the bytes itself, to name junk a fault."""

    ended_stream = "it ended its stream, or sent a message of over 1 MiB"

    def __init__(self) -> None:
        self.address = ""
        self.token = ""
        self.next_step = FIRST_STEP
        """What the bot has yet to do, until it has said hello."""
        self._greeted: asyncio.Future[tuple[_Context, bytes]] = asyncio.Future()
        self._closed = asyncio.Event()
        play: grpc.RpcMethodHandler[bytes, bytes]
        play = grpc.stream_stream_rpc_method_handler(self._hold_stream)
        service = grpc.method_handlers_generic_handler(SERVICE, {"Play": play})
        self._server = grpc.aio.server(
            handlers=[service], options=_OPTIONS, maximum_concurrent_rpcs=_STREAMS
        )

    async def listen(self, socket: Path, may_use_tcp: bool) -> None:
        """Listen on the Unix socket, which alone reaches into a sandbox, or else on TCP."""
        use_tcp = os.environ.get("ARENA_TRANSPORT") == "tcp" or not HAS_UNIX_SOCKETS
        try:
            if use_tcp and may_use_tcp:
                self.token = secrets.token_hex(16)
                self.address = f"127.0.0.1:{self._server.add_insecure_port('127.0.0.1:0')}"
            else:
                self.address = f"unix:{socket}"
                self._server.add_insecure_port(self.address)
        except RuntimeError as error:
            raise HostFaultError(f"cannot listen for a bot: {error}") from None
        await self._server.start()

    async def hello(self) -> pb.Hello:
        _, data = await asyncio.shield(self._greeted)
        message = _parse(data)
        if not message.HasField("hello"):
            raise BotFaultError(Reason.PROTOCOL, "its first message was not a hello")
        if message.hello.protocol_version != PROTOCOL_VERSION:
            raise BotFaultError(
                Reason.PROTOCOL,
                f"its hello has protocol_version {message.hello.protocol_version},"
                f" and this arena speaks {PROTOCOL_VERSION}",
            )
        return message.hello

    async def exchange(self, request: Request) -> pb.Reply:
        context, _ = self._greeted.result()
        try:
            await context.write(request.data)
            data = await context.read()
        except (grpc.aio.BaseError, asyncio.InvalidStateError):
            raise StreamEndedError from None
        if not isinstance(data, bytes):
            raise StreamEndedError
        return checked_reply(data, request)

    async def close(self) -> None:
        self._closed.set()
        await self._server.stop(None)

    async def _hold_stream(self, _: AsyncIterator[bytes], context: _Context) -> None:
        self.next_step = "send a hello with ARENA_TOKEN" if self.token else "send a hello"
        data = await context.read()
        if not isinstance(data, bytes):
            return
        if self.token and not secrets.compare_digest(_token_in(data), self.token.encode()):
            await context.abort(grpc.StatusCode.UNAUTHENTICATED, "the hello needs ARENA_TOKEN")
        if self._greeted.done():
            await context.abort(grpc.StatusCode.ALREADY_EXISTS, "a bot has one stream")
        self._greeted.set_result((context, data))
        await self._closed.wait()


def _token_in(data: bytes) -> bytes:
    try:
        return pb.BotMessage.FromString(data).hello.token.encode()
    except DecodeError:
        return b""


def _parse(data: bytes) -> pb.BotMessage:
    if len(data) > MAX_MESSAGE_BYTES:
        raise BotFaultError(Reason.PROTOCOL, "it sent a message of over 1 MiB")
    try:
        return pb.BotMessage.FromString(data)
    except DecodeError:
        raise BotFaultError(Reason.PROTOCOL, "it sent bytes that are not a BotMessage") from None


def checked_reply(data: bytes, request: Request) -> pb.Reply:
    message = _parse(data)
    reply, turns = message.reply, request.turns
    if not message.HasField("reply"):
        problem = f"its answer to request {request.id} was not a reply"
    elif reply.request_id != request.id:
        problem = f"its reply to request {request.id} has request_id {reply.request_id}"
    elif not min(turns, 1) <= len(reply.answers) <= turns:
        problem = f"its reply has {len(reply.answers)} answers for {turns} turns"
    else:
        return reply
    raise BotFaultError(Reason.PROTOCOL, problem)
