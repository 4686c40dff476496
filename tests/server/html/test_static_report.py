import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from arena import contest
from tests.in_process import in_process
from tests.server.browser import PHONE, open_browser
from tests.server.watched import SECRET, SEED, cards_shown, fits_its_window, settings, watched_home


@pytest.fixture
def played(tmp_path_factory, monkeypatch):
    with contest.Home(watched_home(tmp_path_factory)) as home:
        monkeypatch.setenv("ARENA_HOME", str(home.path))
        yield home


def test_a_report_works_from_any_folder_with_no_server(played, cli, tmp_path):
    assert "with 3 replays" in cli("report", "cup", "--rounds", 3).stdout
    moved = (tmp_path / "cup-report").rename(tmp_path / "some where #else")
    stored = contest.find_round(played, contest.report(played, "cup").first_losses[0])
    with open_browser() as browser:
        page = browser.new_page(offline=True)
        page.goto((moved / "index.html").as_uri())
        expect(page.locator(".ranking tbody tr")).to_have_count(3)
        page.get_by_role("link", name="first loss").first.click()
        page.get_by_label("Beside it").select_option("1")
        assert cards_shown(page, "#twin") == cards_shown(page, "#own") != []
        page.get_by_label("Beside it").select_option("")
        page.get_by_label("Step forward").click()
        assert cards_shown(page, "#own .bout") == [stored.record.moves[0][1]]
        page.wait_for_url("**#move=1")
        page.get_by_role("button", name="Review the endgame").click()
        expect(page.locator("#summary")).to_have_text(contest.review_endgame(stored.record).summary)
        with page.expect_download() as saving:
            page.get_by_role("link", name="Download the record").click()
        assert (
            moved / saving.value.suggested_filename
        ).read_text() == saving.value.path().read_text()


def test_a_report_is_bounded_whole_in_itself_and_holds_nothing_private(played, cli, tmp_path):
    cli("report", "cup", "--rounds", 40, "--no-reviews", "--out", "site")
    folder = tmp_path / "site"
    pages = "".join(page.read_text("utf-8") for page in folder.glob("*.html"))
    links = set(re.findall(r'(?:href|src|action)="([^"#]+)', pages))
    assert [link for link in links if link[0] == "/" or not (folder / link).is_file()] == []
    assert "forfeited: crash" in pages
    assert not any(private in pages for private in (SECRET, SEED, str(played.path)))
    rounds = [contest.read_round(file) for file in folder.glob("*.json")]
    assert len(rounds) == len(list(folder.glob("round-*.html"))) == 40
    assert len({frozenset(each.bots) for each in rounds}) == 3
    assert not any(each.seat_seeds for each in rounds)


def test_a_report_overwrites_nothing(played, cli):
    cli("report", "five", "--rounds", 0)
    assert "already exists" in cli("report", "five", exits=1).stderr


@in_process
def test_matches_and_duels_have_reports_unless_they_give_away_rated_deals(played, cli, tmp_path):
    short = settings(series=2, seed="used twice", rules=contest.Rules(points_to_win=1))
    contest.match(played, "lowest", "lowest", settings=short)
    duel = contest.duel(played, "lowest", "random", settings=short)
    for name in ("match-1", duel.name):
        assert "with 2 replays" in cli("report", name, "--no-reviews").stdout
    assert f"lowest won {duel.share:.1%}" in (tmp_path / "duel-1-report/index.html").read_text(
        "utf-8"
    )
    contest.match(played, "lowest", "random", settings=replace(short, seed=SEED))
    assert "with the same seed" in cli("report", "match-2", exits=1).stderr
    assert not (tmp_path / "match-2-report").exists()


@in_process
def test_no_chart_cuts_a_label(home, cli, tmp_path):
    bot = "lowest:a_long_name_of_a_parameter=1,depth=1..2,zeal_in_the_endgame=0.25"
    short = settings(series=2, rules=contest.Rules(points_to_win=1))
    sweep = contest.run_tournament(home, [bot], name="sweep", settings=short)
    plot = cli("rankings").stdout.partition("95% interval")[2]
    assert all(each.label in plot for each in sweep.standings)
    cli("report", "sweep", "--rounds", 1, "--no-reviews")
    is_whole = (
        "it => it.scrollWidth <= it.clientWidth + 1 && it.scrollHeight <= it.clientHeight + 1"
    )
    with open_browser() as browser:
        page = browser.new_page(viewport=PHONE)
        for file, labels in (("index.html", ".cross th span"), ("round-*.html", ".plate b")):
            page.goto(next((tmp_path / "sweep-report").glob(file)).as_uri())
            assert set(page.locator(labels).evaluate_all(f"all => all.map({is_whole})")) == {True}
            assert fits_its_window(page)
