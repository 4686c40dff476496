"""Serves a knockout's projector page, and lets an organiser reveal the ties."""

from asyncio import wrap_future
from functools import partial

from fastapi import APIRouter
from fastapi.responses import JSONResponse, Response
from starlette.concurrency import run_in_threadpool

from arena.hosting.organiser import revealing
from arena.hosting.public import brackets
from arena.server.html import projector
from arena.server.html.links import SITE
from arena.server.web.visit import Visit

router = APIRouter(prefix="/tournaments/{name}/projector")


@router.get("")
def projector_page(visit: Visit, name: str) -> Response:
    bracket = brackets.bracket(visit.home, name, visit.person)
    address = SITE.projector(name)
    return visit.page(
        "public/projector.html",
        name=bracket.tournament.name,
        show=projector.show(bracket, lambda tie: f"{address}/{tie.number}"),
        reveal_at=address if visit.person and visit.person.is_organiser else None,
    )


@router.post("")
def reveal(visit: Visit, name: str) -> Response:
    revealing.reveal(visit.home, visit.person, name, visit.number("tie") or 0)
    return Response(status_code=204)


@router.get("/{tie}")
async def deciding_round(visit: Visit, name: str, tie: int) -> Response:
    """Give a tie's deciding round. Its chances are worked out once, however many people watch."""
    stored = await run_in_threadpool(brackets.deciding_round, visit.home, name, tie, visit.person)
    work = visit.site.deciding_rounds.get(stored.id)
    if work is None or (work.done() and (work.cancelled() or work.exception())):
        work = visit.site.side_process.submit(partial(projector.played_round, stored))
        visit.site.deciding_rounds[stored.id] = work
    return JSONResponse(await wrap_future(work), headers={"cache-control": "no-store"})
