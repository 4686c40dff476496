"""Serves the organiser's pages on bots and on what they play."""

from fastapi import APIRouter
from fastapi.responses import Response

from arena.contest import ArenaError
from arena.contest.settings import DEFAULT_SERIES
from arena.contest.shipped import SAMPLES
from arena.hosting.contestant import uploads
from arena.hosting.organiser import organising
from arena.hosting.terms import MAX_UPLOAD_BYTES, is_low_on_disk, terms
from arena.server.web import forms
from arena.server.web.forms import shows_refusal_on
from arena.server.web.visit import Visit
from arena.units import parse_duration

router = APIRouter(prefix="/organiser")


@router.get("/bots")
def bots_page(visit: Visit) -> Response:
    queue = uploads.uploads(visit.home, visit.person)
    return visit.page(
        "organiser/bots.html",
        uploads=queue,
        waiting=organising.queue_length(visit.home, visit.person),
        bots=organising.bots(visit.home, visit.person),
        terms=terms(visit.home),
        samples=SAMPLES,
        max_bytes=MAX_UPLOAD_BYTES,
    )


@router.post("/staff/uploads")
@shows_refusal_on(bots_page)
def upload_staff_bot(visit: Visit) -> Response:
    uploads.receive(visit.home, visit.person, *forms.file(visit), staff_bot=visit.field("name"))
    return visit.go_to("/organiser/bots#uploads")


@router.post("/staff/samples")
@shows_refusal_on(bots_page)
def add_sample(visit: Visit) -> Response:
    organising.add_sample_as_staff(visit.home, visit.person, visit.field("sample"))
    return _changed(visit, "/organiser/bots")


@router.post("/staff")
@shows_refusal_on(bots_page)
def set_staff(visit: Visit) -> Response:
    organising.set_staff(visit.home, visit.person, visit.field("bot"), forms.switch(visit))
    return _changed(visit, "/organiser/bots")


@router.post("/disqualified")
@shows_refusal_on(bots_page)
def set_disqualified(visit: Visit) -> Response:
    organising.set_disqualified(visit.home, visit.person, visit.field("bot"), forms.switch(visit))
    return _changed(visit, "/organiser/bots")


@router.get("/play")
def play_page(visit: Visit) -> Response:
    return visit.page(
        "organiser/play.html",
        tournaments=organising.tournaments(visit.home, visit.person),
        waiting=organising.queue_length(visit.home, visit.person),
        terms=terms(visit.home),
        is_low_on_disk=is_low_on_disk(visit.home),
        default_series=DEFAULT_SERIES,
    )


@router.post("/ladder")
@shows_refusal_on(play_page)
def set_ladder(visit: Visit) -> Response:
    organising.set_ladder(visit.home, visit.person, forms.switch(visit))
    return _changed(visit, "/organiser/play")


@router.post("/frozen")
@shows_refusal_on(play_page)
def set_frozen(visit: Visit) -> Response:
    organising.set_frozen(visit.home, visit.person, forms.switch(visit))
    return _changed(visit, "/organiser/play")


@router.post("/tournaments")
@shows_refusal_on(play_page)
def start_tournament(visit: Visit) -> Response:
    organising.start_tournament(
        visit.home,
        visit.person,
        name=visit.field("name").strip() or None,
        series=forms.number(visit, "series"),
        budget=_seconds(visit.field("budget")),
        seed=visit.field("seed").strip() or None,
        is_final=bool(visit.field("is_final")),
    )
    return _changed(visit, "/organiser/play")


@router.post("/tournaments/playing")
@shows_refusal_on(play_page)
def set_playing(visit: Visit) -> Response:
    organising.set_playing(visit.home, visit.person, visit.field("tournament"), forms.switch(visit))
    return _changed(visit, "/organiser/play")


@router.post("/tournaments/close")
@shows_refusal_on(play_page)
def close_tournament(visit: Visit) -> Response:
    organising.close_tournament(visit.home, visit.person, visit.field("tournament"))
    return _changed(visit, "/organiser/play")


def _changed(visit: Visit, page: str) -> Response:
    """Redirect to the page after an act that the public pages must show at once."""
    visit.site.leaderboard.clear()
    return visit.go_to(page)


def _seconds(text: str) -> float | None:
    try:
        return parse_duration(text) if text.strip() else None
    except ValueError as error:
        raise ArenaError(str(error)) from None
