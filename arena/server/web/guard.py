"""What holds for every request: its host, its rate, its size, and the headers of its response."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena.hosting.access import OverLimitError
from arena.hosting.terms import MAX_UPLOAD_BYTES
from arena.server import rates
from arena.server.site import LOOPBACK, Site
from arena.units import size_text

MAX_BODY_BYTES = 2 * 2**20
UPLOAD_PATHS = ("/entry/uploads", "/organiser/staff/uploads")
"""Only these take a larger body, and only from someone who is signed in."""

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
    " form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", CONTENT_SECURITY_POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),  # an invitation's secret is in its address
]


class Guard:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app = app
        self._site = site
        serving = site.serving
        # On loopback, another name means a page elsewhere has pointed its own name at us.
        public = urlsplit(serving.public_url or "").hostname
        self._hosts = {*LOOPBACK, public} if serving.host in LOOPBACK else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        is_upload = scope["path"] in UPLOAD_PATHS
        allowed = MAX_BODY_BYTES + (MAX_UPLOAD_BYTES if is_upload else 0)
        stated = size_text(MAX_UPLOAD_BYTES if is_upload else MAX_BODY_BYTES)
        too_large = HTTPException(413, f"That is larger than {stated}.")
        left = allowed

        async def receive_within_limit() -> Message:
            nonlocal left
            message = await receive()
            left -= len(message.get("body", b""))
            if left < 0:
                raise too_large
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message = {**message, "headers": [*message["headers"], *_HEADERS]}
            await send(message)

        refusal = self._refusal(scope)
        length = Headers(scope=scope).get("content-length", "0")
        if refusal is None and (len(length) > 12 or int(length) > allowed):
            refusal = too_large
        app = PlainTextResponse(refusal.detail, refusal.status_code) if refusal else self._app
        return await app(scope, receive_within_limit, send_with_headers)

    def _refusal(self, scope: Scope) -> HTTPException | None:
        host = Headers(scope=scope).get("host", "").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if self._hosts is not None and name not in self._hosts:
            return HTTPException(421, "This server does not go by that name: see --public-url.")
        try:
            address = (scope["client"] or ("",))[0]
            self._site.rates.spend(rates.REQUESTS, address)
            if scope["method"] not in ("GET", "HEAD"):
                self._site.rates.spend(rates.WRITES, address)
        except OverLimitError as error:
            return HTTPException(429, str(error))
        return None
