"""Gives a handler that runs in a thread its gRPC call: who makes it, and its stream."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import cached_property
from time import monotonic
from typing import Any, TypeVar
from urllib.parse import unquote

import grpc
from google.protobuf.message import DecodeError, Message

from arena.contest import ArenaError
from arena.hosting.access import NotSignedInError, Person
from arena.hosting.identity import accounts
from arena.hosting.identity.tokens import Kind
from arena.server import limits
from arena.server.site import LOOPBACK, Serving, Site

M = TypeVar("M", bound=Message)
Context = grpc.aio.ServicerContext[bytes, bytes]


class TooSlowError(ArenaError):
    """A TooSlowError means that the client used up one of its call's timeouts."""


class ClientGoneError(Exception):
    """A ClientGoneError means that the client left, so nobody is there to answer."""


class Call:
    def __init__(self, site: Site, context: Context) -> None:
        self.site, self.home = site, site.home
        self.timeouts = limits.QUICK
        self._context = context
        self._metadata = [(key, str(value)) for key, value in context.invocation_metadata() or ()]
        self._loop = asyncio.get_running_loop()
        self._ended: asyncio.Future[None] = self._loop.create_future()
        self._begun = monotonic()
        self.address = address_of(context.peer(), self.header("x-forwarded-for"), site.serving)
        self.token = self.header("authorization").removeprefix("Bearer ")

    def header(self, name: str) -> str:
        return ",".join(value for key, value in self._metadata if key == name)

    def identify(self) -> Person | None:
        """Return the caller, or None for a visitor. Raise for a dead token, so its owner knows."""
        if not self.token:
            return None
        if person := accounts.person_with(self.home, self.token, Kind.COMMAND_LINE):
            return person
        raise NotSignedInError("Your login has ended. Sign in again with `arena login`.")

    @cached_property
    def person(self) -> Person | None:
        return self.identify()

    @property
    def who(self) -> str:
        """Return the person or address that limits are counted against, as on the pages."""
        return f"person {self.person.id}" if self.person else self.address

    def count_costly(self) -> None:
        self.site.rates.count(limits.COSTLY, self.who)

    def read(self, kind: type[M]) -> M | None:
        """Return the client's next message, or None if it sends no more."""
        return asyncio.run_coroutine_threadsafe(self.receive(kind), self._loop).result()

    def write(self, message: Message) -> None:
        asyncio.run_coroutine_threadsafe(self.send(message), self._loop).result()

    async def receive(self, kind: type[M]) -> M | None:
        data = await self._in_time(self._context.read)
        try:
            return kind.FromString(data) if isinstance(data, bytes) else None
        except DecodeError:
            raise ArenaError(f"That message is not a {kind.DESCRIPTOR.name}.") from None

    async def send(self, message: Message) -> None:
        await self._in_time(lambda: self._context.write(message.SerializeToString()))

    def end(self) -> None:
        """End the call, and wake a handler that is waiting for the client."""
        self._ended.set_result(None)

    async def _in_time(self, action: Callable[[], Awaitable[Any]]) -> Any:
        if self._ended.done():
            raise ClientGoneError
        left = self._begun + self.timeouts.whole - monotonic()
        if left <= 0:
            raise TooSlowError(f"This call may last {self.timeouts.whole / 60:g} minutes.")
        step = asyncio.ensure_future(action())
        await asyncio.wait(
            [step, self._ended], timeout=self.timeouts.step, return_when=asyncio.FIRST_COMPLETED
        )
        if step.cancel() and not self._ended.done():
            raise TooSlowError(f"The server waited {self.timeouts.step:g} s for you, and gave up.")
        if not step.done() or step.cancelled() or step.exception():
            raise ClientGoneError
        return step.result()


def address_of(peer: str, forwarded_for: str, serving: Serving) -> str:
    """Return the address in a peer like `ipv4:10.0.0.1:5000`, or the one a local proxy gives."""
    address = unquote(peer).partition(":")[2].rpartition(":")[0].strip("[]")
    if serving.public_url is not None and address in LOOPBACK:
        return forwarded_for.rpartition(",")[2].strip() or address
    return address
