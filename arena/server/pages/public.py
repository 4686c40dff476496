"""Serves the pages that anyone may read.

Most are coroutines that hand out a cached body: a thread for each would cost more than that.
"""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Query
from fastapi.responses import Response

from arena.contest import Report
from arena.contest.first_run.starters import starter_archive
from arena.contest.shipped import STARTERS
from arena.hosting import terms
from arena.hosting.access import NotFoundError
from arena.hosting.public import replays
from arena.hosting.public.board import Board
from arena.names import key_of
from arena.server.background.leaderboard_cache import Cached
from arena.server.html import bodies
from arena.server.html.links import SITE
from arena.server.web.visit import Visit

router = APIRouter()


@router.get("/")
async def ranking(visit: Visit) -> Response:
    board: Cached[Board] = await visit.site.leaderboard.latest(None)
    return _page(visit, "Ranking", "/", board, bodies.ranking)


@router.get("/tournaments")
async def tournaments(visit: Visit) -> Response:
    board: Cached[Board] = await visit.site.leaderboard.latest(None)
    return _page(visit, "Tournaments", "/tournaments", board, bodies.tournaments)


@router.get("/tournaments/{name}")
async def tournament(visit: Visit, name: str) -> Response:
    report: Cached[Report] = await visit.site.leaderboard.latest(name)
    return _page(visit, report.value.tournament.name, "/tournaments", report, bodies.tournament)


@router.get("/tournaments/{name}/series")
def series(
    visit: Visit,
    name: str,
    bot: str = "",
    against: str = "",
    first: Annotated[int, Query(ge=1, le=10**9)] = 1,
) -> Response:
    named = [each for each in (bot, against) if each]
    listed, later = replays.played_series(visit.home, name, named, first)
    return visit.page(
        "public/series.html",
        here="/tournaments",
        links=SITE,
        name=name,
        listed=listed,
        named=named,
        later=later and {"bot": bot, "against": against, "first": later},
    )


@router.get("/bots/{name}")
async def bot(visit: Visit, name: str) -> Response:
    board: Cached[Board] = await visit.site.leaderboard.latest(None)
    if (figures := board.value.bots.get(key_of(name))) is None:
        raise NotFoundError(f"There is no bot called {name:.80}. A new one takes a moment to show.")
    return _page(visit, figures.name, None, board, lambda value: bodies.bot(value, figures))


@router.get("/rules")
async def rules(visit: Visit) -> Response:
    return visit.page(
        "public/rules.html",
        here="/rules",
        terms=terms.terms(visit.home),
        upload_bytes=terms.MAX_UPLOAD_BYTES,
        starters=list(STARTERS),
    )


@router.get("/starters/{language}.zip")
def starter(language: str) -> Response:
    if language not in STARTERS:
        raise NotFoundError(f"There are starters for {', '.join(STARTERS)}.")
    return Response(starter_archive(language), media_type="application/zip")


def _page(
    visit: Visit, heading: str, tab: str | None, cached: Cached[Any], render: Callable[[Any], str]
) -> Response:
    """Show a page of figures, whose body is rendered once for each cached value."""
    if (body := cached.rendered.get(f"{tab} {heading}")) is None:
        body = cached.rendered[f"{tab} {heading}"] = render(cached.value)
    return visit.page("public/figures_page.html", heading=heading, here=tab, body=body)
