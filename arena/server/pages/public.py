"""Serves the pages that anyone may read.

Most are coroutines that hand out a cached body: a thread for each would cost more than that.
"""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Query
from fastapi.responses import Response
from starlette.concurrency import run_in_threadpool

from arena.contest import Report, Tournament
from arena.contest.first_run.starters import starter_archive
from arena.contest.shipped import STARTER_TITLES, STARTERS
from arena.hosting import terms
from arena.hosting.access import NotFoundError
from arena.hosting.public import brackets, replays
from arena.hosting.public.board import Board
from arena.hosting.public.tournaments import Listing
from arena.names import key_of
from arena.server.background.leaderboard_cache import Cached
from arena.server.html import bodies
from arena.server.html.links import SITE
from arena.server.web.visit import Visit

router = APIRouter()


@router.get("/")
async def ranking(visit: Visit) -> Response:
    board: Cached[Board] = await visit.site.leaderboard.latest(None)
    listing = await visit.site.leaderboard.listing()
    progress = _rendered(listing, "progress", _progress_of_all)
    return _page(visit, "Ranking", "/", board, bodies.ranking, progress)


@router.get("/tournaments")
async def tournaments(visit: Visit) -> Response:
    listing = await visit.site.leaderboard.listing()
    return _page(visit, "Tournaments", "/tournaments", listing, bodies.tournaments)


@router.get("/tournaments/{name}")
async def tournament(visit: Visit, name: str) -> Response:
    listing = await visit.site.leaderboard.listing()
    is_rated = any(it.name == name and it.is_rated for it in listing.value.tournaments)
    if not is_rated and await run_in_threadpool(brackets.is_show, visit.home, name):
        bracket = Cached(await run_in_threadpool(brackets.bracket, visit.home, name))
        return _page(visit, bracket.value.tournament.name, "/tournaments", bracket, bodies.knockout)
    report: Cached[Report] = await visit.site.leaderboard.latest(name)
    it = report.value.tournament
    progress = _rendered(listing, f"progress {it.name}", partial(_progress_of_one, it))
    return _page(visit, it.name, "/tournaments", report, bodies.tournament, progress)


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
        starters=STARTER_TITLES,
    )


@router.get("/starters/{language}.zip")
def starter(language: str) -> Response:
    if language not in STARTERS:
        raise NotFoundError(f"There are starters for {', '.join(STARTERS)}.")
    return Response(starter_archive(language), media_type="application/zip")


def _progress_of_all(listing: Listing) -> str:
    """Return a line for each tournament that is playing or queued, apart from the ladder's."""
    rungs = listing.rungs
    unfinished = [it for it in listing.tournaments if not (it.is_finished or it in rungs)]
    return bodies.progress([it for it in unfinished if it.is_playing or it.queued], named=True)


def _progress_of_one(reported: Tournament, listing: Listing) -> str:
    """Return its line as it is listed now, or for an old rung as it was reported."""
    now = next((it for it in listing.tournaments if it.name == reported.name), reported)
    return bodies.progress([now], named=False)


def _rendered(cached: Cached[Any], key: str, render: Callable[[Any], str]) -> str:
    if (html := cached.rendered.get(key)) is None:
        html = cached.rendered[key] = render(cached.value)
    return html


def _page(
    visit: Visit,
    heading: str,
    tab: str | None,
    cached: Cached[Any],
    render: Callable[[Any], str],
    progress: str = "",
) -> Response:
    """Show a page of figures, whose body is rendered once for each cached value."""
    body = _rendered(cached, f"{tab} {heading}", render).replace(bodies.PROGRESS, progress, 1)
    return visit.page("public/figures_page.html", heading=heading, here=tab, body=body)
