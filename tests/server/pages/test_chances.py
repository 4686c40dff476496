"""On a hosted contest the graph of a bot's chances is for its own entry, within a share of time."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from arena import contest
from arena.cli.remote import login
from tests.in_process import playing_in_process
from tests.server.browser import open_browser
from tests.server.browsing import Client, site_of, stored_version
from tests.server.calling import service_alone, token_of
from tests.server.serving import joined
from tests.server.watched import settings

WASTEFUL = """
def play(view):
    return max(view.legal_moves, key=lambda it: bool(it.card) and it.card.suit == view.trump)
"""


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    with contest.Home(tmp_path_factory.mktemp("chances"), "") as home:
        members = {"ada": joined(home, "ada", "ace"), "olga": joined(home, "olga")}
        stored_version(home, "ace", WASTEFUL)
        short = replace(settings(series=2), rules=contest.Rules(points_to_win=1), seed="1")
        with playing_in_process():
            contest.run_tournament(home, ["ace", "lowest"], name="cup", settings=short)
        with site_of(home) as site:
            yield SimpleNamespace(home=home, members=members, port=site.serving.port)


def test_the_browser_graphs_the_readers_own_seat_and_a_mark_leads_to_the_better_move(hosted):
    url, stored = f"http://127.0.0.1:{hosted.port}", contest.find_round(hosted.home, "cup:2:1")
    costly = contest.winning_chances(stored, stored.bots.index("ace")).costly
    with open_browser() as browser:
        page = browser.new_page()
        cookie = {"name": "arena_session", "value": hosted.members["ada"].session, "url": url}
        page.context.add_cookies([cookie])
        page.goto(f"{url}/rounds/cup:2:1")
        page.get_by_text("Show the chance of winning").click()
        expect(page.locator(".chances p")).to_contain_text("that ace wins", timeout=120_000)
        expect(page.locator(".chances a")).to_have_count(len(costly))
        page.locator(".chances a").last.click()
        expect(page.locator("#own figcaption strong")).to_contain_text(f"{costly[-1].kind}. Better")
        expect(page.locator(".chances p")).to_contain_text(f"move {costly[-1].number}.")


def test_an_organiser_can_turn_it_off(hosted):
    form = {"title": "Cup", "time_zone": "UTC", "quota": "5"}
    with (
        Client(hosted.port, hosted.members["olga"]) as olga,
        Client(hosted.port, hosted.members["ada"]) as ada,
    ):
        assert "from 0 to 100" in olga.submit("/organiser/terms", analysis="101", **form).text
        olga.submit("/organiser/terms", analysis="0", **form)
        assert "chances.js" not in ada.get("/rounds/cup:1:1").text
        assert "turned analysis off" in ada.get("/rounds/cup:1:1/chances").text
        olga.submit("/organiser/terms", analysis="10", **form)
        assert "chances.js" in ada.get("/rounds/cup:1:1").text


def test_the_command_line_analyses_a_servers_rounds(hosted, home, cli):
    with service_alone(hosted.home) as (site, _):
        address, token = f"127.0.0.1:{site.serving.grpc_port}", token_of(hosted.home, "ada")
        login.save(home, login.Login(url=f"http://{address}", address=address, token=token))
        assert "ace in cup: 1 round" in cli("analyse", "cup", "--bot", "Ace", "--rounds", 1).stdout
