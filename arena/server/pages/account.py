"""Serves the pages for joining, for signing in and out, and for changing a password."""

from fastapi.responses import JSONResponse, Response

from arena.hosting.access import require_signed_in
from arena.hosting.identity import accounts, tokens
from arena.server import limits
from arena.server.web.visit import SESSION_COOKIE, FormRouter, Visit
from arena.server.web.way_back import UNSENT, is_local

router = FormRouter()

_KNOWN_COOKIE, _KNOWN_DAYS = "arena_known", 180
"""It outlasts a session, and tells a browser that has signed in from others at its address."""


@router.get("/join/{token}")
def join_page(visit: Visit, token: str) -> Response:
    return visit.page(
        "account/join.html",
        invitation=accounts.invitation(visit.home, token),
        lengths=accounts.PASSWORD_LENGTHS,
    )


@router.form("/join/{token}", join_page)
def join(visit: Visit, token: str) -> Response:
    visit.site.rates.count(limits.JOINS, f"{visit.address} {token:.100}")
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
    then = visit.request.query_params.get("then", "")
    has_unsent_form = then.endswith((f"?{UNSENT}", f"&{UNSENT}"))
    return visit.page("account/sign_in.html", then=then, has_unsent_form=has_unsent_form)


@router.form("/sign-in", sign_in_page)
def sign_in(visit: Visit) -> Response:
    login, shown = visit.field("login"), visit.request.cookies.get(_KNOWN_COOKIE, "")
    stamp = accounts.password_stamp(visit.home, login)
    with visit.site.rates.signing_in(visit.address, login, stamp, shown):
        session = accounts.sign_in(visit.home, login, visit.field("password"))
    return _signed_in(visit, session, visit.field("then"))


@router.post("/sign-out")
def sign_out(visit: Visit) -> Response:
    _end_session(visit)
    return visit.go_to("/", session="")


@router.get("/password")
def password_page(visit: Visit) -> Response:
    require_signed_in(visit.person)
    changed = "changed" in visit.request.query_params
    return visit.page("account/password.html", lengths=accounts.PASSWORD_LENGTHS, changed=changed)


@router.form("/password", password_page)
def change_password(visit: Visit) -> Response:
    person = require_signed_in(visit.person)
    visit.site.rates.count(limits.PASSWORD_CHANGES, visit.who)
    current, new = visit.field("current"), visit.field("password")
    session = accounts.change_password(visit.home, person, current, new)
    return _signed_in(visit, session, "/password?changed")


@router.get("/.well-known/durak-arena")
async def discovery(visit: Visit) -> Response:
    """Tell `arena login` the gRPC port, or null if a proxy carries it on the site's own."""
    serving = visit.site.serving
    return JSONResponse({"grpc_port": None if serving.public_url else serving.grpc_port})


def _signed_in(visit: Visit, session: str, then: str = "") -> Response:
    _end_session(visit)
    person = require_signed_in(accounts.person_with(visit.home, session, tokens.Kind.SESSION))
    own_page = "/organiser" if person.is_organiser else "/entry"
    response = visit.go_to(then if is_local(then) else own_page, session)
    stamp = accounts.password_stamp(visit.home, person.login)
    visit.set_cookie(response, _KNOWN_COOKIE, stamp, _KNOWN_DAYS)
    return response


def _end_session(visit: Visit) -> None:
    if visit.person:
        accounts.sign_out(visit.home, visit.request.cookies[SESSION_COOKIE])
