"""Serves the pages on which a person plays a bot in the browser."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from time import monotonic

from fastapi import APIRouter, FastAPI
from fastapi.responses import JSONResponse, Response

from arena.server.html.bodies import as_attribute
from arena.server.web.open_games import IDLE_SECONDS, OpenGames
from arena.server.web.visit import Visit

_SWEEP_SECONDS = 10


@asynccontextmanager
async def _with_games(app: FastAPI) -> AsyncIterator[None]:
    async def sweep() -> None:
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            await asyncio.to_thread(games.end_stale, monotonic())

    with closing(OpenGames(app.state.site.home, app.state.site.guest_tables)) as games:
        app.state.games = games
        sweeper = asyncio.create_task(sweep())
        yield
        sweeper.cancel()


router = APIRouter(lifespan=_with_games)


@router.get("/play")
async def lobby(visit: Visit, bot: str = "") -> Response:
    board = await visit.site.leaderboard.latest(None)
    return visit.page(
        "game/lobby.html",
        here="/play",
        opponents=board.value.playable,
        chosen=bot,
        games=[game for game in _games(visit).of(visit.csrf) if not game.is_over],
        tables=visit.site.serving.games,
        idle_minutes=IDLE_SECONDS // 60,
    )


@router.post("/play")
def begin(visit: Visit) -> Response:
    visit.count_costly()
    game = _games(visit).begin(visit.field("bot"), owner=visit.csrf, who=visit.who)
    return visit.go_to(f"/play/{game.id}")


@router.get("/play/{game_id}")
def table(visit: Visit, game_id: str) -> Response:
    game = _games(visit).find(game_id, visit.csrf)
    return visit.page("game/game.html", here="/play", game=game, state=as_attribute(game.state))


@router.post("/play/{game_id}/moves")
def move(visit: Visit, game_id: str) -> Response:
    game = _games(visit).find(game_id, visit.csrf)
    return JSONResponse(_games(visit).play(game, visit.field("move"), visit.field("turn")))


@router.post("/play/{game_id}/end")
def end(visit: Visit, game_id: str) -> Response:
    """End the visitor's game, unless it has ended already."""
    for game in _games(visit).of(visit.csrf):
        if game.id == game_id:
            _games(visit).end(game)
    return visit.go_to("/play")


def _games(visit: Visit) -> OpenGames:
    games: OpenGames = visit.request.app.state.games
    return games
