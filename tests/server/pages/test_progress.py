"""The site follows a tournament as it is played."""

import signal
import subprocess
import sys
import time
from contextlib import closing

import pytest
from playwright.sync_api import expect

from arena import contest
from arena.contest.tournament import catalog
from arena.hosting.access import CONSOLE
from arena.hosting.organiser import organising
from arena.server.background import leaderboard_cache
from arena.store.home import database_of
from tests.server.browser import PHONE, open_browser
from tests.server.browsing import Client, site_of, stored_version
from tests.server.serving import THINKING_BOT, eventually, joined
from tests.server.watched import fits_its_window

PUBLIC = ["/", "/tournaments", "/tournaments/cup"]


@pytest.fixture
def queued(home):
    organising.set_ladder(home, CONSOLE, False)
    for name in ("one", "two"):
        stored_version(home, name)
    organising.start_tournament(home, CONSOLE, name="cup", series=1000)


def publish(home, **values):
    with database_of(home).writing() as session:
        catalog.find(session, "cup").sqlmodel_update(values)


def test_a_commands_tournament_moves_on_every_page_and_can_be_handed_over(home, tmp_path):
    organiser = joined(home, "teacher@example.org")
    (tmp_path / "thinks.py").write_text(THINKING_BOT)
    words = ["tournament", "run", tmp_path / "thinks.py", "lowest", "--name=cup", "--series=4000"]
    words += ["--workers=1", "--move-time=30s", "--home", home.path]
    with (
        open_browser() as browser,
        site_of(home) as site,
        subprocess.Popen([sys.executable, "-m", "arena", *words], stderr=subprocess.PIPE) as run,
    ):
        try:
            page, url = browser.new_page(viewport=PHONE), site.serving.url
            page.context.add_cookies(
                [{"name": "arena_session", "value": organiser.session, "url": url}]
            )
            eventually(lambda: any(each.series_in_play for each in contest.tournaments(home)))
            for path in [*PUBLIC, "/organiser/play"]:
                page.goto(url + path)
                expect(page.locator(".badge", has_text="playing")).to_be_visible()
                figures = page.get_by_text("of 4,000 series")
                expect(figures).to_contain_text(" left")
                assert fits_its_window(page), path
            expect(figures).not_to_have_text(figures.inner_text(), timeout=60_000)
            expect(page.get_by_role("button", name="Pause", exact=True)).to_have_count(0)
            for playing in (True, False):
                with pytest.raises(contest.ArenaError, match="being played by a command"):
                    organising.set_playing(home, CONSOLE, "cup", playing)
            run.send_signal(signal.SIGTERM)
            said = run.communicate(timeout=60)[1].decode()
        finally:
            run.kill()
        stored = contest.tournaments(home)[0].series_done
        assert f"Stopped. {stored:,} series are stored. Go on with" in said
        assert run.returncode == 143
        page.get_by_role("button", name="Resume").click()
        expect(page.locator(".badge", has_text="queued")).to_be_visible(timeout=60_000)
        page.close()


def test_progress_moves_while_the_ratings_rest(home, queued, monkeypatch):
    monkeypatch.setattr(leaderboard_cache, "LEAST_AGE_SECONDS", 0)
    monkeypatch.setattr(leaderboard_cache, "REST_FACTOR", 0)
    monkeypatch.setattr(leaderboard_cache, "PLAY_AGE_SECONDS", 600)
    with site_of(home) as site, Client(site.serving.port) as client:
        ratings = set()
        for tick in (3, 4, 5):
            live = {"series_in_play": tick, "seconds_left": 60 * tick, "seconds_played": tick}
            publish(home, heard_at=time.time() + 600, **live)
            for path in PUBLIC:
                said = f"0 of 1,000 series, {tick} more in play, about {tick} min left"
                assert said in client.get(path).text, path
            ratings.add(site.leaderboard.wait_for(None).value.at)
        assert len(ratings) == 1
        publish(home, heard_at=None)
        eventually(lambda: site.leaderboard.wait_for(None).value.at not in ratings)
        assert all(">queued<" in client.get(path).text for path in PUBLIC)


def test_new_results_renew_ratings_that_are_old_enough(home, queued, monkeypatch):
    monkeypatch.setattr(leaderboard_cache, "PLAY_AGE_SECONDS", 0)
    publish(home, heard_at=time.time())
    with closing(leaderboard_cache.LeaderboardCache(home)) as cache:
        first = cache.wait_for("cup")
        publish(home, seconds_played=1)
        eventually(lambda: cache.wait_for("cup") is not first)
