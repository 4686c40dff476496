"""Serves the organiser's pages on the whole contest: its terms, its grades and the log of acts."""

from collections import Counter
from functools import partial

from fastapi import APIRouter
from fastapi.responses import Response

from arena.contest import ArenaError
from arena.hosting.access import require_organiser
from arena.hosting.contestant import uploads
from arena.hosting.identity import people
from arena.hosting.organiser import grading, organising
from arena.hosting.terms import set_terms, terms, time_zones
from arena.server.web import forms
from arena.server.web.downloads import csv_download, zip_download
from arena.server.web.forms import shows_refusal_on
from arena.server.web.visit import Visit

router = APIRouter(prefix="/organiser")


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
        saved="saved" in visit.request.query_params,
    )


@router.post("/terms")
@shows_refusal_on(terms_page)
def save_terms(visit: Visit) -> Response:
    set_terms(
        visit.home,
        visit.person,
        title=visit.field("title"),
        time_zone=visit.field("time_zone").strip(),
        deadline=visit.field("deadline"),
        quota=forms.number(visit, "quota") or 0,
    )
    visit.site.title = terms(visit.home).title
    return visit.go_to("/organiser?saved")


@router.get("/grades")
def grades_page(visit: Visit) -> Response:
    return visit.page("organiser/grades.html", grades=grading.grades(visit.home, visit.person))


@router.get("/grades.csv")
def grades_file(visit: Visit) -> Response:
    return csv_download("grades.csv", grading.grades_csv(grading.grades(visit.home, visit.person)))


@router.get("/sources.zip")
def final_sources(visit: Visit) -> Response:
    write = partial(grading.write_final_sources, visit.home, require_organiser(visit.person))
    return zip_download(visit, "sources.zip", write)


@router.get("/log")
def log_page(visit: Visit, before: int | None = None) -> Response:
    acts = organising.acts(visit.home, visit.person, before=before)
    return visit.page("organiser/log.html", acts=acts, terms=terms(visit.home))
