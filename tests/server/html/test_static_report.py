import re

import pytest
from playwright.sync_api import expect

from arena import contest
from tests.server.browser import chromium
from tests.server.watched import SECRET, SEED, cards_shown, settings, watched_home


@pytest.fixture
def played(tmp_path_factory, monkeypatch):
    with contest.Home(watched_home(tmp_path_factory)) as home:
        monkeypatch.setenv("ARENA_HOME", str(home.path))
        yield home


def test_a_report_works_from_any_folder_with_no_server(played, cli, tmp_path):
    assert "with 3 replays" in cli("report", "cup", "--rounds", 3).stdout
    moved = (tmp_path / "cup-report").rename(tmp_path / "some where #else")
    stored = contest.find_round(played, contest.report(played, "cup").first_losses[0])
    with chromium() as browser:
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


def test_a_report_overwrites_nothing_and_is_not_made_of_a_match(played, cli, tmp_path):
    cli("report", "five", "--rounds", 0)
    assert "already exists" in cli("report", "five", exits=1).stderr
    match = contest.match(played, "lowest", "random", settings=settings(series=2)).tournament.name
    assert "Matches and duels" in " ".join(cli("report", match, exits=1).stderr.split())
    assert not (tmp_path / f"{match}-report").exists()
