"""Serves a contestant's own pages."""

from functools import partial

from fastapi.responses import Response

from arena.contest.reports.fault_logs import summaries
from arena.contest.roster.status import status_of
from arena.hosting.contestant import entries, uploads
from arena.hosting.course.feedback import Feedback
from arena.hosting.course.practice import standings
from arena.hosting.public import viewing
from arena.hosting.terms import MAX_UPLOAD_BYTES, terms
from arena.server.web.downloads import zip_download
from arena.server.web.visit import FormRouter, Visit

router = FormRouter()

SHOWN_FAULTS = 30


@router.get("/entry")
def entry_page(visit: Visit) -> Response:
    # The uploads first: one that shows as accepted then has its version on the page too.
    queue = uploads.uploads(visit.home, visit.person)
    entry = entries.own_entry(visit.home, visit.person)
    return visit.page(
        "entry/entry.html",
        uploads=queue,
        entry=entry,
        bot=status_of(visit.home, entry.alias),
        terms=terms(visit.home),
        quota=uploads.own_quota(visit.home, visit.person),
        max_bytes=MAX_UPLOAD_BYTES,
        standings=standings(visit.home, visit.person),
        feedback=Feedback(visit.home),
    )


@router.form("/entry/uploads", entry_page)
def upload(visit: Visit) -> Response:
    uploads.receive(
        visit.home,
        visit.person,
        *visit.file(),
        only_check=bool(visit.field("only_check")),
        received_at=visit.received_at,
    )
    return visit.go_to("/entry#uploads")


@router.form("/entry/alias", entry_page)
def choose_alias(visit: Visit) -> Response:
    entries.choose_alias(visit.home, visit.person, visit.field("alias"))
    return visit.go_to("/entry")


@router.form("/entry/final", entry_page)
def choose_final(visit: Visit) -> Response:
    entries.choose_final(visit.home, visit.person, visit.number("version"))
    return visit.go_to("/entry#versions")


@router.get("/faults/{bot}")
def faults_page(visit: Visit, bot: str) -> Response:
    logs = viewing.logs(visit.home, visit.person, bot, limit=SHOWN_FAULTS)
    return visit.page(
        "entry/faults.html",
        bot=bot,
        logs=logs,
        has_replay=partial(viewing.is_public_round, visit.home),
        most=SHOWN_FAULTS,
        summaries=summaries(logs, SHOWN_FAULTS),
        terms=terms(visit.home),
    )


@router.get("/sources/{bot}/{version}")
def source(visit: Visit, bot: str, version: int) -> Response:
    write = partial(entries.write_source, visit.home, visit.person, bot, version)
    return zip_download(visit, f"{bot}@{version}.zip", write)
