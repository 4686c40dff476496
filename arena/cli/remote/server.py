"""Asks a contest's server, and gives its answers as the values that a home's use cases give."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC
from functools import partial
from itertools import chain
from typing import IO, Any

from google.protobuf.message import Message

from arena import contest
from arena.cli.remote.channel import CONTEST, Channel
from arena.cli.remote.login import Login
from arena.contest.rounds.record_files import stored_round_from
from arena.durak import Reason
from arena.durak.records.verify import verify
from arena.errors import ArenaError
from arena.text import printable
from arena.v1 import contest_pb2 as pb
from arena.wire import rules_from

_CHUNK_BYTES = 2**18


class Server:
    """A Server makes the calls of one login. Each raises ArenaError if it is refused or fails."""

    def __init__(self, login: Login) -> None:
        self.login = login
        self.channel = Channel(login)
        self._ask = self.channel.ask

    def sign_in(self, name: str, password: str) -> Login:
        """Return the login with the token that this name and password earn."""
        request = pb.SignInRequest(login=printable(name), password=password)
        answer = self._ask("SignIn", request, pb.SignInResponse)
        return replace(self.login, token=answer.token, is_organiser=answer.is_organiser)

    def sign_out(self) -> None:
        self._ask("SignOut", pb.SignOutRequest(), pb.SignOutResponse)

    def terms(self) -> pb.GetTermsResponse:
        return self._ask("GetTerms", pb.GetTermsRequest(), pb.GetTermsResponse)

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
        answers = self.channel.stream(f"{CONTEST}/SendUpload", parts, pb.SendUploadResponse)
        return self.channel.only(answers).upload

    def upload(self, upload_id: int) -> pb.Upload:
        request = pb.GetUploadRequest(id=upload_id)
        return self._ask("GetUpload", request, pb.GetUploadResponse).upload

    def entry(self) -> pb.Entry:
        return self._ask("GetEntry", pb.GetEntryRequest(), pb.GetEntryResponse).entry

    def choose_final(self, version: int | None) -> pb.Entry:
        """Choose the version that plays the final, or with None the current; return the entry."""
        request = pb.ChooseFinalRequest(version=version or 0)
        return self._ask("ChooseFinal", request, pb.ChooseFinalResponse).entry

    def bots(self) -> list[contest.Bot]:
        found = self._ask("ListBots", pb.ListBotsRequest(), pb.ListBotsResponse).bots
        with self._understanding():
            return [
                contest.Bot(**_values(bot, submitted_at=bot.submitted_at.ToDatetime(UTC)))
                for bot in found
            ]

    def rankings(self, tournament: str | None) -> list[contest.Standing]:
        request = pb.GetRankingsRequest(tournament=tournament and printable(tournament))
        return [
            contest.Standing(**_values(each, faults_by_reason=_by_reason(each)))
            for each in self._ask("GetRankings", request, pb.GetRankingsResponse).standings
        ]

    def logs(self, bot: str, tournament: str | None, *, limit: int) -> contest.Logs:
        request = pb.GetLogsRequest(
            bot=printable(bot), tournament=tournament and printable(tournament), limit=limit
        )
        found = self._ask("GetLogs", request, pb.GetLogsResponse)
        with self._understanding():
            faults = [
                contest.LoggedFault(**_values(fault, reason=Reason(fault.reason)))
                for fault in found.faults
            ]
        return contest.Logs(**_values(found, faults=faults))

    def export(self, tournament: str) -> Iterator[str]:
        """Yield a tournament's round records, each as a line of JSON."""
        request = iter([pb.ExportRequest(tournament=printable(tournament))])
        for batch in self.channel.stream(f"{CONTEST}/Export", request, pb.ExportResponse):
            yield from batch.records

    def find_round(self, round_id: str) -> contest.StoredRound:
        request = pb.GetRoundRequest(id=printable(round_id))
        found = self._ask("GetRound", request, pb.GetRoundResponse)
        with self._understanding():
            data = json.loads(found.record)
            stored = stored_round_from(data, verify(data))
        return replace(stored, score=tuple(found.score), seat_seeds=dict(found.seat_seeds))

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


def _by_reason(standing: pb.Standing) -> dict[str, int]:
    return {str(reason): standing.faults_by_reason.get(reason, 0) for reason in Reason}
