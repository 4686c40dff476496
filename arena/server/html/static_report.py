"""Writes a tournament, match or duel as a static site, which needs no server."""

import shutil
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.contest import ArenaError, Home, TieReport, Tournament, find_round, review_endgame
from arena.contest.lifecycle.starting import conclusion
from arena.hosting.public import brackets, replays, tournaments
from arena.hosting.public.viewing import EVERY_SERIES, SHOW_FORMATS
from arena.server.html import bodies, projector
from arena.server.html.links import ReportLinks
from arena.server.html.rendering import STATIC, render

_ASSETS = (
    "icon.svg",
    "site.css",
    "figures.css",
    "table.css",
    "table.js",
    "replay.js",
    "chances.js",
    "projector.css",
    "projector.js",
)


def write_report(
    home: Home,
    name: str,
    folder: Path,
    *,
    most_rounds: int,
    with_reviews: bool = True,
    with_chances: bool = False,
    progress: Callable[[list[str]], Iterable[str]] = iter,
) -> int:
    """Write what the site shows a visitor of a tournament, and return the number of replays.

    A knockout's report holds all its results, but its front page has only the draw.
    """
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise ArenaError(f"{folder} already exists. Remove it, or choose another --out.")
    report = tournaments.public_report(home, name, unrestricted=True)
    name = report.tournament.name
    deciding = [tie.deciding_round for tie in report.ties.ties[::-1]] if report.ties else []
    chosen = replays.sample(home, name, filter(None, deciding + report.first_losses), most_rounds)
    is_show = report.tournament.format in SHOW_FORMATS
    links = ReportLinks(set(chosen))

    def write(file: str, template: str, **values: Any) -> None:
        html = render(
            f"public/{template}.html",
            frame="public/report_frame.html",
            assets="assets/",
            front="index.html",
            title=name,
            here=file,
            is_show=is_show,
            **values,
        )
        (folder / file).write_text(html, encoding="utf-8")

    (folder / "assets").mkdir(parents=True)
    for asset in _ASSETS:
        shutil.copyfile(STATIC / asset, folder / "assets" / asset)
    series = {}
    for round_id in progress(chosen):
        shown = replays.replay(home, round_id, unrestricted=True)
        series[shown.series.number] = shown.series
        review = review_endgame(shown.stored.record) if with_reviews else None
        body = bodies.replay(shown, links, review)
        chances = bodies.chances(shown.stored, range(len(shown.stored.bots) if with_chances else 0))
        page = f"{links.stem(round_id)}.html"
        write(page, "replay_page", heading=f"Round {round_id}", body=body, chances=chances)
        (folder / links.record(round_id)).write_text(bodies.record_file(shown.stored), "utf-8")
    listed = [series[number] for number in sorted(series)]
    write("series.html", "series", links=links, name=name, listed=listed, replays=len(chosen))
    if is_show and report.ties:
        _write_show(home, report.tournament, report.ties, links, write)
    else:
        verdict = [] if report.tournament.is_rated else conclusion(home, name)
        body = bodies.tournament(report, links, verdict)
        write("index.html", "figures_page", heading="Results", body=body)
    return len(chosen)


def _write_show(
    home: Home, facts: Tournament, ties: TieReport, links: ReportLinks, write: Callable[..., None]
) -> None:
    whole = brackets.Bracket(
        tournament=facts, report=ties, revealed=len(ties.ties), last_series=EVERY_SERIES
    )
    draw = replace(whole, report=brackets.as_revealed(ties, 0), revealed=0, last_series=0)
    write("index.html", "figures_page", heading="The draw", body=bodies.knockout(draw, links))
    write("results.html", "figures_page", heading="Results", body=bodies.knockout(whole, links))
    show = projector.show(
        whole, lambda tie: projector.played_round(find_round(home, str(tie.deciding_round)))
    )
    write(links.projector(facts.name), "projector", name=facts.name, show=show, reveal_at=None)
