"""Asks a contest's server, and gives its answers as a home's use cases do, safe to show."""

import json
import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC
from functools import partial
from itertools import chain
from typing import IO, Any, TypeVar

import grpc
from google.protobuf.message import Message

from arena import contest
from arena.cli.remote.discovery import system_authorities
from arena.cli.remote.login import Login
from arena.contest.rounds.record_files import stored_round_from
from arena.durak import Reason
from arena.durak.records.verify import verify
from arena.errors import ArenaError
from arena.text import printable
from arena.v1 import contest_pb2 as pb
from arena.wire import CHANNEL_OPTIONS, rules_from

M = TypeVar("M", bound=Message)

_CHUNK_BYTES = 2**18
_CONTEST = "/arena.v1.ContestService"
_QUICK_SECONDS = 120
_OPTIONS = [*CHANNEL_OPTIONS, ("grpc.max_receive_message_length", 64 * 2**20)]


class Server:
    """A Server makes the calls of one login. Each raises ArenaError if it is refused or fails."""

    def __init__(self, login: Login) -> None:
        self.login = login
        if login.url.startswith("https:"):
            trusted = login.authorities.encode() if login.authorities else system_authorities()
            credentials = grpc.ssl_channel_credentials(trusted or None)
            self._channel = grpc.secure_channel(f"dns:///{login.address}", credentials, _OPTIONS)
        else:
            self._channel = grpc.insecure_channel(f"dns:///{login.address}", _OPTIONS)

    def sign_in(self, name: str, password: str) -> Login:
        """Return the login with the token that this name and password earn."""
        request = pb.SignInRequest(login=printable(name), password=password)
        answer = self._ask(request, pb.SignInResponse)
        return replace(self.login, token=answer.token, is_organiser=answer.is_organiser)

    def sign_out(self) -> None:
        self._ask(pb.SignOutRequest(), pb.SignOutResponse)

    def terms(self) -> pb.GetTermsResponse:
        return self._ask(pb.GetTermsRequest(), pb.GetTermsResponse)

    def settings(self) -> contest.Settings:
        """Return the contest's rules and limits."""
        terms = self.terms()
        with self._understanding():
            limits = contest.Limits(**_values(terms.limits))
            return contest.Settings(rules=rules_from(terms.rules), limits=limits)

    def send(self, header: pb.UploadHeader, file: IO[bytes]) -> pb.Upload:
        """Send a packed bot, and return the upload as the server received it."""
        chunks = iter(partial(file.read, _CHUNK_BYTES), b"")
        parts = chain(
            [pb.SendUploadRequest(header=header)],
            (pb.SendUploadRequest(chunk=chunk) for chunk in chunks),
        )
        answers = self.stream(f"{_CONTEST}/SendUpload", parts, pb.SendUploadResponse)
        return self._only(answers).upload

    def upload(self, upload_id: int) -> pb.Upload:
        return self._ask(pb.GetUploadRequest(id=upload_id), pb.GetUploadResponse).upload

    def entry(self) -> pb.Entry:
        return self._ask(pb.GetEntryRequest(), pb.GetEntryResponse).entry

    def choose_final(self, version: int | None) -> pb.Entry:
        """Choose the version that plays the final, or with None the current; return the entry."""
        return self._ask(pb.ChooseFinalRequest(version=version or 0), pb.ChooseFinalResponse).entry

    def bots(self) -> list[contest.Bot]:
        found = self._ask(pb.ListBotsRequest(), pb.ListBotsResponse).bots
        with self._understanding():
            return [
                contest.Bot(**_values(bot, submitted_at=bot.submitted_at.ToDatetime(UTC)))
                for bot in found
            ]

    def rankings(self, tournament: str | None) -> list[contest.Standing]:
        request = pb.GetRankingsRequest(tournament=tournament and printable(tournament))
        return [
            contest.Standing(**_values(each, faults_by_reason=_by_reason(each)))
            for each in self._ask(request, pb.GetRankingsResponse).standings
        ]

    def logs(self, bot: str, tournament: str | None, *, limit: int) -> contest.Logs:
        request = pb.GetLogsRequest(
            bot=printable(bot), tournament=tournament and printable(tournament), limit=limit
        )
        found = self._ask(request, pb.GetLogsResponse)
        with self._understanding():
            faults = [_fault(each) for each in found.faults]
        return contest.Logs(**_values(found, faults=faults, forfeits=dict(found.forfeits)))

    def export(self, tournament: str) -> Iterator[str]:
        """Yield a tournament's round records, each as a line of JSON."""
        request = iter([pb.ExportRequest(tournament=printable(tournament))])
        for batch in self.stream(f"{_CONTEST}/Export", request, pb.ExportResponse):
            yield from batch.records

    def rounds(self, tournament: str) -> Iterator[contest.StoredRound]:
        return map(self._round, self.export(tournament))

    def find_round(self, round_id: str) -> contest.StoredRound:
        found = self._ask(pb.GetRoundRequest(id=printable(round_id)), pb.GetRoundResponse)
        return replace(
            self._round(found.record),
            score=tuple(found.score),
            seat_seeds=dict(found.seat_seeds),
            notes=dict(found.notes),
        )

    def stream(
        self,
        path: str,
        requests: Iterator[Message],
        kind: type[M],
        seconds: float | None = None,
        metadata: Sequence[tuple[str, str]] = (),
    ) -> Generator[M, None, None]:
        """Yield a call's responses. Every call streams both ways on the wire, so one form does."""
        token = [("authorization", f"Bearer {self.login.token}")] if self.login.token else []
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
                if re.search("Handshake read failed|HANDSHAKE_FAILURE", cause):
                    cause += ". TLS fails so if the server's key is not RSA, P-256 or P-384"
                said = (
                    f"Cannot reach {self.login.url} at {self.login.address}: {cause}."
                    " If it stays so, tell an organiser."
                )
            raise ArenaError(said) from None
        finally:
            call.cancel()

    def _round(self, record: str) -> contest.StoredRound:
        with self._understanding():
            data = json.loads(record)
            return stored_round_from(data, verify(data))

    def _ask(self, request: Message, kind: type[M]) -> M:
        """Call the method that the request is named after, and return its one response."""
        path = f"{_CONTEST}/{request.DESCRIPTOR.name.removesuffix('Request')}"
        return self._only(self.stream(path, iter([request]), kind, _QUICK_SECONDS))

    def _only(self, responses: Iterator[M]) -> M:
        match list(responses):
            case [response]:
                return response
        raise ArenaError(f"{self.login.url} does not answer as a contest's server does.")

    @contextmanager
    def _understanding(self) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise ArenaError(
                f"{self.login.url} sent what this release does not understand: {error}."
                " Upgrade durak-arena."
            ) from None


def _values(message: Message, **instead: Any) -> dict[str, Any]:
    """Return the fields of a message, which are named as those of its dataclass."""
    return {
        field.name: (
            None
            if field.has_presence and not message.HasField(field.name)
            else getattr(message, field.name)
        )
        for field in message.DESCRIPTOR.fields
    } | instead


def _fault(fault: pb.LoggedFault) -> contest.LoggedFault:
    began = fault.play_began_at.ToDatetime(UTC) if fault.HasField("play_began_at") else None
    return contest.LoggedFault(**_values(fault, reason=Reason(fault.reason), play_began_at=began))


def _by_reason(standing: pb.Standing) -> dict[str, int]:
    return {str(reason): standing.faults_by_reason.get(reason, 0) for reason in Reason}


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
