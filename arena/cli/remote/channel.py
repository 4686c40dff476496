"""Calls a contest's server. Its refusals become errors, and its words are made safe to show."""

from collections.abc import Generator, Iterator, Sequence
from typing import TypeVar

import grpc
from google.protobuf.message import Message

from arena.cli.remote.discovery import system_authorities
from arena.cli.remote.login import Login
from arena.errors import ArenaError
from arena.text import printable
from arena.wire import CHANNEL_OPTIONS

M = TypeVar("M", bound=Message)

CONTEST = "/arena.v1.ContestService"
_QUICK_SECONDS = 120
_OPTIONS = [*CHANNEL_OPTIONS, ("grpc.max_receive_message_length", 64 * 2**20)]


class Channel:
    """A Channel calls the server of one login, and raises ArenaError if a call fails."""

    def __init__(self, login: Login) -> None:
        self._login = login
        if login.url.startswith("https:"):
            trusted = login.authorities.encode() if login.authorities else system_authorities()
            credentials = grpc.ssl_channel_credentials(trusted or None)
            self._channel = grpc.secure_channel(f"dns:///{login.address}", credentials, _OPTIONS)
        else:
            self._channel = grpc.insecure_channel(f"dns:///{login.address}", _OPTIONS)

    def ask(self, method: str, request: Message, kind: type[M]) -> M:
        """Call a method of the contest's service, and return its one response."""
        return self.only(self.stream(f"{CONTEST}/{method}", iter([request]), kind, _QUICK_SECONDS))

    def only(self, responses: Iterator[M]) -> M:
        """Return the one response. Raise ArenaError if there are more, or none."""
        match list(responses):
            case [response]:
                return response
        raise ArenaError(f"{self._login.url} does not answer as a contest's server does.")

    def stream(
        self,
        path: str,
        requests: Iterator[Message],
        kind: type[M],
        seconds: float | None = None,
        metadata: Sequence[tuple[str, str]] = (),
    ) -> Generator[M, None, None]:
        """Yield a call's responses. Every call streams both ways on the wire, so one form does."""
        token = [("authorization", f"Bearer {self._login.token}")] if self._login.token else []
        method: grpc.StreamStreamMultiCallable[Message, M] = self._channel.stream_stream(
            path, lambda request: request.SerializeToString(), kind.FromString
        )
        call = method(requests, timeout=seconds, metadata=(*token, *metadata))
        try:
            for response in call:
                _make_printable(response)
                yield response
        except grpc.RpcError as error:
            said = printable(error.details() or error.code().name)
            if error.code() is grpc.StatusCode.UNAVAILABLE:
                cause = said.rpartition("Failed to connect to remote host: ")[2].rstrip(".")
                said = (
                    f"Cannot reach {self._login.url} at {self._login.address}: {cause}."
                    " If it stays so, tell an organiser."
                )
            raise ArenaError(said) from None
        finally:
            call.cancel()


def _make_printable(message: Message) -> None:
    """Spell out control characters once, here, so that no table or log can forget to."""
    for field, value in message.ListFields():
        if isinstance(value, str):
            setattr(message, field.name, printable(value))
        elif isinstance(value, Message):
            _make_printable(value)
        elif isinstance(value, Sequence):
            for at, item in enumerate(value):
                if isinstance(item, str):
                    getattr(message, field.name)[at] = printable(item)
                elif isinstance(item, Message):
                    _make_printable(item)
