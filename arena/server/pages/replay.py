"""Serves the replay viewer, and rounds to download."""

from collections.abc import AsyncIterator
from functools import lru_cache, partial
from time import monotonic

from fastapi import APIRouter
from fastapi.responses import JSONResponse, Response, StreamingResponse
from starlette.concurrency import run_in_threadpool

from arena.contest import Home, review_endgame
from arena.hosting.public import replays, viewing
from arena.server.html import bodies
from arena.server.html.links import SITE
from arena.server.web.downloads import attachment_headers
from arena.server.web.visit import Visit
from arena.text import compact_json

CACHED_REPLAYS = 128
CACHED_SECONDS = 60
"""A stored round does not change, but who may see it can."""
_SERIES_AT_ONCE = 200

router = APIRouter()


@router.get("/rounds/{round_id}")
async def replay(visit: Visit, round_id: str) -> Response:
    """Show a round. In a thread, each of its short queries would queue for the interpreter."""
    body = _replay_body(visit.home, round_id, monotonic() // CACHED_SECONDS)
    notes = viewing.own_notes(visit.home, visit.person, round_id)  # never in the shared body
    may_analyse = viewing.seats_to_analyse(visit.home, visit.person, round_id)
    return visit.page(
        "public/replay_page.html",
        heading=f"Round {round_id}",
        body=body,
        notes=notes,
        chances=f"{SITE.round(round_id)}/chances" if may_analyse else None,
    )


@router.get("/rounds/{round_id}/record")
def record(visit: Visit, round_id: str) -> Response:
    stored = viewing.visible_round(visit.home, visit.person, round_id)
    headers = attachment_headers(f"{stored.id.replace(':', '-')}.json")
    return Response(bodies.record_file(stored), headers=headers, media_type="application/json")


@router.get("/rounds/{round_id}/review")
async def review(visit: Visit, round_id: str) -> Response:
    stored = await run_in_threadpool(viewing.visible_round, visit.home, None, round_id)
    visit.count_costly()
    found = await visit.site.side_process.run(partial(review_endgame, stored.record))
    return JSONResponse(vars(found), headers={"cache-control": "max-age=3600"})


@router.get("/rounds/{round_id}/chances")
async def chances(visit: Visit, round_id: str) -> Response:
    stored, seats, share = await run_in_threadpool(
        viewing.round_to_analyse, visit.home, visit.person, round_id
    )
    visit.count_costly()
    who = f"entry {visit.person and visit.person.entry_id}"
    found = await visit.site.analyst.run(partial(bodies.chances, stored, seats), who, share)
    return JSONResponse(found, headers={"cache-control": "no-store"})


@router.get("/tournaments/{name}/export")
async def export(visit: Visit, name: str) -> Response:
    """Stream the rounds in pieces, so a slow reader holds no connection or side process."""
    last = await run_in_threadpool(replays.last_series, visit.home, name)
    visit.count_costly()

    async def pieces() -> AsyncIterator[bytes]:
        for first in range(1, last + 1, _SERIES_AT_ONCE):
            series = range(first, first + _SERIES_AT_ONCE)
            yield await visit.site.side_process.run(partial(_lines, visit.home, name, series))

    headers = attachment_headers(f"{name}.jsonl")
    return StreamingResponse(pieces(), headers=headers, media_type="application/jsonl")


@lru_cache(CACHED_REPLAYS)
def _replay_body(home: Home, round_id: str, _period: float) -> str:
    return bodies.replay(replays.replay(home, round_id))


def _lines(home: Home, name: str, series: range) -> bytes:
    rounds = viewing.export(home, name, series)
    return "".join(f"{compact_json(stored.to_json())}\n" for stored in rounds).encode()
