"""Renders the bodies of public pages. They are the same for every reader, so can be cached."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from arena import contest
from arena.contest import EndgameReview, Report, StoredRound, Tournament
from arena.contest.formats import FORMATS
from arena.contest.formats.knockout import SHOW_CAVEAT
from arena.contest.ranking.cross_table import corner
from arena.hosting.public.board import Board, BotFigures
from arena.hosting.public.brackets import Bracket
from arena.hosting.public.replays import Replay
from arena.hosting.public.tournaments import Listing
from arena.server.html import charts
from arena.server.html.frames import replay_frames
from arena.server.html.links import SITE, Links
from arena.server.html.rendering import render
from arena.text import seat_names

PROGRESS = Markup("<!--progress-->")
"""A body holds this where its `progress` goes, which is renewed more often than its ratings."""


def ranking(board: Board) -> str:
    return _body("ranking", SITE, board=board)


def tournaments(listing: Listing) -> str:
    return _body("tournaments", SITE, listing=listing)


def progress(shown: Sequence[Tournament], named: bool) -> str:
    """Return a line for each tournament that says how far it is, with its name if `named`."""
    return _body("progress", SITE, tournaments=shown, named=named)


def bot(board: Board, figures: BotFigures) -> str:
    return _body("bot", SITE, board=board, bot=figures)


def tournament(report: Report, links: Links = SITE, verdict: Sequence[str] = ()) -> str:
    shown = corner(report.cross_table, len(report.standings), charts.MOST_CROSSED)
    rows = list(charts.cross_rows(report, shown, links)) if any(shown.rows) else []
    return _body(
        "tournament", links, report=report, rows=rows, columns=shown.columns, verdict=verdict
    )


def knockout(bracket: Bracket, links: Links = SITE) -> str:
    return _body("knockout", links, bracket=bracket, SHOW_CAVEAT=SHOW_CAVEAT)


def replay(shown: Replay, links: Links = SITE, review: EndgameReview | None = None) -> str:
    stored, mirrors = shown.stored, shown.mirrors

    def playing(each: StoredRound) -> dict[str, Any]:
        names, frames = seat_names(each.bots), None
        if each is stored or not links.can_fetch:  # a mirror's are fetched when it is asked for
            frames = [vars(frame) for frame in replay_frames(each.record, names)]
        return {"link": links.round(each.id), "names": names, "frames": frames}

    data = {"rounds": [playing(each) for each in (stored, *mirrors)]}
    return _body(
        "replay",
        links,
        stored=stored,
        mirrors=mirrors,
        names=seat_names(stored.bots),
        series=shown.series,
        record=None if links.can_fetch else record_file(stored),
        has_review=review or links.review(stored.id),
        data=as_attribute(data | {"review": review and vars(review)}),
    )


def chances(stored: StoredRound, seats: Iterable[int]) -> list[dict[str, Any]]:
    """Work out what `chances.js` draws for these seats, which takes about a second for each."""
    judged = (contest.winning_chances(stored, seat) for seat in seats)
    return [
        {"seat": it.seat, "before": it.before, "result": it.result, "remarks": it.remarks}
        for it in judged
    ]


def record_file(stored: StoredRound) -> str:
    """Return the JSON that `arena debug` needs. A seed that is not the reader's own is null."""
    seeds = [stored.seat_seeds.get(seat) for seat in range(len(stored.bots))]
    return json.dumps(stored.to_json() | {"score": stored.score, "seat_seeds": seeds}) + "\n"


def as_attribute(data: object) -> Markup:
    """Return JSON for an attribute in single quotes, where its double ones need no escape."""
    return htmlsafe_json_dumps(data, separators=(",", ":"))


def _body(name: str, links: Links, **values: Any) -> str:
    shared: dict[str, Any] = {"links": links, "Scale": charts.Scale, "PROGRESS": PROGRESS}
    return render(f"public/{name}.html", FORMATS=FORMATS, **shared | values)
