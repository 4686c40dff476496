"""Signing in, refused forms, downloads, and the limits on rates and sizes."""

import csv
import io
import re
import socket
import time
import zipfile
from unittest import mock
from urllib.parse import unquote

import pytest

from arena.errors import DatabaseError
from arena.hosting import terms
from arena.hosting.access import CONSOLE, OverLimitError
from arena.hosting.contestant import uploads
from arena.hosting.identity import accounts, people
from arena.hosting.identity.tokens import Kind
from arena.referee.confine import sandbox
from arena.server import limits
from arena.server.web import guard
from tests.server.browsing import AS_A_BROWSER, Client, alert, site_of, stored_version
from tests.server.serving import CHEAP_HASHER, GOOD_BOT, PASSWORD, joined
from tests.user_files.workbooks import workbook

MARKUP = "<script>alert(1)</script>"


@pytest.fixture
def site(home, monkeypatch):
    monkeypatch.setattr(sandbox, "problem", lambda: None)  # no bot runs
    monkeypatch.setattr(accounts, "_HASHER", CHEAP_HASHER)
    with site_of(home) as site:
        yield site


@pytest.fixture
def visitor(site):
    with Client(site.serving.port) as client:
        yield client


@pytest.fixture
def student(site):
    with Client(site.serving.port, joined(site.home, "student1@example.org", "mine")) as client:
        yield client


@pytest.fixture
def organiser(site):
    with Client(site.serving.port, joined(site.home, "organiser")) as client:
        yield client


def sign_in(client, **fields):
    return client.submit(
        "/sign-in", **{"login": "Student1@example.org ", "password": PASSWORD} | fields
    )


def test_signing_in_goes_on_to_a_local_path_only(student, visitor):
    assert (
        visitor.get("/faults/a b?x=1").headers["location"]
        == "/sign-in?then=/faults/a%2520b%3Fx%3D1"
    )
    assert sign_in(visitor, then="/faults/a%20b?x=1").headers["location"] == "/faults/a%20b?x=1"
    for then in ("//example.org", "https://example.org", "/\\example.org", "/\t/example.org", ""):
        assert sign_in(visitor, then=then).headers["location"] == "/entry"


def test_the_session_is_kept_from_scripts_and_ends_on_signing_out(student, visitor):
    cookie = sign_in(visitor).headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie
    visitor.submit("/sign-out")
    assert visitor.get("/entry", headers={"cookie": cookie.partition(";")[0]}).status_code == 303


def test_a_wrong_password_keeps_the_login_and_is_not_sent_back(student, visitor):
    answer = sign_in(visitor, password="my other password", then="/rules")
    assert "do not match" in alert(answer)
    assert 'value="Student1@example.org "' in answer.text and 'value="/rules"' in answer.text
    assert "my other password" not in answer.text


def test_the_eleventh_try_at_a_login_is_refused_even_if_right(student, visitor, monkeypatch):
    now = float(int(time.time()))
    monkeypatch.setattr(time, "time", lambda: now)
    assert [sign_in(visitor, password="guess").status_code for _ in range(10)] == [401] * 10
    assert alert(sign_in(visitor)) == "Too many attempts to sign in. Try again in 600 s."
    assert sign_in(visitor, login="someone else").status_code == 401


def test_a_class_at_one_address_gets_in_whatever_one_of_them_guesses(site, visitor, monkeypatch):
    monkeypatch.setattr(limits, "FAILED_SIGN_INS", limits.FAILED_SIGN_INS._replace(times=12))
    listed = [people.Invitee(login=f"student{at}") for at in range(3)]
    browsers = {it.login: Client(site.serving.port) for it in listed}

    def statuses(login, times, password="guess"):
        return [sign_in(visitor, login=login, password=password).status_code for _ in range(times)]

    for each in people.invite(site.home, CONSOLE, listed):
        browsers[each.login].submit(f"/join/{each.token}", password=PASSWORD, alias=each.login)
        browsers[each.login].submit("/sign-out")
    assert statuses("student0", 13) == [401] * 10 + [429] * 3
    assert statuses("student1", 3, PASSWORD) == [303] * 3  # only wrong ones count for the address
    visitor.cookies.clear()
    assert statuses("student1", 3) == [401, 401, 429]
    assert "from your network" in alert(sign_in(visitor, login="student2"))
    assert sign_in(browsers["student0"], login="student2").status_code == 429
    for login, browser in browsers.items():
        assert sign_in(browser, login=login).status_code == 303
    guesses = [sign_in(browser, login=login, password="guess").status_code for _ in range(10)]
    assert guesses == [401] * 9 + [429]
    (late,) = people.invite(site.home, CONSOLE, [people.Invitee(login="late")])
    assert visitor.submit(f"/join/{late.token}", password=PASSWORD, alias="late").status_code == 303


