"""A served contest that has been played a little, and a plain gRPC client for it."""

from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from queue import SimpleQueue

import grpc
import pytest
from google.protobuf.message_factory import GetMessageClass

from arena import contest
from arena.hosting.contestant import uploads
from arena.hosting.identity import people, tokens
from arena.hosting.identity.tokens import Kind
from arena.hosting.queues import upload_queue
from arena.referee.confine import sandbox
from arena.server.service.grpc_server import contest_service
from arena.server.site import Serving, Site
from arena.store.home import database_of
from arena.v1 import bot_pb2, contest_pb2
from arena.wire import CHANNEL_OPTIONS
from tests.in_process import playing_in_process
from tests.server.serving import GOOD_BOT, joined

METHODS = {
    method.name: method
    for file in (contest_pb2.DESCRIPTOR, bot_pb2.DESCRIPTOR)
    for service in file.services_by_name.values()
    for method in service.methods
}


@dataclass
class Client:
    channel: grpc.Channel
    token: str = ""

    def open(self, name, requests, metadata=()):
        method = METHODS[name]
        stream = self.channel.stream_stream(
            f"/{method.containing_service.full_name}/{name}",
            lambda request: request if isinstance(request, bytes) else request.SerializeToString(),
            GetMessageClass(method.output_type).FromString,
        )
        token = [("authorization", f"Bearer {self.token}")] if self.token else []
        return stream(iter(requests), timeout=120, metadata=(*token, *metadata))

    def status(self, name, *requests, metadata=()):
        """The name of the call's code, and its details."""
        call = self.open(name, requests, metadata)
        try:
            list(call)
        except grpc.RpcError as error:
            return error.code().name, error.details()
        return "OK", ""

    @contextmanager
    def held(self, name, *first, metadata=()):
        """A call that stays open, and the function that sends it more."""
        outbox = SimpleQueue()
        for request in first:
            outbox.put(request)
        call = self.open(name, iter(outbox.get, None), metadata)
        try:
            yield call, outbox.put
        finally:
            call.cancel()
            outbox.put(None)


@contextmanager
def service_alone(home, **serving):
    """The gRPC port in this process, with no pages and nothing that works through the queue."""
    with (
        closing(Site(home, Serving(grpc_port=0, **serving))) as site,
        contest_service(site) as port,
        grpc.insecure_channel(f"127.0.0.1:{port}", CHANNEL_OPTIONS) as channel,
    ):
        site.serving = replace(site.serving, grpc_port=port)
        yield site, channel


def token_of(home, login):
    """Without the work of checking a password."""
    with database_of(home).writing() as session:
        return tokens.issue(session, Kind.COMMAND_LINE, people.person_called(session, login).id)


def hello(token):
    return bot_pb2.BotMessage(hello=bot_pb2.Hello(protocol_version=1, token=token))


def hand_in(home, member, source=GOOD_BOT):
    uploads.receive(home, member.person, "bot.py", [source.encode()])
    upload_queue.judge_next(home)


def play_cup(home, source=GOOD_BOT):
    """ada hands in a bot called ace, which plays `cup` against lowest."""
    if sandbox.problem():
        pytest.skip("bubblewrap (bwrap) is missing, or does not work here")
    settings = contest.Settings(series=2, limits=contest.Limits(move_time=30))
    with playing_in_process():
        hand_in(home, joined(home, "ada", "ace"), source)
        contest.run_tournament(
            home, ["ace", "lowest"], name="cup", settings=settings, run=contest.Run(workers=1)
        )
