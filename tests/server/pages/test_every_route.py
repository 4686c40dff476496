"""Walks every route that the app has, as each kind of person."""

import re
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from types import SimpleNamespace

import pytest
from sqlmodel import select

from arena import contest
from arena.hosting.access import CONSOLE
from arena.hosting.contestant import uploads
from arena.hosting.identity import accounts, people
from arena.hosting.organiser import log, organising
from arena.referee.confine import sandbox
from arena.server.app import create_app
from arena.server.html.rendering import STATIC
from arena.store.home import database_of
from arena.store.hosting_tables import TokenRow
from tests.in_process import playing_in_process
from tests.server.browsing import AS_A_BROWSER, Client, alert, site_of, stored_version
from tests.server.serving import CHEAP_HASHER, GOOD_BOT, PASSWORD, joined

ROLES = ("visitor", "owner", "other", "organiser")
SIGN_IN = "sent to sign in"
SECRET = "a line of private source"

ANYONE = (200, 200, 200, 200)
CONTESTANTS = (SIGN_IN, 200, 200, 403)
OWNER = (SIGN_IN, 200, 403, 200)
ORGANISER = (SIGN_IN, 403, 403, 200)


def anyone(status):
    return (status,) * 4


def act(status=303, **form):
    """Of an organiser. The form is a good one, so only the role can be what refuses it."""
    return (401, 403, 403, status), form


PAGES = {
    "/": ANYONE,
    "/.well-known/durak-arena": ANYONE,
    "/tournaments": ANYONE,
    "/tournaments/{name}": ANYONE,
    "/tournaments/{name}/series": ANYONE,
    "/tournaments/{name}/export": ANYONE,
    "/tournaments/{name}/projector": ANYONE,
    "/tournaments/{name}/projector/{tie}": (404, 404, 404, 200),
    "/bots/{name}": ANYONE,
    "/rules": ANYONE,
    "/starters/{language}.zip": ANYONE,
    "/rounds/{round_id}": ANYONE,
    "/rounds/{round_id}/record": ANYONE,
    "/rounds/{round_id}/review": ANYONE,
    "/rounds/{round_id}/chances": (SIGN_IN, 200, 403, 200),
    "/play": ANYONE,
    "/play/{game_id}": anyone(404),
    "/join/{token}": ANYONE,
    "/sign-in": ANYONE,
    "/password": (SIGN_IN, 200, 200, 200),
    "/entry": CONTESTANTS,
    "/faults/{bot}": OWNER,
    "/sources/{bot}/{version}": OWNER,
    "/organiser": ORGANISER,
    "/organiser/people": ORGANISER,
    "/organiser/people/{number}": ORGANISER,
    "/organiser/bots": ORGANISER,
    "/organiser/play": ORGANISER,
    "/organiser/grades": ORGANISER,
    "/organiser/grades.csv": ORGANISER,
    "/organiser/sources.zip": ORGANISER,
    "/organiser/log": ORGANISER,
}
FORMS = {
    "/play": (anyone(404), {"bot": "nobody"}),
    "/play/{game_id}/moves": (anyone(404), {}),
    "/play/{game_id}/end": (anyone(303), {}),
    "/join/{token}": (anyone(400), {"password": "short"}),
    "/sign-in": (anyone(401), {"login": "owner", "password": "not the password"}),
    "/password": ((401, 400, 400, 400), {"current": "not the password", "password": PASSWORD}),
    "/sign-out": (anyone(303), {}),
    "/entry/uploads": ((401, 303, 303, 403), {"file": GOOD_BOT}),
    "/entry/alias": ((401, 400, 400, 403), {"alias": "renamed"}),
    "/entry/final": ((401, 303, 400, 403), {"version": "1"}),
    "/organiser/terms": act(title="Cup", time_zone="UTC", quota="5"),
    "/organiser/invitations": act(200, login="student8@example.org"),
    "/organiser/class-list": act(200, pasted="student9@example.org"),
    "/organiser/open-link": act(200, turn="on"),
    "/organiser/people/{number}/extension": act(until=""),
    "/organiser/people/{number}/login": act(login="corrected"),
    "/organiser/people/{number}/details": act(name="Spare", team="-"),
    "/organiser/people/{number}/reset": act(200),
    "/organiser/people/{number}/revoke": act(),
    "/organiser/people/{number}/remove": act(),
    "/organiser/staff/uploads": act(name="staff", file=GOOD_BOT),
    "/organiser/staff/samples": act(sample="random"),
    "/organiser/staff": act(bot="bench", turn="on"),
    "/organiser/disqualified": act(bot="mine", turn="off"),
    "/organiser/ladder": act(turn="off"),
    "/organiser/frozen": act(turn="off"),
    "/organiser/tournaments": act(series="2"),
    "/organiser/tournaments/ties": act(format="swiss", length="2"),
    "/tournaments/{name}/projector": act(204, tie="1"),
    "/organiser/tournaments/revealed": act(tournament="night", turn="off"),
    "/organiser/tournaments/playing": act(tournament="cup", turn="off"),
    "/organiser/tournaments/close": act(tournament="cup"),
    "/organiser/tournaments/final": act(tournament="cup"),
    "/organiser/tournaments/cancel": act(),
    "/organiser/log/undo": act(),
}


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    if sandbox.problem():
        pytest.skip("bubblewrap (bwrap) is missing, or does not work here")
    with contest.Home(tmp_path_factory.mktemp("walk"), "") as home, site_of(home) as site:
        members = {
            "visitor": None,
            "owner": joined(home, "owner", "mine"),
            "other": joined(home, "other", "theirs"),
            "organiser": joined(home, "organiser"),
        }
        stored_version(home, "mine", f"def play(view):\n    raise ValueError({SECRET!r})\n")
        stored_version(home, "bench")
        stored_version(home, "rival")
        settings = contest.Settings(series=2, limits=contest.Limits(move_time=30))
        with playing_in_process():
            contest.run_tournament(home, [], name="cup", settings=settings)
            show = {"name": "night", "format": contest.Knockout(), "settings": settings}
            contest.run_tournament(home, ["lowest", "random"], **show)
        (invited,) = people.invite(home, CONSOLE, [people.Invitee(login="newcomer")])
        values = {
            "name": "cup",
            "language": "python",
            "round_id": "cup:1:1",
            "game_id": "none",
            "token": invited.token,
            "bot": "mine",
            "version": 1,
            "tie": 1,
            "number": members["other"].person.id,
        }
        clients = {role: Client(site.serving.port, members[role]) for role in ROLES}
        yield SimpleNamespace(site=site, home=home, clients=clients, values=values, numbers=count())
        for client in clients.values():
            client.close()


