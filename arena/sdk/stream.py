"""Holds a bot's one gRPC stream to the arena."""

from collections.abc import Callable
from queue import SimpleQueue

import grpc

from arena.sdk.answering import Answerer
from arena.sdk.loading import LoadedBot
from arena.v1 import bot_pb2 as pb
from arena.wire import PROTOCOL_VERSION, SERVICE

CHANNEL_OPTIONS = [("grpc.enable_http_proxy", 0), ("grpc.enable_retries", 0)]


def play(bot: LoadedBot, channel: grpc.Channel, token: str, on_end: Callable[[], None]) -> None:
    """Answer until the stream ends. `on_end` is then called even if the bot is stuck in a move."""
    outbox: SimpleQueue[pb.BotMessage | None] = SimpleQueue()
    hello = pb.Hello(protocol_version=PROTOCOL_VERSION, max_tables=bot.max_tables, token=token)
    outbox.put(pb.BotMessage(hello=hello))
    open_stream: grpc.StreamStreamMultiCallable[pb.BotMessage, bytes] = channel.stream_stream(
        f"/{SERVICE}/Play", pb.BotMessage.SerializeToString
    )
    requests = open_stream(iter(outbox.get, None))
    requests.add_callback(on_end)
    answerer = Answerer(bot)
    try:
        for request in requests:
            outbox.put(answerer.reply(request))
    finally:
        outbox.put(None)
