"""Speaks gRPC itself, and breaks the protocol in the way that the file `mistake` names."""

import contextlib
import os
from pathlib import Path
from queue import SimpleQueue

import grpc

from arena.v1 import bot_pb2 as pb

MISTAKE = Path("mistake").read_text()


def hello():
    if MISTAKE == "no hello":
        return pb.BotMessage(reply=pb.Reply()).SerializeToString()
    version = 99 if MISTAKE == "version" else 1
    token = "guess" if MISTAKE == "token" else os.environ["ARENA_TOKEN"]
    return pb.BotMessage(hello=pb.Hello(protocol_version=version, token=token)).SerializeToString()


def reply(request):
    answers = [pb.Answer(move=turn.legal_moves[0]) for turn in request.turns]
    if answers and MISTAKE == "junk":
        return b"\xff\xff\xff"
    if answers and MISTAKE == "hangs up":
        return None
    if answers and MISTAKE == "second hello":
        return hello()
    answers = {
        "no answers": [],
        "extra answers": answers * 2,
        "empty answer": [pb.Answer() for _ in answers],
        "unknown card": [pb.Answer(move=pb.Move(action=pb.ACTION_PLAY, card=7)) for _ in answers],
        "huge": [pb.Answer(error="x" * 2**21) for _ in answers],
    }.get(MISTAKE, answers)
    request_id = request.id + (MISTAKE == "wrong id")
    return pb.BotMessage(reply=pb.Reply(request_id=request_id, answers=answers)).SerializeToString()


def play(view):
    """Never called."""


outbox = SimpleQueue()
outbox.put(hello())
channel = grpc.insecure_channel(os.environ["ARENA_ADDRESS"], [("grpc.enable_http_proxy", 0)])
stream = channel.stream_stream("/arena.v1.BotService/Play", None, pb.Request.FromString)
with contextlib.suppress(grpc.RpcError):
    for request in stream(iter(outbox.get, None)):
        for _ in range(2 if MISTAKE == "twice" and request.turns else 1):
            outbox.put(reply(request))
os._exit(0)