def address(walk, route, **values):
    route = route.replace("/bots/{name}", "/bots/{bot}")
    return route.replace("{name}/projector", "night/projector").format(**walk.values | values)


def made_ready(walk, route):
    """The route's address and a good form, with something of its own to act on if it needs that."""
    home, form, values, fresh = walk.home, dict(FORMS[route][1]), {}, f"x{next(walk.numbers)}"
    if "{number}" in route:
        values["number"] = joined(home, fresh, fresh).person.id
        form |= {"login": f"{fresh}@example.org"} if "login" in form else {}
    elif route.endswith("/cancel"):
        form["tournament"] = organising.start_tournament(home, CONSOLE, series=2)
    elif route.endswith("/undo"):
        people.invite(home, CONSOLE, [people.Invitee(login=fresh)])
        form["act"] = log.acts(home, CONSOLE)[0].number
    return address(walk, route, **values), form


def outcome(response):
    is_sent = response.headers.get("location", "").startswith("/sign-in?then=")
    return SIGN_IN if is_sent else response.status_code


def traces(home):
    """What any act or upload would change."""
    return log.acts(home, CONSOLE), uploads.uploads(home, CONSOLE)


def routes_of(router):
    for route in router.routes:
        if included := getattr(route, "original_router", None):
            yield from routes_of(included)
        else:
            yield from ((method, route.path) for method in getattr(route, "methods", ["MOUNT"]))


def test_every_route_has_an_expectation(walk):
    expected = {("GET", path) for path in PAGES} | {("POST", path) for path in FORMS}
    assert set(routes_of(create_app(walk.site))) == expected | {("MOUNT", "/static")}


@pytest.mark.parametrize("route", PAGES)
def test_a_page_shows_to_those_it_is_for(walk, route):
    answers = {role: walk.clients[role].get(address(walk, route)) for role in ROLES}
    assert tuple(map(outcome, answers.values())) == PAGES[route]
    assert SECRET not in answers["visitor"].text + answers["other"].text
    for answer in answers.values():
        assert "default-src 'none'" in answer.headers["content-security-policy"]
        if answer.headers.get("content-type", "").startswith("text/html"):
            assert not re.search(r"<style|<script(?![^>]* src=)|<[^>]* (style|on\w+)=", answer.text)


def test_the_owner_sees_a_faults_words_and_a_link_to_its_position(walk):
    page = walk.clients["owner"].get("/faults/mine").text
    assert SECRET in page
    position = re.search(r'href="(/rounds/\S+)#move=\d+"', page)[1]
    assert walk.clients["owner"].get(position).status_code == 200


@pytest.mark.parametrize("route", FORMS)
@pytest.mark.filterwarnings("ignore:Seeded last")
def test_a_form_is_taken_from_those_it_is_for(walk, route):
    statuses, (path, form) = FORMS[route][0], made_ready(walk, route)
    clients = walk.clients
    if route == "/sign-out":  # with sessions of its own to end
        people_ = (None, *(joined(walk.home, it, it) for it in "ab"), joined(walk.home, "c"))
        clients = {
            it: Client(walk.site.serving.port, who) for it, who in zip(ROLES, people_, strict=True)
        }
    for role, status in zip(ROLES, statuses, strict=True):
        before = traces(walk.home)
        assert clients[role].submit(path, **form).status_code == status, role
        assert status < 400 or traces(walk.home) == before


