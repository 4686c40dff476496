import re

import httpx
import pytest
from playwright.sync_api import expect

from arena import contest
from arena.contest.formats.round_robin import RoundRobin
from arena.contest.lifecycle.creating import create
from arena.durak import Round
from arena.server.html.frames import replay_frames
from tests.in_process import in_process
from tests.server.browser import PHONE, open_browser
from tests.server.browsing import site_of
from tests.server.serving import GOOD_BOT, joined
from tests.server.watched import cards_shown, settings, watched_home

STEPS_BY_THEIR_ADDRESSES = """Array.from({ length: lastStep() + 1 }, (_, at) =>
    stepNamedBy(new URLSearchParams(addressOf(at).slice(1))))"""


@pytest.fixture(scope="module")
def browser():
    with open_browser() as browser:
        yield browser


@pytest.fixture
def page(browser):
    with browser.new_page(reduced_motion="reduce") as page:
        yield page


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with contest.Home(watched_home(tmp_path_factory), "") as home, site_of(home) as site:
        yield site


def after(stored, moves):
    round_ = Round(stored.record.deal, stored.record.rules)
    for _, move in stored.record.moves[:moves]:
        round_.play(move)
    return round_


def hands_shown(page, figure="#own"):
    page.locator(f"{figure} .seat").first.wait_for()
    seats = range(page.locator(f"{figure} .seat").count())
    return tuple(tuple(cards_shown(page, f"{figure} [data-seat='{seat}']")) for seat in seats)


def test_a_round_can_be_stepped_scrubbed_played_and_linked_to(site, page):
    stored = contest.find_round(site.home, "cup:1:1")
    moves = len(stored.record.moves)
    page.goto(f"{site.serving.url}/rounds/cup:1:1")
    assert hands_shown(page) == after(stored, 0).hands
    page.keyboard.press("ArrowRight")
    assert cards_shown(page, "#own .bout") == [stored.record.moves[0][1]]
    page.wait_for_url("**#move=1")
    page.reload()
    assert hands_shown(page) == after(stored, 1).hands
    page.get_by_label("Step back").click()
    assert cards_shown(page, "#own .bout") == []

    page.get_by_label("Show").select_option("1")
    assert hands_shown(page) == ((), after(stored, 0).hands[1])
    page.get_by_label("Show").select_option("")
    page.get_by_label("Beside it").select_option("1")
    assert hands_shown(page, "#twin") == hands_shown(page)
    expect(page.locator("#twin [data-seat='0'] .plate b")).to_have_text(stored.bots[1])
    page.get_by_label("Beside it").select_option("")

    scrub = page.get_by_label("Position")
    scrub.fill(str(int(scrub.get_attribute("max")) - 2))
    page.get_by_role("button", name="Play").click()
    loser = stored.bots[stored.record.outcome.loser]
    page.locator("#own figcaption", has_text=f"{loser} lost the round.").wait_for()
    expect(page.locator("#position")).to_have_text(f"{moves} / {moves}")
    expect(page.locator("#play")).to_have_text("Play")


def test_an_address_is_the_step_on_screen_and_an_old_one_opens_where_it_did(site, page):
    def frames(series):
        stored = contest.find_round(site.home, f"cup:{series}:1")
        return replay_frames(stored.record, stored.bots)

    series = next(it for it in range(1, 24, 2) if len(frames(it + 1)) > len(frames(it)) + 1)
    own, mirror = frames(series), frames(series + 1)
    pick_up = next(at for at, frame in enumerate(own) if "picked up" in frame.words)
    address, scrub = f"{site.serving.url}/rounds/cup:{series}:1", page.get_by_label("Position")
    for move, step in ((own[pick_up].move, pick_up - 1), (own[-1].move, len(own) - 1)):
        page.goto(f"{address}#move={move}&mirror=1")
        expect(scrub).to_have_value(str(step))

    expect(scrub).to_have_attribute("max", str(len(mirror) - 1))
    page.get_by_label("Show").select_option("0")
    page.get_by_label("Show").press("End")
    page.wait_for_url(re.compile(r"&step=\d+&seat=0&mirror=1$"))
    page.reload()
    expect(page.locator("#twin figcaption")).to_have_text(mirror[-1].words)
    assert page.evaluate(STEPS_BY_THEIR_ADDRESSES) == [*range(len(mirror))]

    scrub.fill(str(pick_up - 1))
    page.get_by_label("Show").press("ArrowRight")
    page.wait_for_url(f"**#move={own[pick_up].move}&step=1&seat=0&mirror=1")
    expect(page.locator("#own figcaption")).to_contain_text("picked up the table")
    assert hands_shown(page, "#twin") == ((), ())

    page.set_viewport_size(PHONE)
    forward = page.get_by_label("Step forward")
    expect(forward).to_be_in_viewport(ratio=1)
    place = forward.bounding_box()
    scrub.fill(str(max(range(len(own)), key=lambda at: max(map(len, own[at].hands)))))
    assert forward.bounding_box() == place


def test_five_seats_are_shown_and_a_review_leads_to_the_first_blunder(site, page):
    stored = contest.find_round(site.home, "five:1:1")
    reviews = ((it, contest.review_endgame(it.record)) for it in contest.export(site.home, "cup"))
    blundered, review = next(each for each in reviews if each[1].remarks)
    page.goto(f"{site.serving.url}/rounds/five:1:1#move=1&seat=nonsense&mirror=4")
    assert hands_shown(page) == after(stored, 1).hands
    assert len(hands_shown(page, "#twin")) == 5
    page.keyboard.press("End")
    assert hands_shown(page) == after(stored, None).hands
    assert page.locator("#own .plate span", has_text="durak").count() == len(
        stored.record.outcome.losers
    )

    page.goto(f"{site.serving.url}/rounds/{blundered.id}")
    page.get_by_role("button", name="Review the endgame").click()
    page.wait_for_url(f"**#move={min(review.remarks)}")
    expect(page.locator("#summary")).to_have_text(review.summary)
    expect(page.locator("#own figcaption strong")).to_have_text(re.compile("turns a .* into"))


def test_a_record_can_be_debugged_and_holds_seeds_only_for_those_who_may_have_them(
    site, cli, tmp_path
):
    stored = contest.find_round(site.home, "cup:1:3")
    address = f"{site.serving.url}/rounds/cup:1:3/record"
    organiser = joined(site.home, "desk")
    public = httpx.get(address, timeout=60)
    whole = httpx.get(address, cookies={"arena_session": organiser.session}, timeout=60)
    assert public.json()["seat_seeds"] == [None, None]
    (tmp_path / "round.json").write_bytes(whole.content)
    read = contest.read_round(tmp_path / "round.json")
    assert (read.record, read.score) == (stored.record, stored.score)
    assert read.seat_seeds == stored.seat_seeds
    (tmp_path / "anvil.py").write_text(GOOD_BOT)
    assert "otherwise in 0 of" in cli("debug", "round.json", "anvil.py").stdout


@in_process
def test_rounds_on_decks_that_are_still_to_be_played_are_hidden(site):
    same = settings(series=2, seed="used twice")
    contest.run_tournament(site.home, ["lowest", "random"], name="first", settings=same)
    create(site.home, RoundRobin().plan(site.home, ["anvil", "kite"], same), "second")
    paths = [f"/rounds/first:1:1{part}" for part in ("", "/record", "/review")]
    paths += ["/tournaments/first/export", "/tournaments/first/series"]
    assert {httpx.get(site.serving.url + path, timeout=60).status_code for path in paths} == {403}
