"""Runs the gRPC server, and turns refusals into status codes.

All waiting for clients is done on one event loop. A call gets a thread only once its first
message has come, and keeps it only under a cap, so idle clients cannot use the threads up.
"""

import asyncio
import base64
import logging
import re
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from typing import Any

import grpc
from anyio.from_thread import start_blocking_portal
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

_SERVICES = {
    contest_pb2.DESCRIPTOR.services_by_name["ContestService"]: contest,
    bot_pb2.DESCRIPTOR.services_by_name["BotService"]: sparring,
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
_KEY_KINDS = ("06092a864886f70d010101", "06082a8648ce3d030107", "06052b81040022")
"""A certificate names a key of RSA, P-256 or P-384 with these bytes. gRPC can use no other."""


def key_problem(serving: Serving) -> str | None:
    """Return why gRPC cannot use the server's certificate and the cure, or None if it can."""
    if serving.certificate is None:
        return None
    first = re.search(rb"CERTIFICATE-----([^-]*)", serving.certificate.read_bytes())
    if not first or any(bytes.fromhex(kind) in base64.b64decode(first[1]) for kind in _KEY_KINDS):
        return None
    return (
        "gRPC cannot use this certificate's kind of key, so `arena login` cannot connect."
        " Get a certificate for an RSA, P-256 or P-384 key."
    )


@contextmanager
def contest_service(site: Site) -> Iterator[int]:
    """Serve gRPC until the block ends, and yield the port. Raise `ArenaError` if it is taken."""
    with (
        start_blocking_portal(name="grpc") as event_loop,
        event_loop.wrap_async_context_manager(_listening(site)) as port,
    ):
        yield port


@asynccontextmanager
async def _listening(site: Site) -> AsyncIterator[int]:
    streams = site.uploads.in_all + site.exports.in_all + site.guest_tables.in_all
    threads = ThreadPoolExecutor(streams + _SPARE_THREADS, "call")
    server = grpc.aio.server(options=_OPTIONS)
    for service, module in _SERVICES.items():
        routes: dict[str, grpc.RpcMethodHandler[bytes, bytes]] = {}
        for method in service.methods:
            handler = getattr(module, re.sub(r"\B(?=[A-Z])", "_", method.name).lower())
            answer = partial(_answer, site, threads, handler, GetMessageClass(method.input_type))
            # On the wire every call is a stream. Taken as one, even its first message can be timed.
            routes[method.name] = grpc.stream_stream_rpc_method_handler(answer)
        server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(service.full_name, routes)]
        )
    port = _bind(server, site.serving)
    await server.start()
    try:
        yield port
    finally:
        await server.stop(None)
        await asyncio.to_thread(threads.shutdown)  # handlers need the loop in order to end


async def _answer(
    site: Site,
    threads: Executor,
    handler: Handler,
    kind: type[Message],
    _: AsyncIterator[bytes],
    context: Context,
) -> None:
    call = Call(site, context)
    try:
        site.rates.count(limits.REQUESTS, call.address)
        with site.calls.holding(call.address):
            if (first := await call.receive(kind)) is None:
                raise ArenaError(f"This call begins with a {kind.DESCRIPTOR.name}.")
            work = threads.submit(_handle, handler, call, first)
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
            key_problem(serving)
            or f"Cannot listen for gRPC on {address}: the port is in use, or not allowed."
            " Choose another --grpc-port."
        ) from None
