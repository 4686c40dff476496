"""A knockout on the site: its start, its secrecy, and its show on a projector."""

import json
import re
from types import SimpleNamespace

import grpc
import pytest
from playwright.sync_api import expect

from arena import contest
from arena.hosting.access import CONSOLE
from arena.hosting.contestant import entries
from arena.hosting.organiser import log, organising, revealing
from arena.hosting.public import brackets, viewing
from arena.hosting.queues.play_queue import PlayQueue
from arena.server import limits
from arena.server.service.grpc_server import contest_service
from arena.v1 import contest_pb2 as pb
from arena.wire import CHANNEL_OPTIONS
from tests.in_process import in_process, playing_in_process
from tests.server import calling
from tests.server.browser import PHONE, open_browser
from tests.server.browsing import Client, alert, site_of, stored_version
from tests.server.pages.test_every_route import PAGES
from tests.server.serving import joined, yes
from tests.server.watched import data_in, fits_its_window

pytestmark = pytest.mark.filterwarnings("ignore:Seeded last")

LONG = "Непобедимый электрический самовар имени Ивана Ивановича Петрова"
BOTS = ("ace", "bee", LONG)
SOURCE = """
def play(view):
    view.note("my own note")
    luck = [view.rng.random() for _ in range({})][-1]
    if luck < 0.004:
        raise ValueError("my own fault")
    return view.legal_moves[int(luck * len(view.legal_moves))]
"""
SEED = "9f2c41d7be08a356e7104cd92b6fa83-1"
"""With it, a tie needs extra pairs, ace has a fault, and the grand final is reset."""
CALLS = {
    "GetTerms": [pb.GetTermsRequest()],
    "GetEntry": [pb.GetEntryRequest()],
    "ListBots": [pb.ListBotsRequest()],
    "GetRankings": [pb.GetRankingsRequest(tournament=it) for it in (None, "night")],
    "GetLogs": [pb.GetLogsRequest(bot="ace", tournament=it, limit=9) for it in (None, "night")],
    "Export": [pb.ExportRequest(tournament="night")],
    "GetRound": [pb.GetRoundRequest(id=f"night:{series}:1") for series in (1, 9, 999)],
}
EACH_FITS_ITS_ROW = "all => all.every(it => it.offsetHeight <= it.parentNode.offsetHeight)"
TELL_OF_NO_PLAY = {"SignIn", "SignOut", "SendUpload", "GetUpload", "ChooseFinal", "Play"}


def enter_bots(home, names):
    organising.set_ladder(home, CONSOLE, False)
    (home.path / "arena.toml").write_text('rules = "basic,points_to_win=1"\nmove_time = "30s"\n')
    members = [joined(home, f"author{at}", name) for at, name in enumerate(names)]
    for draws, name in enumerate(names, 1):
        stored_version(home, name, SOURCE.format(draws))
    return members


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    with (
        contest.Home(tmp_path_factory.mktemp("night"), "") as home,
        site_of(home, grpc_port=0) as site,
        contest_service(site) as port,
        grpc.insecure_channel(f"127.0.0.1:{port}", CHANNEL_OPTIONS) as channel,
        Client(site.serving.port) as visitor,
        Client(site.serving.port, enter_bots(home, BOTS)[0]) as author,
        Client(site.serving.port, presenter := joined(home, "olga")) as organiser,
    ):
        it = SimpleNamespace(
            home=home,
            site=site,
            visitor=visitor,
            author=author,
            organiser=organiser,
            presenter=presenter,
            caller=calling.Client(channel, calling.token_of(home, "author0")),
        )
        double = contest.Knockout(double=True)
        organising.start_tournament(home, CONSOLE, name="night", series=2, seed=SEED, ties=double)
        it.before_play = all_that_is_told(it)
        it.too_early = organiser.submit("/tournaments/night/projector", tie=2)
        with playing_in_process():
            PlayQueue(home, workers=1).play_next()
        contest.close(home, "night")
        it.report = contest.tie_report(home, "night")
        yield it


@pytest.fixture
def night(played):
    revealing.set_revealed(played.home, CONSOLE, "night", False, yes)
    played.site.rates = limits.RateLimiter()
    return played


