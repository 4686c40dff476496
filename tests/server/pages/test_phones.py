"""Every page fits a phone, with the longest and widest names that the arena allows."""

import pytest

from arena import contest
from arena.hosting import terms
from arena.hosting.access import CONSOLE
from arena.hosting.identity import people
from arena.hosting.organiser import organising, revealing
from arena.names import MAX_NAME_LENGTH
from tests.in_process import playing_in_process
from tests.server.browser import PHONE, open_browser
from tests.server.browsing import site_of, stored_version
from tests.server.pages.test_every_route import PAGES
from tests.server.serving import BAD_BOT, joined
from tests.server.watched import settings

BOT, RIVAL, CUP, NIGHT = (letter.ljust(MAX_NAME_LENGTH, "W") for letter in "ABCD")
LOGIN, NEWCOMER, TEAM = (letter.ljust(people.MAX_CHARACTERS, "w") for letter in "def")
NOT_PAGES = ("export", "record", "review", "chances", "zip", "csv", "{version}", "{tie}", "-arena")
# Only the cross table may scroll within its frame.
STICKING_OUT = """[...document.querySelectorAll("html, .scroll:not(.crossed)")]
    .filter((it) => it.scrollWidth > it.clientWidth + 1)
    .map((it) => `${it.tagName} ${it.scrollWidth}: ${it.innerText.slice(0, 40)}`)"""


@pytest.fixture
def crowded(home):
    """The sessions of a contestant and an organiser, and what the routes' parameters stand for."""
    invitees = [people.Invitee(login=it, name=it, team=TEAM) for it in (LOGIN, NEWCOMER)]
    _, newcomer = people.invite(home, CONSOLE, invitees)
    author, organiser = joined(home, LOGIN, BOT), joined(home, "o" + LOGIN[1:])
    terms.set_terms(home, CONSOLE, title="W" * 100, time_zone="UTC", deadline="", quota=5)
    organising.set_ladder(home, CONSOLE, False)
    stored_version(home, BOT, BAD_BOT)
    stored_version(home, RIVAL)
    with playing_in_process():
        for name, chosen in ((CUP, None), (NIGHT, contest.Knockout())):
            short = settings(series=2, seed=name)
            contest.run_tournament(home, name=name, format=chosen, settings=short)
    revealing.reveal(home, CONSOLE, NIGHT, 1)
    values = {"name": CUP, "night": NIGHT, "round_id": f"{CUP}:1:1", "bot": BOT}
    values |= {"token": newcomer.token, "number": author.person.id}
    return author.session, organiser.session, values


def test_no_page_scrolls_sideways(home, crowded):
    author, organiser, values = crowded
    routes = [it for it in PAGES if not it.endswith(NOT_PAGES)] + ["/tournaments/{night}"]
    sticking_out = {}
    with site_of(home) as site, open_browser() as browser:
        page, url = browser.new_page(viewport=PHONE), site.serving.url
        owner = f"person {values['number']}"
        values["game_id"] = site.games.begin(RIVAL, owner, owner).id
        for route in routes:
            session = organiser if route.startswith("/organiser") else author
            page.context.add_cookies([{"name": "arena_session", "value": session, "url": url}])
            path = route.replace("/bots/{name}", "/bots/{bot}").replace("{name}/pro", "{night}/pro")
            assert page.goto(url + path.format(**values)).ok, route
            for width in (320, 375):
                page.set_viewport_size(PHONE | {"width": width})
                if found := page.evaluate(STICKING_OUT):
                    sticking_out[route, width] = found
    assert not sticking_out, str(sticking_out)
