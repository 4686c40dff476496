"""On a hosted contest a bot's notes reach its author, and nobody else by any way."""

from collections import namedtuple
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from arena import contest
from arena.cli.remote import login
from arena.server.html.static_report import write_report
from tests.in_process import playing_in_process
from tests.server.browser import open_browser
from tests.server.browsing import Client, site_of, stored_version
from tests.server.calling import service_alone, token_of
from tests.server.serving import joined
from tests.server.watched import settings

NOTING = """
def play(view):
    view.note("<img src=x>' thought-of-{}")
    return view.legal_moves[0]
"""
BOTS = ("ace", "bee", "staff", "namesake")
OWN = {"ada": {"ace"}, "bob": {"bee"}, "cy": set(), "olga": {"staff", "namesake"}}

Noted = namedtuple("Noted", "home members port")


@pytest.fixture(scope="module")
def noted(tmp_path_factory):
    """Two entries, a staff bot and a file that only shares an entry's name have played `cup`."""
    folder = tmp_path_factory.mktemp("noted")
    (folder / "cat.py").write_text(NOTING.format("namesake"))
    with contest.Home(folder / "home", "") as home:
        aliases = {"ada": "ace", "bob": "bee", "cy": "cat", "olga": None}
        members = {name: joined(home, name, alias) for name, alias in aliases.items()}
        for bot in BOTS[:3]:
            stored_version(home, bot, NOTING.format(bot))
        four = replace(
            settings(series=1), rules=contest.Rules(players=4, points_to_win=1), seed="1"
        )
        with playing_in_process():
            contest.run_tournament(home, [*BOTS[:3], folder / "cat.py"], name="cup", settings=four)
        with site_of(home) as site:
            yield Noted(home, members, site.serving.port)


def thinkers_in(text):
    return {bot for bot in BOTS if f"thought-of-{bot}" in text}


def test_a_page_has_its_readers_notes_alone_and_no_download_has_any(noted):
    for name in [*OWN, None]:
        with Client(noted.port, noted.members.get(name)) as client:
            page = client.get("/rounds/cup:1:1")
            assert thinkers_in(page.raise_for_status().text) == OWN.get(name, set())
            assert page.headers["cache-control"] == "no-store"
            assert not thinkers_in(client.get("/rounds/cup:1:1/record").raise_for_status().text)
    with Client(noted.port, noted.members["ada"]) as client:
        assert not thinkers_in(client.get("/tournaments/cup/export").raise_for_status().text)


def test_the_command_line_gets_its_own_notes_alone_from_a_server(noted, home, cli):
    with service_alone(noted.home) as (site, _):
        for name, own in OWN.items():
            address, token = f"127.0.0.1:{site.serving.grpc_port}", token_of(noted.home, name)
            login.save(home, login.Login(url=f"http://{address}", address=address, token=token))
            assert thinkers_in(cli("replay", "cup:1:1").stdout) == own
        assert not thinkers_in(cli("export", "cup").stdout)


def test_a_report_has_no_notes(noted, tmp_path):
    assert write_report(noted.home, "cup", tmp_path / "report", most_rounds=2) == 2
    files = (tmp_path / "report").glob("*.*")
    assert not thinkers_in("".join(file.read_text(encoding="utf-8") for file in files))


def test_the_browser_shows_a_note_as_text_beside_its_move(noted):
    notes = contest.find_round(noted.home, "cup:1:1").notes
    own = {move: text for move, text in sorted(notes.items()) if thinkers_in(text) == {"ace"}}
    url = f"http://127.0.0.1:{noted.port}"
    with open_browser() as browser:
        page = browser.new_page()
        cookie = {"name": "arena_session", "value": noted.members["ada"].session, "url": url}
        page.context.add_cookies([cookie])
        page.goto(f"{url}/rounds/cup:1:1#move={min(own)}")
        expect(page.locator("#own figcaption em")).to_have_text("<img src=x>' thought-of-ace")
        listed = page.locator("#moves li:has(em)").evaluate_all("all => all.map(it => it.value)")
        assert listed == [*own]
