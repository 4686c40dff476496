"""Serves the pages for joining, and for signing in and out."""

import re

from fastapi.responses import JSONResponse, Response

from arena.hosting.identity import accounts, tokens
from arena.server import limits
from arena.server.web.visit import SESSION_COOKIE, FormRouter, Visit

router = FormRouter()

# Browsers read a backslash as a slash and skip tabs, and two slashes begin another site's address.
_LOCAL_PATH = re.compile(r"/(?!/)[\w/.~%?&=:@+-]*", re.ASCII)


@router.get("/join/{token}")
def join_page(visit: Visit, token: str) -> Response:
    return visit.page(
        "account/join.html",
        invitation=accounts.invitation(visit.home, token),
        lengths=accounts.PASSWORD_LENGTHS,
    )


@router.form("/join/{token}", join_page)
def join(visit: Visit, token: str) -> Response:
    visit.site.rates.count(limits.SIGN_INS_FROM_ADDRESS, visit.address)
    session = accounts.accept(
        visit.home,
        token,
        visit.field("password"),
        alias=visit.field("alias"),
        login=visit.field("login"),
        name=visit.field("name"),
    )
    return _signed_in(visit, session)


@router.get("/sign-in")
def sign_in_page(visit: Visit) -> Response:
    return visit.page("account/sign_in.html", then=visit.request.query_params.get("then", ""))


@router.form("/sign-in", sign_in_page)
def sign_in(visit: Visit) -> Response:
    visit.site.rates.count_sign_in(visit.address, visit.field("login"))
    session = accounts.sign_in(visit.home, visit.field("login"), visit.field("password"))
    return _signed_in(visit, session, visit.field("then"))


@router.post("/sign-out")
def sign_out(visit: Visit) -> Response:
    _end_session(visit)
    return visit.go_to("/", session="")


@router.get("/.well-known/durak-arena")
async def discovery(visit: Visit) -> Response:
    """Tell `arena login` the gRPC port, or null if a proxy carries it on the site's own."""
    serving = visit.site.serving
    return JSONResponse({"grpc_port": None if serving.public_url else serving.grpc_port})


def _signed_in(visit: Visit, session: str, then: str = "") -> Response:
    _end_session(visit)
    person = accounts.person_with(visit.home, session, tokens.Kind.SESSION)
    own_page = "/organiser" if person and person.is_organiser else "/entry"
    return visit.go_to(then if _LOCAL_PATH.fullmatch(then) else own_page, session)


def _end_session(visit: Visit) -> None:
    if visit.person:
        accounts.sign_out(visit.home, visit.request.cookies[SESSION_COOKIE])
