"""One request to the site: who makes it, its checked form, and how to answer it."""

import hashlib
import secrets
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData

from arena.contest import Home
from arena.contest.hosting import accounts, tokens
from arena.contest.hosting.access import ForbiddenError, Person, signed_in
from arena.server import rates
from arena.server.guard import UPLOAD_PATHS
from arena.server.rendering import render
from arena.server.site import Site

SESSION_COOKIE, VISITOR_COOKIE = "arena_session", "arena_visitor"


@dataclass
class _Visit:
    site: Site
    request: Request
    person: Person | None
    secret: str
    """The session's token, or for a visitor a random stand-in. Forms are bound to it."""
    form: FormData

    @property
    def home(self) -> Home:
        return self.site.home

    @property
    def address(self) -> str:
        return self.request.client.host if self.request.client else ""

    @property
    def who(self) -> str:
        """What limits are counted against."""
        return f"person {self.person.id}" if self.person else self.address

    @property
    def csrf(self) -> str:
        return hashlib.sha256(f"csrf {self.secret}".encode(errors="replace")).hexdigest()

    def field(self, name: str) -> str:
        value = self.form.get(name, "")
        return value if isinstance(value, str) else ""

    def spend_costly(self) -> None:
        self.site.rates.spend(rates.COSTLY, self.who)

    def link(self, path: str) -> str:
        """The whole address, for use outside the site."""
        return (self.site.serving.public_url or str(self.request.base_url)).rstrip("/") + path

    def page(self, template: str, status: int = 200, **values: Any) -> Response:
        """Each form in it needs `{{ csrf_field() }}`, and a script's POST the header X-CSRF."""
        html = render(template, person=self.person, csrf=self.csrf, title=self.site.title, **values)
        response = HTMLResponse(html, status, headers={"cache-control": "no-store"})
        if self.person is None and self.csrf in html:
            self._set_cookie(response, VISITOR_COOKIE, self.secret, None)
        return response

    def go_to(self, path: str, session: str | None = None) -> Response:
        """With a session's token it signs the browser in, and with an empty one out."""
        response = RedirectResponse(path, 303)
        if session is not None:
            seconds = tokens.DAYS[tokens.Kind.SESSION] * 86400 if session else 0
            self._set_cookie(response, SESSION_COOKIE, session, seconds)
        return response

    def _set_cookie(self, response: Response, name: str, value: str, seconds: int | None) -> None:
        secure = self.site.serving.is_secure
        response.set_cookie(
            name, value, max_age=seconds, httponly=True, samesite="lax", secure=secure
        )


async def identify(request: Request) -> _Visit:
    site: Site = request.app.state.site
    person, secret = None, request.cookies.get(VISITOR_COOKIE) or secrets.token_urlsafe(32)
    if session := request.cookies.get(SESSION_COOKIE):
        person = await run_in_threadpool(
            accounts.person_with, site.home, session, tokens.Kind.SESSION
        )
    return _Visit(site, request, person, session if session and person else secret, FormData())


async def begin_visit(request: Request) -> _Visit:
    """Every route depends on this, so none can forget the check against forged requests."""
    visit = await identify(request)
    if request.method in ("GET", "HEAD"):
        return visit
    if request.url.path in UPLOAD_PATHS:
        signed_in(visit.person)
    forged = ForbiddenError("This form is too old, or came from another site. Load the page again.")
    if request.headers.get("sec-fetch-site", "same-origin") not in ("same-origin", "none"):
        raise forged
    visit.form = await request.form(max_files=1, max_fields=50)
    given = request.headers.get("x-csrf") or visit.field("csrf")
    if not secrets.compare_digest(given.encode(errors="replace"), visit.csrf.encode()):
        raise forged
    return visit


Visit = Annotated[_Visit, Depends(begin_visit)]
