import json
import re
from contextlib import closing
from time import monotonic

import httpx
import pytest
from playwright.sync_api import expect

from arena.hosting.access import NotFoundError, OverLimitError
from arena.server.limits import guest_tables
from arena.server.open_games import IDLE_SECONDS, OpenGames
from tests.server.browser import chromium
from tests.server.serving import serving
from tests.server.watched import cards_shown, data_in

SHORT_SERIES = 'rules = "perevodnoy,points_to_win=2"\nmove_time = "30s"\n'


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    (folder / "arena.toml").write_text(SHORT_SERIES)
    with serving(folder, "--games=1") as server:
        yield server


def visitor_of(server):
    client = httpx.Client(base_url=server.url, timeout=120)
    client.headers["x-csrf"] = re.search(r'"csrf" value="(\w+)', client.get("/play").text)[1]
    return closing(client)


def test_a_series_is_played_to_its_end_by_mouse_and_keyboard(server):
    with chromium() as browser:
        page = browser.new_page(reduced_motion="reduce")
        page.goto(f"{server.url}/play?bot=lowest")
        page.get_by_role("button", name="Deal").click()
        choices, again = page.locator(".show button"), page.get_by_role("link", name="Play again")
        choices.first.wait_for()
        assert len(cards_shown(page, "[data-seat='0']")) == 6
        assert cards_shown(page, "[data-seat='1']") == []
        choices.first.click()
        while choices.or_(again).first.inner_text() != "Play again":
            page.keyboard.press("ArrowLeft")  # round to the last choice: take, or pass
            page.keyboard.press("Enter")
        expect(page.locator("#prompt")).to_have_text("You lost the series.")
        expect(page.locator("#score")).to_contain_text("lowest 2")


def test_a_game_is_its_visitors_alone_and_holds_a_seat_until_it_is_ended(server):
    with visitor_of(server) as player, visitor_of(server) as other:
        assert other.post("/play", data={"bot": "../lowest"}).status_code == 404
        game = player.post("/play", data={"bot": "lowest"}).headers["location"]
        state = data_in(player.get(game).text, "state")
        move = {"move": state["legal"][0]["move"], "turn": 0}
        assert other.get(game).status_code == 404
        assert other.post(f"{game}/moves", data=move).status_code == 404
        other.post(f"{game}/end")
        assert other.post("/play", data={"bot": "lowest"}).status_code == 429
        assert game in player.get("/play").text and game not in other.get("/play").text

        assert player.post(f"{game}/moves", data=move | {"move": "<b>"}).status_code == 400
        once, twice = (player.post(f"{game}/moves", data=move).json() for _ in range(2))
        assert once == twice and once["turn"] == 1
        player.post(f"{game}/end")
        assert player.get(game).status_code == 404
        other.post(other.post("/play", data={"bot": "random"}).headers["location"] + "/end")


@pytest.mark.parametrize("rules", ["basic", "perevodnoy,players=3"])
def test_no_card_is_sent_before_the_person_has_held_it_or_all_have_seen_it(home, rules):
    home.path.mkdir()
    (home.path / "arena.toml").write_text(f'rules = "{rules},points_to_win=2"\nmove_time = "30s"')
    tables = guest_tables(1)
    with closing(OpenGames(home, tables)) as games:
        game = games.begin("lowest", owner="a browser", who="an address")
        states = [game.state]
        while not game.is_over:
            states.append(games.play(game, game.state["legal"][0]["move"], str(len(states) - 1)))
        frames = [frame for it in states for part in it["rounds"] for frame in part["frames"]]
        for frame in frames:
            known = {frame["trump"], *frame["hands"][0]}.union(*frame["table"])
            assert set(re.findall(r'"([6-9TJQKA][CDHS])"', json.dumps(frame))) <= known
        assert sum(bool(frame["results"]) for frame in frames) >= 2
        assert tables.take("the next guest")


def test_a_level_of_the_champion_is_offered_and_no_other_parameters_are(server):
    with visitor_of(server) as player:
        assert "champion:level=1" in player.get("/play").text
        assert player.post("/play", data={"bot": "champion:nodes=999999999"}).status_code == 404
        game = player.post("/play", data={"bot": "champion:level=1"}).headers["location"]
        assert data_in(player.get(game).text, "state")["legal"]
        player.post(f"{game}/end")


def test_an_idle_game_ends_and_frees_its_table(home):
    tables = guest_tables(1)
    with closing(OpenGames(home, tables)) as games:
        game = games.begin("lowest", owner="a browser", who="an address")
        games.end_stale(game.touched + IDLE_SECONDS - 1)
        with pytest.raises(OverLimitError):
            tables.take("the next guest")
        games.end_stale(monotonic() + IDLE_SECONDS + 1)
        with pytest.raises(NotFoundError, match="5 minutes"):
            games.find(game.id, "a browser")
        assert tables.take("the next guest")