def all_that_is_told(night):
    """The answer of every page and call, to a visitor and to a contestant."""
    night.site.leaderboard.clear()
    values = {"name": "night", "bot": "ace", "language": "python", "version": 1}
    values |= dict.fromkeys(("game_id", "token", "number"), 0)
    addresses = {
        route.replace("/bots/{name}", "/bots/{bot}").format(
            **values, round_id=f"night:{series}:1", tie=tie
        )
        for route in PAGES
        for series, tie in ((1, 2), (9, 5), (999, 6))
    }
    told = {}
    for who in ("visitor", "author"):
        for address in addresses:
            answer = getattr(night, who).get(address)
            text = re.sub(r'name="(csrf|once)" value="\w+"|as of .*', "", answer.text)
            is_zip = answer.headers.get("content-type") == "application/zip"  # dated as it is made
            told[who, address] = answer.status_code, is_zip or text
    for name, requests in CALLS.items():
        for at, request in enumerate(requests):
            try:
                told[name, at] = list(night.caller.open(name, [request]))
            except grpc.RpcError as error:
                told[name, at] = error.code(), error.details()
    return told


def test_no_page_or_call_changes_by_the_play_of_a_knockout_until_it_is_revealed(night):
    assert set(calling.METHODS) == {*CALLS, *TELL_OF_NO_PLAY}
    assert night.report.ties[-1].stage == "Grand final, reset"
    assert any(tie.extra_pairs for tie in night.report.ties)
    assert all_that_is_told(night) == night.before_play
    assert "to be revealed" in night.before_play["visitor", "/tournaments"][1]
    assert night.before_play["visitor", "/tournaments/night/export"][0] == 403
    assert night.before_play["Export", 0][0] == grpc.StatusCode.PERMISSION_DENIED
    assert "Download the export" not in night.before_play["visitor", "/tournaments/night"][1]
    assert "night is not finished" in alert(night.too_early)

    asked = night.organiser.press("/organiser/tournaments/revealed", tournament="night", turn="on")
    assert night.organiser.go_on(asked).status_code == 303
    page = night.visitor.get("/tournaments/night").text
    assert all(it in page for it in (SEED, "A bracket is a show", night.report.ties[1].explanation))
    assert "my own fault" in night.author.get("/faults/ace").text
    assert night.caller.status("GetRankings", CALLS["GetRankings"][1])[0] == "OK"
    exported = night.visitor.get("/tournaments/night/export").text.splitlines()
    assert len(exported) == len(list(contest.export(night.home, "night")))
    assert contest.rankings(night.home) == []


def test_each_tie_opens_its_own_result_and_rounds_and_no_others(night):
    ties, visitor = night.report.ties, night.visitor
    for tie in ties[1:-1]:
        assert (
            night.author.submit("/tournaments/night/projector", tie=tie.number).status_code == 403
        )
        assert night.organiser.submit("/tournaments/night/projector", tie=tie.number).is_success
        shown = data_in(visitor.get("/tournaments/night/projector").text, "show")
        winners = [it.winner if it.number <= tie.number else None for it in ties]
        assert [it["winner"] for it in shown["ties"]] == winners[: 5 + (tie is ties[-2])]
        assert (shown["winner"], shown["places"]) == (None, [])
        last = max(tie.series)
        assert visitor.get(f"/rounds/night:{last}:1").status_code == 200
        assert visitor.get(f"/rounds/night:{last + 1}:1").status_code == 403
        assert visitor.get(f"/tournaments/night/projector/{tie.number + 1}").status_code == 404
        assert f"night:{last + 1}:" not in visitor.get("/tournaments/night/series").text
        exported = list(night.caller.open("Export", CALLS["Export"]))
        assert json.loads(exported[-1].records[-1])["series"] == last
    assert "my own fault" not in night.author.get("/faults/ace").text
    assert SEED not in visitor.get("/tournaments/night").text