def test_a_change_of_password_needs_the_old_one_and_ends_all_other_sessions(site, student, visitor):
    def change(current, new="a newer password"):
        return student.submit("/password", current=current, password=new)

    token = accounts.sign_in(site.home, "student1@example.org", PASSWORD, Kind.COMMAND_LINE)
    copy = {"cookie": f"arena_session={student.cookies['arena_session']}"}
    sign_in(visitor)
    assert "not your current password" in alert(change("a guess"))
    assert "10 to 256 characters" in alert(change(PASSWORD, "short"))
    assert visitor.get("/entry").status_code == 200

    assert change(PASSWORD).status_code == 303
    assert student.get("/entry").status_code == 200
    assert visitor.get("/entry").status_code == 303
    assert student.get("/entry", headers=copy).status_code == 303
    assert accounts.person_with(site.home, token, Kind.COMMAND_LINE) is None
    assert sign_in(visitor).status_code == 401
    assert sign_in(visitor, password="a newer password").status_code == 303
    assert [change("a guess").status_code for _ in range(7)] == [400] * 7
    assert change("a newer password").status_code == 429


@pytest.mark.parametrize(
    ("referrer", "back"),
    [
        ("{site}/organiser/log?before=9", "/organiser/log?before=9&unsent"),
        ("{site}/rules?unsent", "/rules?unsent"),
        ("{site}//example.org", "/entry?unsent"),
        ("{site}/\\example.org", "/entry?unsent"),
        ("https://example.org/rules", "/entry?unsent"),
        ("http://[", "/entry?unsent"),
    ],
)
def test_a_stale_form_leads_back_to_a_page_of_this_site_only(visitor, referrer, back):
    headers = AS_A_BROWSER | {"referer": referrer.format(site=str(visitor.base_url).rstrip("/"))}
    assert visitor.post("/entry/final", headers=headers).headers["location"] == back


def test_a_browser_gets_a_way_on_even_from_a_server_that_cannot_serve_it(student, monkeypatch):
    def refusal():
        headers = AS_A_BROWSER | {"referer": str(student.base_url.join("/entry"))}
        answer = student.post("/entry/final", headers=headers | {"connection": "close"})
        assert '<a href="/entry">Go back' in answer.text and "Sign in" not in answer.text
        return answer.status_code

    failures = [DatabaseError("It is down."), KeyError("a mistake of ours")]
    monkeypatch.setattr(accounts, "person_with", mock.Mock(side_effect=failures))
    monkeypatch.setattr(limits, "WRITES", limits.WRITES._replace(times=2))
    assert [refusal() for _ in range(3)] == [503, 500, 429]


def test_an_allowance_comes_back_one_period_after_its_first_use(monkeypatch):
    limiter, rate = limits.RateLimiter(), limits.Rate("tries", 2, 60)
    for now in (1000.0, 1030.0, 1060.0, 1090.0):
        monkeypatch.setattr(time, "time", lambda now=now: now)
        limiter.count(rate, "one")
    with pytest.raises(OverLimitError, match="Try again in 30 s"):
        limiter.count(rate, "one")
    limiter.count(rate, "another")
    limiter.count(rate._replace(what="other tries"), "one")


@pytest.mark.parametrize("name", ["REQUESTS", "WRITES", "UPLOADS"])
def test_too_many_requests_changes_or_uploads_are_refused(student, monkeypatch, name):
    form = {"csrf": student.csrf}
    monkeypatch.setattr(limits, name, getattr(limits, name)._replace(times=2))
    answers = [student.post("/entry/uploads", data=form) for _ in range(3)]
    assert [answer.status_code for answer in answers] == [400, 400, 429]


def test_a_large_form_is_refused_whether_or_not_it_gives_its_length(visitor):
    body = b"&".join([b"a=" + b"x" * 2**19] * 5)
    headers = {"content-type": "application/x-www-form-urlencoded"}
    for content in (body, iter([body])):
        answer = visitor.post("/sign-in", content=content, headers=headers)
        assert answer.status_code == 413 and "larger than 2 MB" in answer.text


def test_an_upload_may_be_larger_than_a_form_but_not_than_its_limit(site, student, monkeypatch):
    for module in (guard, uploads):
        monkeypatch.setattr(module, "MAX_UPLOAD_BYTES", 3 * 2**20)
    sizes = (3 * 2**20, 3 * 2**20 + 1, 6 * 2**20)
    answers = [student.submit("/entry/uploads", b"#" * size) for size in sizes]
    assert [answer.status_code for answer in answers] == [303, 429, 413]
    assert len(list((site.home.path / "uploads").iterdir())) == 1


