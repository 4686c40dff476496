"""Runs the gRPC server, and turns refusals into status codes.

All waiting for clients is done on one event loop. A call gets a thread only once its first
message has come, and keeps it only under a cap, so idle clients cannot use the threads up.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

import grpc
from anyio.from_thread import start_blocking_portal
from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from arena.errors import ArenaError, DatabaseError
from arena.hosting import access
from arena.hosts import bracketed
from arena.server import limits
from arena.server.service import contest, sparring
from arena.server.service.call import Call, ClientGoneError, Context, TooSlowError
from arena.server.site import Serving, Site, report_outage
from arena.v1 import bot_pb2, contest_pb2
from arena.wire import MAX_MESSAGE_BYTES

Handler = Callable[[Call, Any], Message | None]
"""A handler is given the client's first message, and returns the last of its own, if any."""

_SERVICES: dict[ServiceDescriptor, Mapping[str, Handler]] = {
    contest_pb2.DESCRIPTOR.services_by_name["ContestService"]: contest.HANDLERS,
    bot_pb2.DESCRIPTOR.services_by_name["BotService"]: {"Play": sparring.play},
}
_CODES = {
    access.NotSignedInError: grpc.StatusCode.UNAUTHENTICATED,
    access.ForbiddenError: grpc.StatusCode.PERMISSION_DENIED,
    access.NotFoundError: grpc.StatusCode.NOT_FOUND,
    access.OverLimitError: grpc.StatusCode.RESOURCE_EXHAUSTED,
    TooSlowError: grpc.StatusCode.DEADLINE_EXCEEDED,
}
_OPTIONS = [
    ("grpc.so_reuseport", 0),
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    ("grpc.compression_enabled_algorithms_bitset", 1),  # none: it would hide a message's size
    ("grpc.max_concurrent_streams", 32),
    ("grpc.max_connection_idle_ms", 60_000),
    ("grpc.keepalive_time_ms", 120_000),  # finds the laptop that was shut in mid-game
]
_SPARE_THREADS = 8
"""These are left for quick calls when every upload, export and game has its own."""
_MAX_DETAIL_BYTES = 1000
"""A refusal travels as a header, which a proxy drops if it is long."""


@contextmanager
def contest_service(site: Site) -> Iterator[int]:
    """Serve gRPC until the block ends, and yield the port. Raise `ArenaError` if it is taken."""
    with start_blocking_portal(name="grpc") as event_loop:
        listener = _Listener(site)
        port = event_loop.call(listener.start)
        try:
            yield port
        finally:
            event_loop.call(listener.stop)


class _Listener:
    def __init__(self, site: Site) -> None:
        self._site = site
        streams = site.uploads.in_all + site.exports.in_all + site.guest_tables.in_all
        self._threads = ThreadPoolExecutor(streams + _SPARE_THREADS, "call")

    async def start(self) -> int:
        handlers = [self._routes(*service) for service in _SERVICES.items()]
        self._server = grpc.aio.server(handlers=handlers, options=_OPTIONS)
        port = _bind(self._server, self._site.serving)
        await self._server.start()
        return port

    async def stop(self) -> None:
        await self._server.stop(None)
        await asyncio.to_thread(self._threads.shutdown)  # handlers need the loop in order to end

    def _routes(
        self, service: ServiceDescriptor, handlers: Mapping[str, Handler]
    ) -> grpc.GenericRpcHandler:
        # On the wire every call is a stream. Taken as one, even its first message can be timed.
        routes: dict[str, grpc.RpcMethodHandler[bytes, bytes]] = {
            method.name: grpc.stream_stream_rpc_method_handler(
                partial(self._answer, handlers[method.name], GetMessageClass(method.input_type))
            )
            for method in service.methods
        }
        return grpc.method_handlers_generic_handler(service.full_name, routes)

    async def _answer(
        self, handler: Handler, kind: type[Message], _: AsyncIterator[bytes], context: Context
    ) -> None:
        call = Call(self._site, context)
        try:
            self._site.rates.count(limits.REQUESTS, call.address)
            with self._site.calls.holding(call.address):
                if (first := await call.receive(kind)) is None:
                    raise ArenaError(f"This call begins with a {kind.DESCRIPTOR.name}.")
                work = self._threads.submit(_handle, handler, call, first)
                if (last := await asyncio.wrap_future(work)) is not None:
                    await call.send(last)
        except ClientGoneError:
            context.set_code(grpc.StatusCode.CANCELLED)
        except DatabaseError as error:
            context.set_code(grpc.StatusCode.UNAVAILABLE)
            context.set_details(report_outage(error))
        except ArenaError as error:
            context.set_code(_CODES.get(type(error), grpc.StatusCode.INVALID_ARGUMENT))
            said = str(error).encode(errors="replace")[:_MAX_DETAIL_BYTES]
            context.set_details(said.decode(errors="ignore"))
        except Exception:
            logging.getLogger(__name__).exception("A call of the contest service failed.")
            context.set_code(grpc.StatusCode.INTERNAL)
            context.set_details("The server failed on this call. Tell an organiser.")
        finally:
            call.end()


def _handle(handler: Handler, call: Call, first: Message) -> Message | None:
    call.person  # noqa: B018 - a dead token is refused even where a visitor would be served
    return handler(call, first)


def _bind(server: grpc.aio.Server, serving: Serving) -> int:
    address = f"{bracketed(serving.host)}:{serving.grpc_port}"
    try:
        if serving.certificate is None or serving.key is None:
            return server.add_insecure_port(address)
        pair = serving.key.read_bytes(), serving.certificate.read_bytes()
        return server.add_secure_port(address, grpc.ssl_server_credentials([pair]))
    except RuntimeError:
        raise ArenaError(
            f"Cannot listen for gRPC on {address}: the port is in use, or not allowed."
            " Choose another --grpc-port."
        ) from None
