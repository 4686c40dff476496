"""Tells `arena login` where the contest service is."""

from fastapi import APIRouter
from fastapi.responses import JSONResponse, Response

from arena.server.web.visit import Visit

router = APIRouter()


@router.get("/.well-known/durak-arena")
async def discovery(visit: Visit) -> Response:
    """A port of null means the site's own: a proxy carries both."""
    serving = visit.site.serving
    return JSONResponse({"grpc_port": None if serving.public_url else serving.grpc_port})
