"""The public pages follow whatever is done to a contest, also by a command beside the server."""

import pytest
from playwright.sync_api import expect

from arena import contest
from arena.contest.lifecycle.changing import add_to
from arena.hosting import terms
from arena.hosting.access import CONSOLE
from arena.hosting.organiser import organising
from arena.hosting.public.stamps import change_stamp
from arena.server.background import leaderboard_cache
from tests.contest.ranking.test_ranking import ANN, BOB, store
from tests.in_process import in_process
from tests.server.browser import PHONE, open_browser
from tests.server.browsing import Client, site_of, stored_version
from tests.server.serving import GOOD_BOT
from tests.server.watched import KETTLE, SEED, fits_its_window, watched_home


@pytest.fixture
def watched(tmp_path_factory):
    with contest.Home(watched_home(tmp_path_factory)) as home:
        yield home


def test_every_act_changes_the_stamps_of_the_board_and_of_a_report(watched):
    home = watched
    acts = {
        "extend": lambda: add_to(home, "cup", (), 2, None),
        "wrap up": lambda: contest.wrap_up(home, "cup"),
        "close": lambda: contest.close(home, "cup"),
        "reuse its seed": lambda: store(home, [ANN, BOB], None, seed=SEED),
        "upload": lambda: stored_version(home, "kite"),
        "withdraw": lambda: contest.withdraw(home, "kite"),
        "disqualify": lambda: organising.set_disqualified(home, CONSOLE, "kite", True),
        "make staff": lambda: organising.set_staff(home, CONSOLE, "anvil", True),
        "change the rules": lambda: (home.path / "arena.toml").write_text("players = 3"),
        "change the terms": lambda: terms.set_terms(
            home, CONSOLE, title="A", time_zone="UTC", deadline="", quota=5
        ),
        "cancel": lambda: organising.cancel_tournament(home, CONSOLE, "five"),
    }
    for name, act in acts.items():
        pages = (None, "five" if name == "cancel" else "cup")
        before = [change_stamp(home, page) for page in pages]
        assert before == [change_stamp(home, page) for page in pages], name
        act()
        for page, old in zip(pages, before, strict=True):
            assert change_stamp(home, page).settled != old.settled, (name, page)


@in_process
def test_the_pages_follow_commands_and_say_why_a_bot_has_no_place(watched, monkeypatch):
    monkeypatch.setattr(leaderboard_cache, "LEAST_AGE_SECONDS", 0)
    monkeypatch.setattr(leaderboard_cache, "REST_FACTOR", 0)
    monkeypatch.setattr(leaderboard_cache, "PATIENCE_SECONDS", 600)
    with open_browser() as browser, site_of(watched) as site, Client(site.serving.port) as client:
        page = browser.new_page(viewport=PHONE, base_url=site.serving.url)
        main, places = page.locator("main"), page.locator(".place span")

        def visit(path):
            page.goto(path)
            assert fits_its_window(page), path

        page.clock.install()
        visit("/tournaments/cup")
        contest.extend(watched, "cup", ["lowest"])
        contest.close(watched, "cup")
        page.clock.fast_forward(5000)
        expect(main).to_contain_text(SEED, timeout=60_000)
        expect(main).to_contain_text("48 of 48 series")
        expect(page.locator("select[name=against]")).to_contain_text("lowest")

        visit("/bots/kite")
        record = page.locator(".opponents").inner_text()
        contest.withdraw(watched, "kite")
        stored_version(watched, KETTLE, f"{GOOD_BOT}# new\n")
        visit("/bots/kite")
        expect(page.locator("h1")).to_contain_text("withdrawn")
        assert sorted(page.locator(".opponents").inner_text().split()) == sorted(record.split())
        visit("/")
        expect(places).to_have_text(["1", "\N{EN DASH}"])
        expect(page.locator(".medal-1, .medal-2")).to_have_count(1)
        expect(main).to_contain_text("Version 2 has no rated rounds yet. Version 1 is rated 2")
        expect(main).to_contain_text("against earlier versions and withdrawn bots too")

        (watched.path / "arena.toml").write_text('rules = "perevodnoy"')
        visit("/")
        expect(places).to_have_text(["\N{EN DASH}"] * 2)
        expect(page.locator(".notice")).to_contain_text("starts afresh")
        visit("/bots/anvil")
        expect(page.locator(".notice")).to_contain_text("The rules in force are perevodnoy")
        expect(main).to_contain_text("The last was under basic rules.")

        assert client.get("/tournaments/five").status_code == 200
        organising.cancel_tournament(watched, CONSOLE, "five")
        assert client.get("/tournaments/five").status_code == 404
        page.close()
