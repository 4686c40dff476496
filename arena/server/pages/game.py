"""Serves the pages on which a person plays a bot in the browser."""

from fastapi import APIRouter
from fastapi.responses import JSONResponse, Response

from arena.server.html.bodies import as_attribute
from arena.server.open_games import IDLE_SECONDS
from arena.server.web.visit import Visit

router = APIRouter()


@router.get("/play")
async def lobby(visit: Visit, bot: str = "") -> Response:
    board = await visit.site.leaderboard.latest(None)
    return visit.page(
        "game/lobby.html",
        here="/play",
        opponents=board.value.playable,
        chosen=bot,
        games=[game for game in visit.site.games.of(visit.csrf) if not game.is_over],
        tables=visit.site.serving.games,
        idle_minutes=IDLE_SECONDS // 60,
    )


@router.post("/play")
def begin(visit: Visit) -> Response:
    visit.count_costly()
    game = visit.site.games.begin(visit.field("bot"), owner=visit.csrf, who=visit.who)
    return visit.go_to(f"/play/{game.id}")


@router.get("/play/{game_id}")
def table(visit: Visit, game_id: str) -> Response:
    game = visit.site.games.find(game_id, visit.csrf)
    return visit.page("game/game.html", here="/play", game=game, state=as_attribute(game.state))


@router.post("/play/{game_id}/moves")
def move(visit: Visit, game_id: str) -> Response:
    game = visit.site.games.find(game_id, visit.csrf)
    return JSONResponse(visit.site.games.play(game, visit.field("move"), visit.field("turn")))


@router.post("/play/{game_id}/end")
def end(visit: Visit, game_id: str) -> Response:
    """End the visitor's game, unless it has ended already."""
    for game in visit.site.games.of(visit.csrf):
        if game.id == game_id:
            visit.site.games.end(game)
    return visit.go_to("/play")
