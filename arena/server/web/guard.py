"""Checks every request's host, rate and size, and adds security headers to its response."""

import re
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena.hosting.access import OverLimitError
from arena.hosting.terms import MAX_UPLOAD_BYTES
from arena.hosts import bracketed
from arena.server import limits
from arena.server.site import LOOPBACK, Site
from arena.server.web.refusals import bare_refusal
from arena.units import size_text

MAX_BODY_BYTES = 2 * 2**20
UPLOAD_PATHS = ("/entry/uploads", "/organiser/staff/uploads")
"""Only these take a larger body, and only from someone who is signed in."""

_MOVE_PATH = re.compile(r"/play/[^/]+/moves")
"""A class at play makes more moves than an address may send forms, and a move stores nothing."""
_WRONG_HOST = "This server does not go by that name: see --public-url."
_HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self';"
    " img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none';"
    " frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",  # an invitation's secret is in its address
}


class Guard:
    """Guard checks each request's host, rate and size, and adds security headers to responses."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site, serving = app, site, site.serving
        names = (*LOOPBACK, urlsplit(serving.public_url or "").hostname or serving.host)
        # On loopback, another name means that a page elsewhere has pointed its own name at us.
        self._hosts = list(map(bracketed, names)) if serving.host in LOOPBACK else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Run Starlette's check of the Host header, with a refusal that names the cure."""

        async def accept(*_: object) -> None:
            await self._limit(scope, receive, send)

        async def refuse(message: Message) -> None:
            if message["type"] == "http.response.start":
                await PlainTextResponse(_WRONG_HOST, 421, _HEADERS)(scope, receive, send)

        await TrustedHostMiddleware(accept, self._hosts)(scope, receive, refuse)

    async def _limit(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        is_upload = scope["path"] in UPLOAD_PATHS
        left = MAX_BODY_BYTES + (MAX_UPLOAD_BYTES if is_upload else 0)
        stated = size_text(MAX_UPLOAD_BYTES if is_upload else MAX_BODY_BYTES)
        too_large = HTTPException(413, f"That is larger than {stated}.")

        async def receive_within_limit() -> Message:
            nonlocal left
            message = await receive()
            left -= len(message.get("body", b""))
            if left < 0:
                raise too_large
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app, address = self._app, (scope["client"] or ("",))[0]
        length = Headers(scope=scope).get("content-length", "0")
        if len(length) > 12 or int(length) > left:
            app = bare_refusal(Request(scope), 413, too_large.detail)
        try:
            self._site.rates.count(limits.REQUESTS, address)
            if scope["method"] not in ("GET", "HEAD") and not _MOVE_PATH.fullmatch(scope["path"]):
                self._site.rates.count(limits.WRITES, address)
        except OverLimitError as error:
            app = bare_refusal(Request(scope), 429, str(error))
        return await app(scope, receive_within_limit, send_with_headers)
