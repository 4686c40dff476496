"""Answers `BotService.Play`, by which a bot on its author's machine plays hosted ones."""

from contextlib import closing
from urllib.parse import unquote

from arena.contest import ArenaError
from arena.contest.play.guests import MAX_SERIES
from arena.hosting.access import require_signed_in
from arena.hosting.public import sparring
from arena.server import limits
from arena.server.service.call import Call
from arena.v1 import bot_pb2 as pb
from arena.wire import PROTOCOL_VERSION


def play(call: Call, first: pb.BotMessage) -> None:
    if first.hello.protocol_version != PROTOCOL_VERSION:
        raise ArenaError(f"Begin with a hello that has protocol_version {PROTOCOL_VERSION}.")
    call.token = first.hello.token
    call.person = require_signed_in(call.identify())
    opponents, series = _opponents(call), _series(call)
    call.count_costly()
    call.timeouts = limits.SPARRING
    call.site.games.make_room(call.who)
    with (
        call.site.guest_tables.holding(call.who),
        closing(sparring.spar(call.home, call.person, opponents, series)) as game,
    ):
        request = game.next_request()
        while request is not None:
            if request.results:
                call.identify()  # a game does not outlast its token by more than a round
            call.write(request)
            if (message := call.read(pb.BotMessage)) is None:
                return
            request = game.next_request(message)


def _opponents(call: Call) -> list[str]:
    if not (names := call.header("arena-opponent")):
        raise ArenaError("Name an opponent in the metadata arena-opponent.")
    return [unquote(name).strip() for name in names.split(",")]


def _series(call: Call) -> int:
    text = call.header("arena-series") or "1"
    if text not in map(str, range(1, MAX_SERIES + 1)):
        raise ArenaError(f"The number of series is from 1 to {MAX_SERIES}, not {text!r:.20}.")
    return int(text)
