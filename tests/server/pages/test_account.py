"""Links, sessions and passwords from their start to their end, in a real browser."""

import pytest
from playwright.sync_api import expect

from arena import contest
from arena.hosting.access import CONSOLE
from arena.hosting.contestant import uploads
from arena.hosting.identity import accounts, people
from arena.referee.confine import sandbox
from tests.server.browser import PHONE, open_browser
from tests.server.browsing import Client, site_of
from tests.server.serving import CHEAP_HASHER, GOOD_BOT, PASSWORD, age_tokens, joined
from tests.server.watched import fits_its_window


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with (
        pytest.MonkeyPatch.context() as patch,
        contest.Home(tmp_path_factory.mktemp("accounts"), "") as home,
        site_of(home) as site,
    ):
        patch.setattr(sandbox, "problem", lambda: None)  # no bot runs
        patch.setattr(accounts, "_HASHER", CHEAP_HASHER)
        yield site


@pytest.fixture(scope="module")
def page(site):
    with open_browser() as browser:
        yield browser.new_page(viewport=PHONE, base_url=site.serving.url)


def send(page, button, **fields):
    for name, value in fields.items():
        page.fill(f"input[name={name}]", value)
    with page.expect_navigation():
        page.get_by_role("button", name=button, exact=True).click()


@pytest.fixture
def upload(page, tmp_path):
    def upload(button, text):
        (tmp_path / "bot.py").write_text(text)
        page.set_input_files("[type=file]", tmp_path / "bot.py")
        send(page, button)

    return upload


def says(page, words):
    expect(page.locator("main")).to_contain_text(words)


def test_a_student_joins_a_team_and_outlives_a_session_and_two_passwords(site, page, upload):
    home, login = site.home, "student1"
    (invited,) = people.invite(home, CONSOLE, [people.Invitee(login=login, team="<Red>")])
    age_tokens(home, days=29)
    page.goto(f"/join/{invited.token}")
    says(page, "of the team <Red>")
    send(page, "Join", alias="ours", password=PASSWORD)

    age_tokens(home, days=29)
    upload("Submit", "")
    expect(page.get_by_role("alert")).to_contain_text("empty")
    refused_at = page.url
    page.goto("/rules")
    page.go_back()
    assert page.title().startswith("My entry")
    page.goto(refused_at)
    expect(page).to_have_url("/entry")

    age_tokens(home, days=1)
    upload("Submit", GOOD_BOT)
    says(page, "Your session had ended, so the form was not carried out")
    send(page, "Sign in", login=login, password="a wrong password")
    send(page, "Sign in", password=PASSWORD)
    says(page, "Your last form was not carried out")
    expect(page).to_have_url("/entry")
    assert uploads.uploads(home, CONSOLE) == []

    page.get_by_role("link", name="Password").click()
    send(page, "Change the password", current=PASSWORD, password="a second password")
    says(page, "Your password is changed")
    assert fits_its_window(page)

    token = people.reset(home, CONSOLE, login)
    send(page, "Sign out")  # which the reset has done already
    expect(page).to_have_url("/")
    page.goto(f"/join/{token}")
    assert "Join" not in page.content()
    age_tokens(home, days=30)
    send(page, "Set the password", password="a third password")
    says(page, "too old. Sign in, or ask an organiser")
    page.goto(f"/join/{people.reset(home, CONSOLE, login)}")
    send(page, "Set the password", password="a third password")
    expect(page).to_have_url("/entry")


def test_a_classmates_guesses_lock_out_only_a_new_browser_and_only_until_a_reset(site, page):
    def sign_in(in_a_new_browser):
        page.context.clear_cookies(name=None if in_a_new_browser else "arena_session")
        page.goto("/sign-in")
        send(page, "Sign in", login="student3", password=PASSWORD)

    joined(site.home, "student3", "third")
    sign_in(in_a_new_browser=True)
    with Client(site.serving.port) as classmate:
        for _ in range(10):
            classmate.submit("/sign-in", login="student3", password="a guess")
    sign_in(in_a_new_browser=False)
    expect(page).to_have_url("/entry")
    sign_in(in_a_new_browser=True)
    says(page, "Too many attempts to sign in")
    accounts.accept(site.home, people.reset(site.home, CONSOLE, "student3"), PASSWORD)
    send(page, "Sign in", password=PASSWORD)
    expect(page).to_have_url("/entry")


def test_an_organiser_is_led_back_from_a_question_and_from_too_large_a_list(site, page, upload):
    person = f"/organiser/people/{joined(site.home, 'student2', 'theirs').person.id}"
    joined(site.home, "staff")
    page.context.clear_cookies()
    page.goto(person)
    send(page, "Sign in", login="staff", password=PASSWORD)
    with page.expect_navigation():
        page.locator("form[action$=revoke] button").click()
    page.context.clear_cookies(name="arena_session")  # as the browser does after 30 days
    send(page, "Go on")
    send(page, "Sign in", login="staff", password=PASSWORD)
    expect(page).to_have_url(person)
    says(page, "Your last form was not carried out")
    assert "revoked" not in {it.state for it in people.people(site.home, CONSOLE)}

    page.goto("/organiser/people")
    upload("Show what it changes", "#" * 3 * 2**20)
    says(page, "larger than 2 MB")
    page.get_by_role("link", name="Go back to the form").click()
    expect(page).to_have_url("/organiser/people")