def test_an_upload_that_breaks_off_stores_nothing_and_is_no_error(site, student, caplog):
    with socket.create_connection(("127.0.0.1", site.serving.port)) as connection:
        connection.sendall(
            f"POST /entry/uploads HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 999\r\n"
            f"Cookie: arena_session={student.cookies['arena_session']}\r\n"
            "Content-Type: multipart/form-data; boundary=b\r\n\r\n--b\r\n".encode()
        )
    assert "Nothing has been uploaded" in student.get("/entry").text
    assert not caplog.records


def test_another_host_name_or_another_sites_form_is_refused(student):
    assert student.get("/sign-in", headers={"host": "example.org"}).status_code == 421
    form, headers = {"csrf": student.csrf}, {"sec-fetch-site": "cross-site"}
    assert student.post("/sign-out", data=form, headers=headers).status_code == 403


@pytest.mark.parametrize(
    ("options", "served", "refused"),
    [
        ({}, ["LocalHost:8000", "127.0.0.1", "[::1]:8000"], ["example.org", "[::2]", "[::1"]),
        ({"public_url": "https://www.Arena.example"}, ["www.arena.example"], ["arena.example"]),
        ({"public_url": "http://[2001:db8::1]:80"}, ["[2001:db8::1]", "localhost"], ["[::2]"]),
        ({"host": "0.0.0.0"}, ["example.org", "[2001:db8::1]"], []),
    ],
)
def test_a_site_on_loopback_goes_by_its_own_names_only(home, options, served, refused):
    with site_of(home, **options) as site, Client(site.serving.port) as client:
        for host in served:
            assert client.get("/sign-in", headers={"host": host}).status_code == 200
        for host in refused:
            answer = client.get("/sign-in", headers={"host": host})
            assert answer.status_code == 421 and "--public-url" in answer.text
            assert answer.headers["x-content-type-options"] == "nosniff"


def test_refused_terms_come_back_as_typed_and_good_ones_name_the_site(site, organiser, visitor):
    form = {"title": MARKUP, "deadline": "2030-03-01T17:00", "quota": "7"}
    answer = organiser.submit("/organiser/terms", time_zone="Europe/Berlinn", **form)
    assert answer.status_code == 400 and "Did you mean Europe/Berlin?" in alert(answer)
    assert 'value="2030-03-01T17:00"' in answer.text and MARKUP not in answer.text
    assert terms.terms(site.home).quota == 20

    organiser.submit("/organiser/terms", time_zone="Europe/Berlin", **form)
    assert "2030-03-01 17:00:00 CET" in organiser.get("/organiser").text
    assert "&lt;script&gt;alert(1)&lt;/script&gt;</title>" in visitor.get("/sign-in").text


@pytest.mark.parametrize(
    ("form", "cause"),
    [({"series": "1e3"}, "whole number"), ({"budget": "soon"}, "not a duration"), ({}, "2 bots")],
)
def test_a_tournament_that_cannot_start_says_why(organiser, form, cause):
    answer = organiser.submit("/organiser/tournaments", name="Spring", **form)
    assert cause in alert(answer) and 'value="Spring"' in answer.text


def test_a_class_list_may_be_a_workbook_or_in_a_named_encoding(organiser):
    def invited(data, **form):
        return organiser.submit("/organiser/class-list", data, **form)

    cells = {"A1": "ID", "B1": "Name", "A2": 5001, "B2": "Łukasz Wałęsa"}
    assert "Łukasz Wałęsa" in invited(workbook(Class=cells)).text
    listed = "ID;Name\n5002;Iñaki Muñoz\n".encode("cp1252")
    assert "The list is not UTF-8. It was read as cp125" in invited(listed).text
    assert "Iñaki Muñoz" in invited(listed, encoding="cp1252").text
    assert "There is no encoding" in alert(invited(listed, encoding="western"))


def test_a_class_list_gives_links_as_a_table_and_a_csv(site, organiser, visitor):
    listed = f"Kurs\r\nMatrikelnummer;Name\r\n00123;Stüdent\r\n;\r\n00124;={MARKUP}\r\n"
    page = organiser.submit("/organiser/class-list", listed.encode("cp1252")).text
    saved = unquote(re.search(r'href="data:[^,]*,(.*?)"', page)[1], "utf-8-sig")
    first, second = csv.DictReader(io.StringIO(saved))
    assert (first["login"], first["name"], second["name"]) == (
        '="00123"',
        "Stüdent",
        f'="={MARKUP}"',
    )
    assert f">{first['link']}<" in page
    assert "Stüdent" in visitor.get(first["link"]).text
    others = (organiser.get(f"/organiser/{it}").text for it in ("people", "people/3", "grades"))
    for text in (page, visitor.get(second["link"]).text, *others):
        assert "&lt;script&gt;" in text and MARKUP not in text