@pytest.mark.parametrize("route", FORMS)
def test_a_form_without_its_own_token_is_refused(walk, route):
    form, before = FORMS[route][1], traces(walk.home)
    for role in ROLES[1:] if route.endswith("/uploads") else ROLES:
        client, stranger = walk.clients[role], walk.clients["owner" if role == "other" else "other"]
        for token in ({}, {"csrf": stranger.csrf}):
            answer = client.post(address(walk, route), data=form | token)
            assert (answer.status_code, alert(answer)[:20]) == (403, "This form is too old")
    assert traces(walk.home) == before


@pytest.mark.parametrize("route", FORMS)
def test_no_form_leaves_a_browser_at_a_dead_end(walk, route):
    """Its address leads to a page, and so does the form once its session has ended."""
    path, before = address(walk, route), traces(walk.home)
    its_user = walk.clients["organiser" if route.startswith("/organiser") else "owner"]
    page = its_user.get(path, follow_redirects=True)
    assert page.status_code == 200

    with Client(walk.site.serving.port, SimpleNamespace(session="one that has ended")) as late:
        form = FORMS[route][1] | {"csrf": "of that session"}
        headers = AS_A_BROWSER | {"referer": str(late.base_url.join(path))}
        answer = late.post(path, data=form, headers=headers, follow_redirects=True)
    assert answer.status_code == 200 and traces(walk.home) == before
    if route != "/sign-out":
        assert "not carried out" in alert(answer)
        back = answer.url.params.get("then", answer.url.raw_path.decode())
        back = its_user.get(back, follow_redirects=True)
        assert back.url.path == page.url.path and "not carried out" in alert(back)


def test_every_form_of_every_template_has_its_tokens():
    for path in (STATIC.parent / "templates").rglob("*.html"):
        for form in re.findall(r'<form[^>]*method="post".*?</form>', path.read_text(), re.DOTALL):
            assert "csrf_field()" in form, path


@pytest.mark.parametrize("route", FORMS)
@pytest.mark.filterwarnings("ignore:Seeded last")
def test_a_form_that_is_sent_again_acts_once_and_gets_the_same_answer(walk, route, monkeypatch):
    monkeypatch.setattr(accounts, "_HASHER", CHEAP_HASHER)
    home, name = walk.home, f"twice{next(walk.numbers)}"
    member = joined(home, name, None if FORMS[route][0][1] == 403 else name)
    path, form = made_ready(walk, route)
    if route == "/join/{token}":
        (new,) = people.invite(home, CONSOLE, [people.Invitee(login=f"new-{name}")])
        member, path, form = None, f"/join/{new.token}", {"password": PASSWORD, "alias": new.login}
    elif route == "/sign-in":
        member, form = None, {"login": name, "password": PASSWORD}
    elif route == "/password":
        form["current"] = PASSWORD
    elif route == "/entry/final":
        stored_version(home, name)
    elif route == "/entry/alias":
        mate = people.Invitee(login=f"mate-{name}", team=name)
        people.invite(home, CONSOLE, [people.Invitee(login=name, team=name), mate])
        people.invite(home, CONSOLE, [people.Invitee(login=name, team="-")])

    with Client(walk.site.serving.port, member) as client, ThreadPoolExecutor() as pool:
        page = client.get("/sign-in").text
        form |= dict(re.findall(r'name="(csrf|once)" value="(\w+)"', page)) | {"confirmed": "yes"}
        owner = f"person {member and member.person.id}"
        if route.startswith("/play"):
            form["bot"] = "lowest"
        if "{game_id}" in route:
            game = walk.site.games.begin("lowest", owner, owner)
            path = route.format(game_id=game.id)
            form |= {"move": game.state["legal"][0]["move"], "turn": "0"}

        def state():
            with database_of(home).reading() as session:
                tokens = set(session.exec(select(TokenRow.sha256)))
            games = [it.state["turn"] for it in walk.site.games.of(owner)]
            return tokens, games, *traces(home)

        before = state()
        at_once = [pool.submit(client.submit, path, **form) for _ in range(2)]
        answers = [it.result() for it in at_once]
        after = state()
        answers.append(client.submit(path, **form))  # by now with any new cookie
    assert state() == after
    walk.site.games.close()
    assert answers[0].status_code < 400
    assert len({(it.status_code, it.headers.get("set-cookie"), it.text) for it in answers}) == 1
    assert all(len(now) <= len(was) + 1 for was, now in zip(before, after, strict=True))
