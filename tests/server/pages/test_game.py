import json
import re
from contextlib import ExitStack, closing
from time import monotonic

import pytest
from playwright.sync_api import expect

from arena import contest
from arena.hosting.access import NotFoundError, OverLimitError
from arena.server import limits
from arena.server.limits import guest_tables
from arena.server.open_games import IDLE_SECONDS, OpenGames
from tests.server.browser import open_browser
from tests.server.browsing import Client, alert, site_of
from tests.server.serving import joined
from tests.server.watched import cards_shown, data_in

SHORT_SERIES = 'rules = "perevodnoy,points_to_win=2"\nmove_time = "30s"\n'


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    (folder / "arena.toml").write_text(SHORT_SERIES)
    with contest.Home(folder, "") as home, site_of(home, games=3) as site:
        yield site


@pytest.fixture
def site(served):
    yield served
    served.games.close()


@pytest.fixture
def guest(site):
    """Gives one more visitor from the same address, or with a member someone who is signed in."""
    with ExitStack() as clients:
        yield lambda member=None: clients.enter_context(Client(site.serving.port, member))


def deal(client, bot="lowest"):
    return client.submit("/play", bot=bot)


def test_a_series_outlasts_a_lost_connection_and_a_reload_and_a_restart_is_told(site):
    with open_browser() as browser:
        page = browser.new_page(reduced_motion="reduce")
        page.clock.install()
        page.goto(f"{site.serving.url}/play?bot=lowest")
        page.get_by_role("button", name="Deal").click()
        choices, again = page.locator(".show button"), page.get_by_role("link", name="Play again")
        choices.first.wait_for()
        assert len(cards_shown(page, "[data-seat='0']")) == 6
        assert cards_shown(page, "[data-seat='1']") == []

        moves, problem = page.locator("#moves li"), page.get_by_role("alert")
        page.route("**/moves", lambda request: request.abort())
        choices.first.click()
        problem.filter(has_text="The connection to the server is lost").wait_for()
        page.unroute("**/moves")
        page.clock.fast_forward(2000)
        choices.first.wait_for()
        expect(problem).to_be_hidden()
        told = moves.all_inner_texts()
        assert told[0] == "Round 1 was dealt." and any(it.startswith("You ") for it in told)
        page.reload()
        expect(moves).to_have_text(told)

        while choices.or_(again).first.inner_text() != "Play again":
            page.keyboard.press("ArrowLeft")  # round to the last choice: take, or pass
            page.keyboard.press("Enter")
        expect(page.locator("#prompt")).to_have_text("You lost the series.")
        expect(page.locator("#score")).to_contain_text("lowest 2")

        again.click()
        page.get_by_role("button", name="Deal").click()
        choices.first.wait_for()
        with pytest.MonkeyPatch.context() as restart:
            restart.setattr(site, "games", OpenGames(site.home, site.guest_tables))
            choices.first.click()
            page.get_by_role("link", name="Start a new game").wait_for()
            expect(problem).to_contain_text("A restart of the server ends every game.")
            page.reload()
            expect(problem).to_contain_text("A restart of the server ends every game.")
            expect(page.get_by_role("button", name="Deal")).to_be_visible()
        browser.errors[:] = [it for it in browser.errors if "/moves" not in it]


def test_a_game_is_its_visitors_alone_until_it_is_ended(guest, monkeypatch):
    player, other = guest(), guest()
    assert "champion:level=1" in player.get("/play").text
    assert {deal(other, it).status_code for it in ("../lowest", "champion:nodes=9999999")} == {404}
    game = deal(player, "champion:level=1").headers["location"]
    move = {"move": data_in(player.get(game).text, "state")["legal"][0]["move"], "turn": 0}
    assert other.get(game).status_code == 404
    assert other.submit(f"{game}/moves", **move).status_code == 404
    other.submit(f"{game}/end")
    assert game in player.get("/play").text and game not in other.get("/play").text

    with monkeypatch.context() as patch:  # a class's moves do not use up its forms
        patch.setattr(limits, "WRITES", limits.WRITES._replace(times=0))
        assert player.submit(f"{game}/moves", **move | {"move": "<b>"}).status_code == 400
        once, twice = (player.submit(f"{game}/moves", **move).json() for _ in range(2))
    assert once == twice and once["turn"] == 1
    player.submit(f"{game}/end")
    assert (player.get(game).status_code, alert(player.get(game))) == (404, "You ended this game.")


def test_one_address_may_take_every_table_but_cannot_keep_a_member_out(site, guest, monkeypatch):
    monkeypatch.setattr(limits, "GAMES", limits.GAMES._replace(times=1))
    first, second, late = guest(), guest(), guest()
    idlest = deal(first).headers["location"]
    assert alert(deal(first)).startswith("Too many games.")
    monkeypatch.undo()
    assert [deal(second).status_code for _ in range(2)] == [303, 303]
    assert alert(deal(second)).startswith("You already have 2 games open")
    assert deal(second).text.count("End that game") == 2
    assert alert(deal(late)).startswith("The server is full: it has 3 tables for guests")

    member = joined(site.home, "ada", "ace")
    with monkeypatch.context() as patch:
        patch.setattr(limits, "GAMES", limits.GAMES._replace(times=0))
        assert alert(deal(guest(member))).startswith("Too many games.")
    assert first.get(idlest).status_code == 200
    game = deal(guest(member)).headers["location"]
    assert game in guest(member).get("/play").text
    assert "to make room for someone else" in alert(first.get(idlest))
    assert alert(deal(first)).startswith("The server is full")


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
