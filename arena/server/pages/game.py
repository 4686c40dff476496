"""Serves the pages on which a person plays a bot in the browser."""

from anyio import to_thread
from fastapi import APIRouter
from fastapi.responses import JSONResponse, Response

from arena.hosting.access import NotFoundError, OverLimitError
from arena.server.html.bodies import as_attribute
from arena.server.limits import GAMES_EACH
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
        games=[game for game in visit.site.games.of(_owner(visit)) if not game.is_over],
        tables=visit.site.guest_tables.in_all,
        each=GAMES_EACH,
        idle_minutes=IDLE_SECONDS // 60,
    )


@router.post("/play")
async def begin(visit: Visit) -> Response:
    games, bot = visit.site.games, visit.field("bot")
    try:
        game = await to_thread.run_sync(
            games.begin, bot, _owner(visit), visit.who, limiter=games.dealers
        )
    except (NotFoundError, OverLimitError) as refusal:
        visit.refusal = refusal
        return await lobby(visit, bot)
    return visit.go_to(f"/play/{game.id}")


@router.get("/play/{game_id}")
async def table(visit: Visit, game_id: str) -> Response:
    try:
        game = visit.site.games.find(game_id, _owner(visit))
    except NotFoundError as ending:
        visit.refusal = ending
        return await lobby(visit)
    return visit.page("game/game.html", here="/play", game=game, state=as_attribute(game.state))


@router.post("/play/{game_id}/moves")
async def move(visit: Visit, game_id: str) -> Response:
    games = visit.site.games
    game = games.find(game_id, _owner(visit))
    state = await to_thread.run_sync(
        games.play, game, visit.field("move"), visit.field("turn"), limiter=game.thread
    )
    return JSONResponse(state)


@router.post("/play/{game_id}/end")
def end(visit: Visit, game_id: str) -> Response:
    """End the visitor's game, unless it has ended already."""
    for game in visit.site.games.of(_owner(visit)):
        if game.id == game_id:
            visit.site.games.end(game)
    return visit.go_to("/play")


def _owner(visit: Visit) -> str:
    """Return whose games these are: a person's in any browser, or a visitor's in this one."""
    return visit.who if visit.person else visit.csrf
