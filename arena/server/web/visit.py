"""Gives a page its request: who makes it, its checked form, and the ways to answer it."""

import base64
import hashlib
import secrets
import time
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import dataclass
from functools import partial, wraps
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile
from starlette.requests import ClientDisconnect

from arena.contest import Home
from arena.errors import ArenaError, DatabaseError
from arena.hosting import access
from arena.hosting.access import Person
from arena.hosting.changes.questions import Question, UnconfirmedError, Weight
from arena.hosting.identity import accounts, tokens
from arena.server import limits
from arena.server.html.rendering import render
from arena.server.sent_forms import SentForm
from arena.server.site import Site
from arena.server.web.guard import MAX_BODY_BYTES, UPLOAD_PATHS
from arena.server.web.way_back import PAGE_NAMES, UNSENT, page_of_form

SESSION_COOKIE, VISITOR_COOKIE = "arena_session", "arena_visitor"

_STATUSES = {
    access.NotSignedInError: 401,
    access.ForbiddenError: 403,
    access.NotFoundError: 404,
    access.OverLimitError: 429,
}
_FORGED = "This form is too old, or came from another site. Load the page again."


@dataclass
class _Visit:
    site: Site
    request: Request
    person: Person | None
    secret: str
    """Forms are bound to this: the session's token, or for a visitor a random stand-in."""
    form: FormData
    received_at: float | None = None
    """This is when the last byte of the form came."""
    refusal: ArenaError | None = None
    """This says why the form is being sent back."""
    answer: Response | None = None
    """This is the page or the redirection that was made for it."""

    @property
    def home(self) -> Home:
        return self.site.home

    @property
    def address(self) -> str:
        return self.request.client.host if self.request.client else ""

    @property
    def who(self) -> str:
        """Return the person or address that limits are counted against."""
        return f"person {self.person.id}" if self.person else self.address

    @property
    def csrf(self) -> str:
        return hashlib.sha256(f"csrf {self.secret}".encode(errors="replace")).hexdigest()

    def field(self, name: str) -> str:
        value = self.form.get(name, "")
        return value if isinstance(value, str) else ""

    def number(self, name: str) -> int | None:
        """Return a field's whole number, or None if it is empty. Raise for any other text."""
        text = self.field(name).strip()
        if text and not (text.isdecimal() and len(text) < 10):
            raise ArenaError(f"The {name} must be a whole number, not {text!r:.40}.")
        return int(text) if text else None

    def switch(self) -> bool:
        """Tell whether a button turns a thing on. It names the state, so a second click is safe."""
        if self.field("turn") not in ("on", "off"):
            raise ArenaError("This form says neither on nor off. Load the page again.")
        return self.field("turn") == "on"

    def file(self) -> tuple[str, Iterator[bytes]]:
        """Return the name and the bytes of the form's file, both empty if none was chosen."""
        sent = self.form.get("file")
        if kept := self.field("kept_file"):
            try:
                return "", iter([base64.b64decode(kept)])
            except ValueError:
                raise ArenaError("The file did not come whole. Choose it again.") from None
        if not isinstance(sent, UploadFile):
            return "", iter(())
        sent.file.seek(0)
        return sent.filename or "", iter(partial(sent.file.read, 2**20), b"")

    def consent(self, question: Question, asking_from: Weight = Weight.NOTABLE) -> bool:
        """Tell whether an act may go on. A form without `once` is a script's, and no person's."""
        least = asking_from if self.field("once") else Weight.GRAVE
        return question.weight < least or self.field("confirmed") in ("yes", question.digest)

    def ask(self, question: Question) -> Response:
        """Show what the form would do, with a copy of it that carries the answer."""
        own = ("csrf", "once", "confirmed", "file")
        fields = {name: self.field(name) for name in self.form if name not in own}
        if sent := b"".join(self.file()[1]):
            fields["kept_file"] = base64.b64encode(sent).decode()
        back = page_of_form(self.request)
        return self.page(
            "organiser/question.html", 409, question=question, fields=fields, back=back
        )

    def count_costly(self) -> None:
        self.site.rates.count(limits.COSTLY, self.who)

    def link(self, path: str) -> str:
        """Return the whole address of a path, for use outside the site."""
        return (self.site.serving.public_url or str(self.request.base_url)).rstrip("/") + path

    def page(self, template: str, status: int = 200, **values: Any) -> Response:
        """Render a page. Its forms need `{{ csrf_field() }}`, and a script's POST needs X-CSRF."""
        shared = {
            "person": self.person,
            "title": self.site.title,
            "here": self.request.scope["path"],
            "refusal": self.refusal,
            "unsent": UNSENT in self.request.query_params,
            "typed": {name: self.field(name) for name in self.form if self.refusal},
        }
        html = render(template, csrf=self.csrf, **(shared | values))
        status = status_of(self.refusal) if self.refusal else status
        self.answer = response = HTMLResponse(html, status, headers={"cache-control": "no-store"})
        if self.person is None and self.csrf in html:
            self.set_cookie(response, VISITOR_COOKIE, self.secret, None)
        return response

    def go_to(self, path: str, session: str | None = None) -> Response:
        """Redirect to a path. A session's token signs the browser in, and an empty one out."""
        self.answer = response = RedirectResponse(path, 303)
        if session is not None:
            days = tokens.DAYS[tokens.Kind.SESSION] if session else 0
            self.set_cookie(response, SESSION_COOKIE, session, days)
        return response

    def set_cookie(self, response: Response, name: str, value: str, days: int | None) -> None:
        """Set a cookie that no script can read. With no `days` it ends when the browser closes."""
        secure, seconds = self.site.serving.is_secure, days and days * 86400
        response.set_cookie(
            name, value, max_age=seconds, httponly=True, samesite="lax", secure=secure
        )


