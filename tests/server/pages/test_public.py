import io
import re
import zipfile
from contextlib import closing
from dataclasses import replace

import httpx
import pytest
from playwright.sync_api import expect

from arena import contest
from arena.hosting import terms
from arena.hosting.access import CONSOLE
from arena.hosting.organiser import organising
from arena.hosting.public import board, tournaments
from arena.hosting.public.history import rating_history
from arena.server.background.leaderboard_cache import LeaderboardCache
from arena.server.html import bodies
from tests.in_process import in_process
from tests.server.browser import PHONE, open_browser
from tests.server.serving import GOOD_BOT, eventually, serving
from tests.server.watched import KETTLE, SECRET, SEED, fits_its_window, settings, watched_home

PAGES = ["/", "/tournaments", "/tournaments/cup", "/tournaments/five", "/tournaments/cup/series"]
PAGES += [f"/bots/{KETTLE}", "/bots/kite", "/rules", "/play", "/rounds/five:1:1"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(watched_home(tmp_path_factory)) as server:
        yield server


@pytest.fixture
def visitor(server):
    with httpx.Client(base_url=server.url, timeout=120) as client:
        yield client


@pytest.fixture
def own_home(tmp_path_factory):
    with contest.Home(watched_home(tmp_path_factory)) as home:
        yield home


def rows(html):
    """The words of each row of the first table."""
    body = html.partition("<tbody>")[2].partition("</tbody>")[0]
    return [re.sub(r"<[^>]*>", " ", row).split() for row in body.split("</tr>")[:-1]]


def test_the_ranking_joins_twins_as_too_close_to_call_and_gives_their_span(visitor):
    first, second, third = rows(visitor.get("/").text)
    assert (first[0], second[:2], third[:2]) == ("1", ["≈", "2"], ["3", "kite"])
    assert "1\N{EN DASH}2" in first and "1\N{EN DASH}2" in second


def test_every_link_on_the_public_pages_leads_somewhere(visitor):
    pages = "".join(visitor.get(path).raise_for_status().text for path in PAGES)
    links = {link.replace("&amp;", "&") for link in re.findall(r'(?:href|src)="(/[^"#]*)', pages)}
    replays = sorted(link for link in links if re.fullmatch(r"/rounds/[^/]*", link))
    links -= set(replays[10:])
    assert len(links) > 30
    assert [link for link in links if visitor.get(link).status_code != 200] == []


def test_no_page_gives_away_an_open_seed_or_the_log_of_a_fault(server, visitor):
    report = contest.report(server.home, "cup")
    assert SECRET in report.faults[0].explanation
    pages = "".join(visitor.get(path).text for path in PAGES)
    pages += visitor.get(f"/rounds/{report.faults[0].round_id}").raise_for_status().text
    assert report.tournament.seed_hash in pages
    assert SEED not in pages and SECRET not in pages


def test_a_bots_page_has_its_record_against_each_opponent_and_rounds_that_it_lost(server, visitor):
    html = visitor.get("/bots/KITE").text
    report = contest.report(server.home, "cup")
    ahead = report.rounds_ahead
    assert [row[-2] for row in rows(html)] == [
        f"{ahead[2][other]}\N{EN DASH}{ahead[other][2]}" for other in (0, 1)
    ]
    losses = [contest.find_round(server.home, it) for it in re.findall(r'"/rounds/([^"]*)', html)]
    assert {lost.bots[lost.record.outcome.loser] for lost in losses} == {"kite"}
    assert 'class="history"' in html


def test_the_series_of_a_pairing_are_listed_from_any_number(server, visitor):
    met = {it.series for it in contest.export(server.home, "cup") if "anvil" not in it.bots}
    asked = {"bot": "kite", "against": KETTLE, "first": min(met) + 1}
    listed = rows(visitor.get("/tournaments/cup/series", params=asked).text)
    assert [int(row[0]) for row in listed] == sorted(met)[1:]


@pytest.mark.parametrize(
    "path",
    [
        "/bots/<b>x",
        "/tournaments/<b>x",
        "/tournaments/<b>x/export",
        "/tournaments/cup/series?bot=<b>x",
        "/tournaments/cup/series?first=99999999999999999999999",
        "/starters/<b>x.zip",
        "/rounds/<b>x",
        "/rounds/cup:1:0",
        "/rounds/cup:0:1",
        "/rounds/cup:999:1/record",
        "/rounds/cup:1:99/review",
    ],
)
def test_what_does_not_exist_is_not_found_and_its_name_stays_text(visitor, path):
    answer = visitor.get(path)
    assert answer.status_code == 404
    assert "<b>x" not in answer.text


def test_the_export_is_that_of_the_command(server, visitor, cli):
    exported = cli("export", "cup", "--home", server.home.path).stdout
    assert visitor.get("/tournaments/cup/export").text == exported


def test_a_downloaded_starter_is_what_arena_new_writes(visitor, tmp_path):
    archive = zipfile.ZipFile(io.BytesIO(visitor.get("/starters/python.zip").content))
    written = contest.new_bot(tmp_path / "new") / "bot.py"
    assert archive.read("my-bot/bot.py") == written.read_bytes()
    offered = re.findall(r'href="/starters/([\w-]+)\.zip"', visitor.get("/rules").text)
    assert offered == ["python", "javascript", "java", "rust", "go", "cpp", "cpp-grpc"]


def test_the_pages_fit_a_phone_and_the_ranking_refreshes_itself(server, visitor):
    with open_browser() as browser:
        page = browser.new_page(viewport=PHONE)
        for path in PAGES:
            page.goto(server.url + path)
            assert fits_its_window(page), path
        page.clock.install()
        page.goto(server.url)
        page.get_by_role("link", name="kite").focus()
        deadline = "2099-03-01 17:00"
        terms.set_terms(
            server.home, CONSOLE, title="A", time_zone="UTC", deadline=deadline, quota=5
        )
        eventually(lambda: deadline in visitor.get("/").text)
        page.clock.fast_forward(5000)
        expect(page.locator(".notice")).to_contain_text(deadline, timeout=60_000)
        expect(page.get_by_role("link", name="kite")).to_be_focused()


def test_staff_take_no_place_and_the_disqualified_are_marked(own_home):
    organising.set_staff(own_home, CONSOLE, "anvil", True)
    organising.set_disqualified(own_home, CONSOLE, "kite", True)
    listed = rows(bodies.tournament(tournaments.public_report(own_home, "cup")))
    staff, kettle, kite = (
        next(row for row in listed if name in row) for name in ("anvil", "Чайник", "kite")
    )
    assert "staff" in staff and "1" not in staff and "1" in kettle
    assert "disqualified" in kite
    now = board.board(own_home)
    assert "kite" not in bodies.ranking(now)
    assert "disqualified" in bodies.bot(now, now.bots["kite"])


def test_the_refresh_of_the_board_records_ratings_and_reading_it_does_not(own_home):
    assert board.board(own_home).bots["anvil"].history == []
    assert not rating_history(own_home)
    with closing(LeaderboardCache(own_home)) as cache:
        anvil = cache.wait_for(None).value.bots["anvil"]
        assert [point.mu for point in anvil.history] == [anvil.standing.mu]
        cache.clear()
        assert cache.wait_for(None).value.bots["anvil"].history == anvil.history
    assert board.board(own_home).bots["anvil"].history == anvil.history


def test_a_large_cross_table_stays_light_and_names_its_circles_as_text(own_home):
    report = tournaments.public_report(own_home, "cup")
    bots = [replace(report.standings[0], label=f"<i>{at}") for at in range(100)]
    rout = report.cross_table.cells[0, 2]
    cells = {(one, other): rout for one in range(100) for other in range(100) if one != other}
    crossed = contest.CrossTable(cells=cells, circles=[(0, 1, 2)])
    large = replace(report, standings=bots, cross_table=crossed, first_losses=[None] * 100)
    html = bodies.tournament(large)
    assert html.count("<td class=s6>") == 9900
    assert len(html) < 350_000
    assert "<b>&lt;i&gt;2</b> beats <b>&lt;i&gt;0</b>" in html and "<i>0" not in html


def test_an_empty_contest_says_how_to_begin(home):
    empty = board.board(home)
    assert "No bot has been entered yet" in bodies.ranking(empty)
    assert "No tournament has begun" in bodies.tournaments(tournaments.listing(home))


def test_a_bot_that_was_never_first_or_last_at_a_large_table_has_a_page(own_home):
    (own_home.path / "arena.toml").write_text("players = 3")
    cup = contest.rankings(own_home, "cup")[0]
    now = board.board(own_home)
    assert now.bots["anvil"].record.rounds_won == now.bots["anvil"].record.rounds_lost == 0
    assert "First out <b>0</b>" in bodies.bot(now, replace(now.bots["anvil"], standing=cup))


def test_the_rules_and_a_tournament_show_a_time_bank(server, visitor, own_home):
    assert "Time bank" not in visitor.get("/rules").text
    (file := server.home.path / "arena.toml").write_text('time_bank = "10s+50ms"')
    page = visitor.get("/rules").text
    file.unlink()
    assert "10 s a round, for moves that take longer. Each move adds 50 ms" in page
    report = contest.report(own_home, "cup")
    banked = replace(report.tournament, limits=contest.Limits(time_bank=10, time_increment=0.05))
    assert "and a bank of 10 s + 50 ms" in bodies.tournament(replace(report, tournament=banked))


@in_process
def test_a_new_version_does_not_show_the_losses_of_the_one_before(own_home, tmp_path):
    assert board.board(own_home).bots["kite"].losses
    (tmp_path / "kite.py").write_text(GOOD_BOT)
    contest.submit(own_home, tmp_path / "kite.py", settings=settings())
    assert board.board(own_home).bots["kite"].losses == []


def test_logging_in_to_a_local_site_without_its_scheme_says_what_to_type(server, cli):
    assert f"Try {server.url}." in cli("login", server.url.removeprefix("http://"), exits=1).stderr