def test_a_doubtful_class_list_stores_nobody(site, organiser):
    answer = organiser.submit("/organiser/class-list", pasted="ID\n1001\n1.2E+07")
    assert "Line 3" in alert(answer) and "1.2E+07</textarea>" in answer.text
    assert len(people.people(site.home, CONSOLE)) == 1


def test_a_taken_alias_leaves_the_open_link_usable(student, organiser, visitor):
    link = re.search(
        r'href="(\S+/join/\S+)"', organiser.submit("/organiser/open-link", turn="on").text
    )[1]
    form = {"login": "student2@example.org", "name": "Student Two", "password": PASSWORD}
    answer = visitor.submit(link, alias="MINE", **form)
    assert "is taken" in alert(answer) and 'value="Student Two"' in answer.text
    assert visitor.submit(link, alias="ours", **form).headers["location"] == "/entry"
    organiser.submit("/organiser/open-link", turn="off")
    assert visitor.get(link).status_code == 404


def test_a_contestant_downloads_any_of_their_versions(site, student):
    stored_version(site.home, "mine")
    stored_version(site.home, "mine", f"{GOOD_BOT}# the second\n")
    with zipfile.ZipFile(io.BytesIO(student.get("/sources/mine/1").content)) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {
            "bot.py": GOOD_BOT.encode()
        }
    for version in (3, 10**30, "last"):
        assert student.get(f"/sources/mine/{version}").status_code == 404


def test_a_class_list_is_shown_first_and_a_yes_covers_only_what_was_shown(site, organiser):
    padding = (" " * 100_000 + "\n") * 10  # the question must carry a file near its limit
    listed = f"ID;Name;Team\n1001;Stüdent;Red\n{padding}".encode()
    question = organiser.press("/organiser/class-list", listed)
    assert "1001 (Stüdent) is added, in the team Red." in question.text
    assert len(people.people(site.home, CONSOLE)) == 1

    joined(site.home, "1002", "theirs")
    people.invite(site.home, CONSOLE, [people.Invitee(login="1002", team="Red")])
    stored_version(site.home, "theirs")
    again = organiser.go_on(question)
    assert "1001 gets the source and the grade of the bot theirs." in again.text
    assert organiser.submit("/organiser/class-list", listed).status_code == 409  # a script's
    assert "/join/" in organiser.go_on(again).text


def test_a_past_deadline_and_a_new_zone_are_asked_about_and_logged(site, organiser):
    form = {"title": "Cup", "quota": "20", "deadline": "2020-03-01T17:00"}
    question = organiser.press("/organiser/terms", time_zone="UTC", **form)
    assert "That deadline has passed" in question.text and terms.terms(site.home).deadline is None
    assert 'href="/organiser">Leave it' in question.text
    organiser.go_on(question)
    assert "The deadline has passed" in organiser.get("/organiser").text
    assert organiser.submit("/organiser/terms", time_zone="Asia/Tokyo", **form).status_code == 303
    logged = organiser.get("/organiser/log").text
    assert "The time zone changes from UTC to Asia/Tokyo." in logged
    assert "from 2020-03-01 17:00:00 UTC to 2020-03-01 17:00:00 JST." in logged


def test_a_freeze_and_an_extension_say_that_they_clash(site, student, organiser):
    terms.set_terms(
        site.home, CONSOLE, title="Cup", time_zone="UTC", deadline="2020-03-01 17:00", quota=5
    )
    organiser.press("/organiser/frozen", turn="on")
    question = organiser.press("/organiser/people/1/extension", until="2100-03-01T17:00")
    assert "Entries are frozen, so it does nothing" in question.text
    organiser.go_on(question)
    page = student.get("/entry").text
    assert "frozen, which ends extensions" in page and "extended" not in page
    organiser.press("/organiser/frozen", turn="off")
    assert "extended" in student.get("/entry").text
    assert "cuts short the extension" in organiser.press("/organiser/frozen", turn="on").text


def test_a_form_that_was_changed_or_refused_is_served_afresh(student):
    sources = ["", GOOD_BOT, GOOD_BOT, GOOD_BOT + "# more"]
    answers = [student.submit("/entry/uploads", it, once="same").status_code for it in sources]
    assert answers == [400, 303, 303, 303]
    assert "2 of 20" in student.get("/entry").text


def test_links_are_not_shown_again_to_someone_who_has_signed_out(organiser):
    form = {"login": "student2", "csrf": organiser.csrf, "once": "same"}
    assert "/join/" in organiser.submit("/organiser/invitations", **form).text
    organiser.submit("/sign-out")
    assert organiser.submit("/organiser/invitations", **form).status_code == 403
