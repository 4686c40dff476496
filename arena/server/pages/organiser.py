"""Serves the organiser's pages on the contest: its terms, grades, log, bots and play."""

import time
from collections import Counter
from functools import partial

from fastapi.responses import Response

from arena.contest import ArenaError, Knockout, Swiss
from arena.contest.settings import DEFAULT_SERIES
from arena.contest.shipped import SAMPLES
from arena.contest.ties.options import OVERALL
from arena.hosting.access import require_organiser
from arena.hosting.contestant import uploads
from arena.hosting.course.milestones_file import milestones
from arena.hosting.identity import people
from arena.hosting.organiser import grading, log, organising, revealing
from arena.hosting.terms import MAX_UPLOAD_BYTES, is_low_on_disk, set_terms, terms
from arena.hosting.times import time_zones
from arena.server.web.downloads import csv_download, zip_download
from arena.server.web.visit import FormRouter, Visit
from arena.units import parse_duration

router = FormRouter(prefix="/organiser")


@router.get("")
def terms_page(visit: Visit) -> Response:
    states = Counter(each.state for each in people.people(visit.home, visit.person))
    try:
        uploads.require_fit_server(visit.home)
        problem = None
    except ArenaError as error:
        problem = str(error)
    return visit.page(
        "organiser/terms.html",
        terms=terms(visit.home),
        zones=time_zones(),
        states=states,
        problem=problem,
        now=time.time(),
        saved="saved" in visit.request.query_params,
    )


@router.form("/terms", terms_page)
def save_terms(visit: Visit) -> Response:
    set_terms(
        visit.home,
        visit.person,
        title=visit.field("title"),
        time_zone=visit.field("time_zone").strip(),
        deadline=visit.field("deadline"),
        quota=visit.number("quota") or 0,
        analysis_share=visit.number("analysis"),
        consent=visit.consent,
    )
    visit.site.title = terms(visit.home).title
    return visit.go_to("/organiser?saved")


@router.get("/grades")
def grades_page(visit: Visit) -> Response:
    grades, has_milestones = grading.grades(visit.home, visit.person), bool(milestones(visit.home))
    return visit.page("organiser/grades.html", grades=grades, has_milestones=has_milestones)


@router.get("/grades.csv")
def grades_file(visit: Visit) -> Response:
    return csv_download("grades.csv", grading.grades_csv(grading.grades(visit.home, visit.person)))


@router.get("/sources.zip")
def final_sources(visit: Visit) -> Response:
    write = partial(grading.write_final_sources, visit.home, require_organiser(visit.person))
    return zip_download(visit, "sources.zip", write)


@router.get("/log")
def log_page(visit: Visit, before: int | None = None) -> Response:
    acts = log.acts(visit.home, visit.person, before=before)
    return visit.page("organiser/log.html", acts=acts, terms=terms(visit.home))


@router.form("/log/undo", log_page)
def undo(visit: Visit) -> Response:
    log.undo(visit.home, visit.person, visit.number("act") or 0, visit.consent)
    return _changed(visit, "/organiser/log")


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


@router.form("/staff/uploads", bots_page)
def upload_staff_bot(visit: Visit) -> Response:
    uploads.receive(visit.home, visit.person, *visit.file(), staff_bot=visit.field("name"))
    return visit.go_to("/organiser/bots#uploads")


@router.form("/staff/samples", bots_page)
def add_sample(visit: Visit) -> Response:
    organising.add_sample_as_staff(visit.home, visit.person, visit.field("sample"))
    return _changed(visit, "/organiser/bots")


@router.form("/staff", bots_page)
def set_staff(visit: Visit) -> Response:
    organising.set_staff(
        visit.home, visit.person, visit.field("bot"), visit.switch(), visit.consent
    )
    return _changed(visit, "/organiser/bots")


@router.form("/disqualified", bots_page)
def set_disqualified(visit: Visit) -> Response:
    bot = visit.field("bot")
    organising.set_disqualified(visit.home, visit.person, bot, visit.switch(), visit.consent)
    return _changed(visit, "/organiser/bots")


@router.get("/play")
def play_page(visit: Visit) -> Response:
    return visit.page(
        "organiser/play.html",
        tournaments=organising.tournaments(visit.home, visit.person),
        revealed=revealing.how_far_revealed(visit.home, visit.person),
        waiting=organising.queue_length(visit.home, visit.person),
        terms=terms(visit.home),
        is_low_on_disk=is_low_on_disk(visit.home),
        default_series=DEFAULT_SERIES,
    )


@router.form("/ladder", play_page)
def set_ladder(visit: Visit) -> Response:
    organising.set_ladder(visit.home, visit.person, visit.switch())
    return _changed(visit, "/organiser/play")


@router.form("/frozen", play_page)
def set_frozen(visit: Visit) -> Response:
    organising.set_frozen(visit.home, visit.person, visit.switch(), visit.consent)
    return _changed(visit, "/organiser/play")


@router.form("/tournaments", play_page)
def start_tournament(visit: Visit) -> Response:
    organising.start_tournament(
        visit.home,
        visit.person,
        name=visit.field("name").strip() or None,
        series=visit.number("series"),
        budget=_seconds(visit.field("budget")),
        seed=visit.field("seed").strip() or None,
        is_final=bool(visit.field("is_final")),
        consent=visit.consent,
    )
    return _changed(visit, "/organiser/play")


@router.form("/tournaments/ties", play_page)
def start_knockout_or_swiss(visit: Visit) -> Response:
    require_organiser(visit.person)
    kind, top = visit.field("format"), visit.number("top")
    seeding = visit.field("seeding") or OVERALL
    ties: Knockout | Swiss
    if kind == "swiss":
        ties = Swiss(seeding=seeding, top=top, stages=visit.number("stages"))
    elif kind not in ("knockout", "double"):
        raise ArenaError(f"The format is knockout, double or swiss, not {kind!r:.40}.")
    elif visit.number("stages"):
        raise ArenaError("A knockout's stages follow from its bots. Leave Stages empty.")
    else:
        ties = Knockout(seeding=seeding, top=top, double=kind == "double")
    name, series = visit.field("title").strip() or None, visit.number("length")
    organising.start_tournament(visit.home, visit.person, name=name, series=series, ties=ties)
    return _changed(visit, "/organiser/play")


@router.form("/tournaments/revealed", play_page)
def set_revealed(visit: Visit) -> Response:
    name = visit.field("tournament")
    revealing.set_revealed(visit.home, visit.person, name, visit.switch(), visit.consent)
    return _changed(visit, "/organiser/play")


@router.form("/tournaments/playing", play_page)
def set_playing(visit: Visit) -> Response:
    organising.set_playing(visit.home, visit.person, visit.field("tournament"), visit.switch())
    return _changed(visit, "/organiser/play")


@router.form("/tournaments/close", play_page)
def close_tournament(visit: Visit) -> Response:
    organising.close_tournament(visit.home, visit.person, visit.field("tournament"), visit.consent)
    return _changed(visit, "/organiser/play")


@router.form("/tournaments/cancel", play_page)
def cancel_tournament(visit: Visit) -> Response:
    organising.cancel_tournament(visit.home, visit.person, visit.field("tournament"), visit.consent)
    return _changed(visit, "/organiser/play")


@router.form("/tournaments/final", play_page)
def choose_final(visit: Visit) -> Response:
    organising.choose_final(visit.home, visit.person, visit.field("tournament"), visit.consent)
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