def status_of(error: ArenaError) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)


async def identify(request: Request) -> _Visit:
    site: Site = request.app.state.site
    person, secret = None, request.cookies.get(VISITOR_COOKIE) or secrets.token_urlsafe(32)
    if session := request.cookies.get(SESSION_COOKIE):
        person = await run_in_threadpool(
            accounts.person_with, site.home, session, tokens.Kind.SESSION
        )
    return _Visit(site, request, person, session if session and person else secret, FormData())


class StaleFormError(access.ForbiddenError):
    """A StaleFormError means that a form's token is not that of the sender's present session."""


class AlreadyAnsweredError(Exception):
    """An AlreadyAnsweredError ends the visit of a form's second copy, with the first's answer."""

    def __init__(self, answer: Response) -> None:
        self.answer = answer


async def begin_visit(request: Request) -> AsyncIterator[_Visit]:
    """Yield the visit. Every route depends on this, so none can be forged, or act twice."""
    visit = await identify(request)
    try:
        if request.method in ("GET", "HEAD"):
            yield visit
            return
        await _read_form(visit)
        given = request.headers.get("x-csrf") or visit.field("csrf")
        is_own = secrets.compare_digest(given.encode(errors="replace"), visit.csrf.encode())
        sent = SentForm(0)
        if visit.field("once"):
            sent = visit.site.sent_forms.called(await run_in_threadpool(_fingerprint, visit))
        async with sent.turn:
            # A form that signs in or out makes its own token stale.
            if sent.answer and (is_own or "set-cookie" in sent.answer.headers):
                raise AlreadyAnsweredError(sent.answer)
            if not is_own:
                raise StaleFormError(_FORGED)
            yield visit
            if visit.answer and visit.answer.status_code < 400:
                sent.answer = visit.answer
    finally:
        await visit.form.close()


def _fingerprint(visit: _Visit) -> bytes:
    """Return a hash of the whole form, so that one which was changed in any way is a new one."""
    fields = [(name, visit.field(name)) for name in visit.form]
    digest = hashlib.sha256(ascii((visit.request.scope["path"], fields)).encode())
    for chunk in visit.file()[1]:
        digest.update(chunk)
    return digest.digest()


async def _read_form(visit: _Visit) -> None:
    request = visit.request
    if request.headers.get("sec-fetch-site", "same-origin") not in ("same-origin", "none"):
        raise access.ForbiddenError(_FORGED)
    if request.scope["path"] in UPLOAD_PATHS:  # a large body goes to the disk as it is read
        access.require_signed_in(visit.person)
        visit.site.rates.count(limits.UPLOADS, visit.who)
    try:
        visit.form = await request.form(max_files=1, max_fields=50, max_part_size=MAX_BODY_BYTES)
    except ClientDisconnect:
        raise ArenaError("The connection broke before all of the form had come.") from None
    visit.received_at = time.time()


Visit = Annotated[_Visit, Depends(begin_visit)]
Page = Callable[..., Response]


class FormRouter(APIRouter):
    """A FormRouter holds routes, and can send a refused form back to its page."""

    def form(self, path: str, page: Page) -> Callable[[Page], None]:
        """Return a decorator for a POST whose refusal shows `page`, with why and what was typed.

        The page takes the handler's arguments. It refuses in turn someone who may not see it.
        An act that needs consent shows its question instead. A GET of the path leads to the page.
        """

        def register(handler: Page) -> None:
            @self.post(path)
            @wraps(handler)
            def handle(visit: Visit, **arguments: Any) -> Response:
                try:
                    return handler(visit, **arguments)
                except DatabaseError:
                    raise
                except UnconfirmedError as unconfirmed:
                    return visit.ask(unconfirmed.question)
                except ArenaError as refusal:
                    visit.refusal = refusal
                    return page(visit, **arguments)

            PAGE_NAMES[handle] = page.__name__

        return register
