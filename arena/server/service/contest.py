"""Answers each call of `ContestService` with the function of its name, as in `get_terms`.

The use cases decide who may do what.
"""

from collections.abc import Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from itertools import islice

from google.protobuf.message import Message

from arena.contest import ArenaError, StoredRound, bots
from arena.contest.roster.status import status_of
from arena.hosting.access import OverLimitError, require_signed_in
from arena.hosting.contestant import entries, uploads
from arena.hosting.identity import accounts
from arena.hosting.identity.tokens import Kind
from arena.hosting.public import viewing
from arena.hosting.terms import MAX_UPLOAD_BYTES, terms
from arena.server import limits
from arena.server.service.call import Call
from arena.text import compact_json
from arena.units import size_text
from arena.v1 import contest_pb2 as pb
from arena.wire import rules_message

_RECORDS_IN_A_MESSAGE = 200


def sign_in(call: Call, request: pb.SignInRequest) -> pb.SignInResponse:
    stamp = accounts.password_stamp(call.home, request.login)
    with call.site.rates.signing_in(call.address, request.login, stamp):
        call.token = accounts.sign_in(call.home, request.login, request.password, Kind.COMMAND_LINE)
    person = require_signed_in(call.identify())
    return pb.SignInResponse(token=call.token, is_organiser=person.is_organiser)


def sign_out(call: Call, _: pb.SignOutRequest) -> pb.SignOutResponse:
    require_signed_in(call.person)
    accounts.sign_out(call.home, call.token)
    return pb.SignOutResponse()


def get_terms(call: Call, _: pb.GetTermsRequest) -> pb.GetTermsResponse:
    now = terms(call.home)
    return pb.GetTermsResponse(
        title=now.title,
        rules=rules_message(now.settings.rules),
        limits=pb.Limits(**asdict(now.settings.limits)),
        deadline=_moment(call, now.deadline),
        quota=now.quota,
        max_upload_size=MAX_UPLOAD_BYTES,
    )


def send_upload(call: Call, first: pb.SendUploadRequest) -> pb.SendUploadResponse:
    require_signed_in(call.person)
    if not first.HasField("header"):
        raise ArenaError("An upload begins with its header.")
    if first.header.size > MAX_UPLOAD_BYTES:
        raise OverLimitError(f"An upload may be up to {size_text(MAX_UPLOAD_BYTES)}.")
    call.site.rates.count(limits.UPLOADS, call.who)
    call.timeouts = limits.TRANSFER
    with call.site.uploads.holding(call.who):
        received = uploads.receive(
            call.home,
            call.person,
            first.header.file_name,
            _chunks(call, first.header.size),
            only_check=first.header.only_check,
            staff_bot=_optional(first.header, "staff_bot"),
        )
    return pb.SendUploadResponse(upload=_upload(call, received))


def get_upload(call: Call, request: pb.GetUploadRequest) -> pb.GetUploadResponse:
    found = uploads.upload(call.home, call.person, request.id)
    return pb.GetUploadResponse(upload=_upload(call, found))


def get_entry(call: Call, _: pb.GetEntryRequest) -> pb.GetEntryResponse:
    return pb.GetEntryResponse(entry=_own_entry(call))


def choose_final(call: Call, request: pb.ChooseFinalRequest) -> pb.ChooseFinalResponse:
    call.site.rates.count(limits.WRITES, call.address)
    entries.choose_final(call.home, call.person, request.version or None)
    return pb.ChooseFinalResponse(entry=_own_entry(call))


def list_bots(call: Call, _: pb.ListBotsRequest) -> pb.ListBotsResponse:
    return pb.ListBotsResponse(bots=[pb.Bot(**asdict(bot)) for bot in bots(call.home)])


def get_rankings(call: Call, request: pb.GetRankingsRequest) -> pb.GetRankingsResponse:
    standings = call.site.leaderboard.wait_for(_optional(request, "tournament")).value.standings
    return pb.GetRankingsResponse(standings=[pb.Standing(**asdict(each)) for each in standings])


def get_logs(call: Call, request: pb.GetLogsRequest) -> pb.GetLogsResponse:
    tournament = _optional(request, "tournament")
    found = viewing.logs(call.home, call.person, request.bot, tournament, request.limit)
    return pb.GetLogsResponse(**asdict(found))


def export(call: Call, request: pb.ExportRequest) -> None:
    call.count_costly()
    call.timeouts = limits.TRANSFER
    with call.site.exports.holding(call.who):
        records = map(_record, viewing.export(call.home, request.tournament))
        try:
            while batch := list(islice(records, _RECORDS_IN_A_MESSAGE)):
                call.write(pb.ExportResponse(records=batch))
        finally:
            del records  # frees its connection now: a traceback would keep it


def get_round(call: Call, request: pb.GetRoundRequest) -> pb.GetRoundResponse:
    stored = viewing.visible_round(call.home, call.person, request.id)
    return pb.GetRoundResponse(
        record=_record(stored), score=stored.score, seat_seeds=stored.seat_seeds, notes=stored.notes
    )


def _chunks(call: Call, size: int) -> Iterator[bytes]:
    """Yield an upload's bytes, and raise unless they are `size`: only that shows a cut stream."""
    left = size
    while left >= 0 and (part := call.read(pb.SendUploadRequest)) is not None:
        left -= len(part.chunk)
        yield part.chunk
    if left:
        raise ArenaError(f"The upload is not the {size:,} bytes that it said. Send it again.")


def _optional(message: Message, field: str) -> str | None:
    return str(getattr(message, field)) if message.HasField(field) else None


def _moment(call: Call, seconds: float | None) -> pb.Moment | None:
    if seconds is None:
        return None
    moment = pb.Moment(text=terms(call.home).local(seconds))
    moment.time.FromDatetime(datetime.fromtimestamp(seconds, UTC))
    return moment


def _upload(call: Call, upload: uploads.QueuedUpload) -> pb.Upload:
    return pb.Upload(
        id=upload.id,
        bot=upload.bot,
        received=_moment(call, upload.received_at),
        sha256=upload.sha256,
        state=pb.UploadState.Value(f"UPLOAD_STATE_{upload.state.name}"),
        ahead=upload.ahead,
        log=upload.log,
        version=upload.version or 0,
    )


def _own_entry(call: Call) -> pb.Entry:
    entry = entries.own_entry(call.home, call.person)
    status = status_of(call.home, entry.alias)
    return pb.Entry(
        alias=entry.alias or "",
        versions=[version.number for version in entry.versions],
        final=status.final or 0,
        final_is_chosen=status.chosen is not None,
        deadline=_moment(call, entry.deadline),
        closed_because=entry.closed_because or "",
        status=status.state,
        status_reason=f"{status.reason} {status.cure}".strip(),
        about_final=status.about_final,
    )


def _record(stored: StoredRound) -> str:
    return compact_json(stored.to_json())