def test_a_presenter_reveals_the_bracket_by_key_and_a_report_does_so_from_disk(
    night, cli, tmp_path
):
    first, second = night.report.ties[1:3]
    url = f"{night.site.serving.url}/tournaments/night"
    cli("report", "night", "--rounds", 1, "--no-reviews", "--home", night.home.path)

    def press(page, *keys):
        for key in keys:
            page.keyboard.press(key)

    def watch_the_first_tie(page):
        press(page, "Space")
        expect(page.locator(".tie.current .name")).to_have_text([it.bot for it in first.sides])
        expect(page.locator(".won")).to_have_count(0)
        assert page.locator(".side .name").evaluate_all(EACH_FITS_ITS_ROW)
        expect(page.locator(".banner .name", has_text="bee")).to_have_css("--fit", "1")
        press(page, "PageDown")
        expect(page.locator(".graph .score")).to_have_text(["50%", "50%"], timeout=60_000)
        assert brackets.bracket(night.home, "night").revealed == 0
        while not page.locator(".verdict").count():
            page.clock.run_for(60_000)
        expect(page.locator(".graph .side", has_text="100%")).to_contain_text(first.winner)
        edge = 0 if "100%" in page.locator(".graph .side").first.inner_text() else 100
        for line in page.locator(".graph polyline").all():
            assert line.get_attribute("points").endswith(f" 100,{edge}")
        expect(page.locator(".verdict")).to_contain_text(first.explanation)

    with open_browser() as browser:
        page = browser.new_page(viewport=PHONE, reduced_motion="reduce")
        page.clock.install()
        page.clock.pause_at(2**32)
        page.goto((tmp_path / "night-report/index.html").as_uri())
        assert first.explanation not in page.content()
        assert fits_its_window(page)
        page.get_by_role("link", name="Open the show").click()
        page.wait_for_url("**#start")
        page.set_viewport_size({"width": 1280, "height": 720})
        watch_the_first_tie(page)
        press(page, *["ArrowRight"] * 16)
        expect(page.locator(".champion .name")).to_have_text(night.report.winner)

        session = {"name": "arena_session", "value": night.presenter.session}
        page.context.add_cookies([session | {"url": night.site.serving.url}])
        page.goto(f"{url}/projector#winner")
        with page.expect_response(lambda it: it.request.method == "POST"):
            watch_the_first_tie(page)
        press(page, "ArrowRight", "ArrowRight")
        page.reload()
        expect(page.locator(".tie.current h2")).to_contain_text(second.stage)
        press(page, "PageUp")
        expect(page.locator(".tie.current .won")).to_contain_text(first.winner)
        assert brackets.bracket(night.home, "night").revealed == first.number

        page.context.clear_cookies()
        page.goto(f"{url}/projector")
        press(page, "Space")
        expect(page.locator(".banner")).to_contain_text("not revealed yet")


@in_process
def test_a_ties_extra_pairs_wait_for_its_stage_since_their_numbers_tell_of_other_ties(home):
    short = contest.Settings(series=2, rules=contest.Rules(points_to_win=1))
    twins, level = ["lowest:twin=1..4"], contest.Knockout(extra_pairs=1)
    contest.run_tournament(home, twins, name="level", format=level, settings=short)
    assert contest.tie_report(home, "level").ties[0].series == (1, 2, 5, 6)
    for tie, last in ((1, 2), (2, 8)):
        revealing.reveal(home, CONSOLE, "level", tie)
        assert {it.series for it in viewing.export(home, "level")} == set(range(1, last + 1))


@in_process
def test_the_form_starts_knockouts_and_a_swiss_with_the_versions_that_count(home):
    author, *_ = enter_bots(home, ["ace", "bee", "cat"])
    stored_version(home, "ace", SOURCE.format(9))
    entries.choose_final(home, author.person, 1)
    stored_version(home, "bench")
    organising.set_staff(home, CONSOLE, "bench", True)
    with site_of(home) as site, Client(site.serving.port, joined(home, "olga")) as olga:

        def start(title, kind="knockout", **fields):
            path = "/organiser/tournaments/ties"
            return olga.submit(path, title=title, format=kind, length=2, **fields)

        def versions(name):
            return {it.name: it.version for it in contest.report(home, name).standings}

        start("open", "swiss", stages=2)
        organising.set_frozen(home, CONSOLE, True, yes)
        start("frozen")
        organising.start_tournament(home, CONSOLE, name="graded", series=2, is_final=True)
        assert "graded is not finished" in alert(start("early", seeding="graded"))
        while PlayQueue(home, workers=1).play_next():
            pass
        start("top", "double", seeding="graded", top=2)
        assert versions("open") == {"ace": 2, "bee": 1, "cat": 1}
        assert versions("frozen") == {"ace": 1, "bee": 1, "cat": 1}
        best = [it.name for it in contest.rankings(home, "graded") if not it.is_staff]
        assert [it.bot for it in contest.tie_report(home, "top").ties[0].sides] == best[:2]

        assert "give away" in alert(start("second", seeding="frozen"))
        assert "Leave Stages empty" in alert(start("staged", stages=2))
        assert "The format is" in alert(start("odd", "league"))
        for act, refusal in (("final", "The grades cannot"), ("close", "not all revealed")):
            refused = olga.submit(f"/organiser/tournaments/{act}", tournament="frozen")
            assert refusal in alert(refused)
        table = olga.get("/tournaments/open").text.partition('class="swiss"')[2]
        places = [it.bot for it in contest.tie_report(home, "open").places]
        assert re.findall(r'<th scope="row">(\w+)</th>', table)[:3] == places

        organising.cancel_tournament(home, CONSOLE, "top", yes)
        assert olga.get("/tournaments/top").status_code == 404
        log.undo(home, CONSOLE, log.acts(home, CONSOLE)[0].number, yes)
        assert olga.get("/tournaments/top").status_code == 200
