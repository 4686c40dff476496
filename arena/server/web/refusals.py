"""Refuses a request without the database, in the form that its sender can read."""

from fastapi import Request
from fastapi.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response

from arena.server.html.rendering import render
from arena.server.web.way_back import way_back


def wants(request: Request, media_type: str) -> bool:
    """Tell whether the sender asks for this type by name. A browser that opens a page asks HTML."""
    return media_type in request.headers.get("accept", "")


def bare_refusal(request: Request, status: int, message: str) -> Response:
    """Answer with a refusal that does not know who is signed in, so its page has no tabs."""
    if wants(request, "application/json"):
        return JSONResponse({"error": message}, status)
    if not wants(request, "text/html"):
        return PlainTextResponse(message, status)
    back = way_back(request) if request.method == "POST" else None
    title = request.app.state.site.title
    return HTMLResponse(render("refusal.html", title=title, message=message, back=back), status)
