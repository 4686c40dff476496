"""The contest service: who may call what, and what a client can hold of it."""

import socket
from contextlib import ExitStack
from dataclasses import fields

import grpc
import pytest

from arena import contest
from arena.hosting.access import CONSOLE
from arena.hosting.contestant import uploads
from arena.hosting.identity import people
from arena.server import limits
from arena.server.service.call import address_of
from arena.server.service.grpc_server import contest_service
from arena.server.site import Serving, Site
from arena.v1 import contest_pb2 as pb
from tests.server.calling import METHODS, Client, hello, play_cup, service_alone, token_of
from tests.server.serving import PASSWORD, eventually, joined

OK, SIGN_IN, DENIED = "OK", "UNAUTHENTICATED", "PERMISSION_DENIED"
PUBLIC, MEMBERS = (OK, OK, OK, OK), (SIGN_IN, OK, OK, OK)
OWNERS, CONTESTANTS = (SIGN_IN, OK, DENIED, OK), (SIGN_IN, OK, OK, DENIED)
CALLERS = (None, "ada", "bob", "olga")
"""A visitor, the owner of what is asked about, another contestant and an organiser."""


def header(size=4, **more):
    return pb.SendUploadRequest(header=pb.UploadHeader(file_name="bot.py", size=size, **more))


CHUNK = pb.SendUploadRequest(chunk=b"pass")
EXPECTED = {
    "SignIn": ([pb.SignInRequest(login="ada", password=PASSWORD)], PUBLIC),
    "SignOut": ([pb.SignOutRequest()], MEMBERS),
    "GetTerms": ([pb.GetTermsRequest()], PUBLIC),
    "SendUpload": ([header(), CHUNK], CONTESTANTS),
    "GetUpload": ([pb.GetUploadRequest(id=1)], OWNERS),
    "GetEntry": ([pb.GetEntryRequest()], CONTESTANTS),
    "ChooseFinal": ([pb.ChooseFinalRequest()], CONTESTANTS),
    "ListBots": ([pb.ListBotsRequest()], PUBLIC),
    "GetRankings": ([pb.GetRankingsRequest(tournament="cup")], PUBLIC),
    "GetLogs": ([pb.GetLogsRequest(bot="ace", limit=1)], OWNERS),
    "Export": ([pb.ExportRequest(tournament="cup")], PUBLIC),
    "GetRound": ([pb.GetRoundRequest(id="cup:1:1")], PUBLIC),
    # Whoever is let in gets as far as the opponent's name. test_sparring.py plays.
    "Play": (None, (SIGN_IN, "NOT_FOUND", "NOT_FOUND", "NOT_FOUND")),
}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with contest.Home(tmp_path_factory.mktemp("service"), "") as home:
        play_cup(home)
        joined(home, "bob", "bee")
        joined(home, "olga")
        with service_alone(home) as (site, channel):
            yield site, channel


@pytest.fixture
def site(served):
    served[0].rates = limits.RateLimiter()
    return served[0]


@pytest.fixture
def as_(served, site):
    return lambda login: Client(served[1], token_of(site.home, login) if login else "")


def attempt(client, name):
    requests = EXPECTED[name][0] or [hello(client.token)]
    return client.status(name, *requests, metadata=[("arena-opponent", "nobody")])[0]


@pytest.mark.parametrize("name", METHODS)
def test_each_call_is_for_those_who_may_make_it(as_, name):
    assert tuple(attempt(as_(login), name) for login in CALLERS) == EXPECTED[name][1]


def test_only_an_organiser_uploads_a_staff_bot(as_):
    staff = header(staff_bot="staff")
    codes = [as_(login).status("SendUpload", staff, CHUNK)[0] for login in CALLERS]
    assert codes == [SIGN_IN, DENIED, DENIED, OK]


def test_random_seeds_are_given_for_ones_own_seats_alone(as_):
    def seats(login):
        (found,) = as_(login).open("GetRound", EXPECTED["GetRound"][0])
        return sorted(found.seat_seeds)

    assert [seats(login) for login in CALLERS] == [[], [0], [], [0, 1]]


def test_a_revoked_token_works_for_no_call(site, as_):
    joined(site.home, "rita", "rook")
    rita = as_("rita")
    assert attempt(rita, "GetEntry") == OK
    people.revoke(site.home, CONSOLE, "rita")
    assert {attempt(rita, name) for name in METHODS} == {SIGN_IN}


def test_a_browsers_session_is_no_token(served, site):
    session = joined(site.home, "sam", "spade").session
    assert attempt(Client(served[1], session), "GetEntry") == SIGN_IN


def test_guessing_a_password_is_cut_short_whatever_address_is_claimed(as_):
    guess = pb.SignInRequest(login="ada", password="a guess")
    codes = [
        as_(None).status("SignIn", guess, metadata=[("x-forwarded-for", f"192.0.2.{at}")])[0]
        for at in range(limits.SIGN_INS_AS_LOGIN.times + 1)
    ]
    assert codes == [SIGN_IN] * limits.SIGN_INS_AS_LOGIN.times + ["RESOURCE_EXHAUSTED"]


@pytest.mark.parametrize(
    ("peer", "public_url", "address"),
    [
        ("ipv4:127.0.0.1:9", "https://a.example", "192.0.2.7"),
        ("ipv6:%5B::1%5D:9", "https://a.example", "192.0.2.7"),
        ("ipv4:198.51.100.1:9", "https://a.example", "198.51.100.1"),
        ("ipv4:127.0.0.1:9", None, "127.0.0.1"),
    ],
)
def test_only_a_proxy_on_loopback_speaks_for_another_address(peer, public_url, address):
    assert address_of(peer, "203.0.113.9, 192.0.2.7", Serving(public_url=public_url)) == address


@pytest.mark.parametrize(
    ("requests", "code", "words"),
    [
        ([], "INVALID_ARGUMENT", "begins with a SendUploadRequest"),
        ([b"\xff\xff"], "INVALID_ARGUMENT", "not a SendUploadRequest"),
        ([CHUNK], "INVALID_ARGUMENT", "begins with its header"),
        ([header(5), CHUNK], "INVALID_ARGUMENT", "not the 5 bytes"),
        ([header(3), CHUNK], "INVALID_ARGUMENT", "not the 3 bytes"),
        ([header(2**40)], "RESOURCE_EXHAUSTED", "may be up to"),
        ([header(2**21), pb.SendUploadRequest(chunk=bytes(2**21))], "RESOURCE_EXHAUSTED", "larger"),
    ],
)
def test_a_malformed_upload_is_refused_and_not_queued(site, as_, requests, code, words):
    before = uploads.uploads(site.home, CONSOLE)
    got, details = as_("bob").status("SendUpload", *requests)
    assert got == code
    assert words in details
    assert uploads.uploads(site.home, CONSOLE) == before


def test_idle_calls_hold_no_thread(as_, served, monkeypatch):
    """There are more of them than there are threads."""
    monkeypatch.setattr(limits, "QUICK", limits.Timeouts(600, 600))
    idle = []
    with ExitStack() as stack:
        for at in range(3):
            options = [("grpc.enable_http_proxy", 0), ("own connection", at)]
            port = served[0].serving.grpc_port
            idler = Client(stack.enter_context(grpc.insecure_channel(f"127.0.0.1:{port}", options)))
            idle += [stack.enter_context(idler.held("GetTerms"))[0] for _ in range(25)]
            assert attempt(idler, "GetTerms") == OK
        assert attempt(as_("ada"), "GetEntry") == OK
        assert not any(call.done() for call in idle)


def test_a_silent_client_is_given_up_on(as_, monkeypatch):
    monkeypatch.setattr(limits, "QUICK", limits.Timeouts(0.1, 60))
    with as_(None).held("GetTerms") as (call, _):
        assert call.code() is grpc.StatusCode.DEADLINE_EXCEEDED
        assert "gave up" in call.details()


def test_stalled_uploads_block_only_their_owner_and_only_until_they_end(site, as_):
    joined(site.home, "tom", "ten")
    tom, bob = as_("tom"), as_("bob")

    def too_many(client):
        return "too many uploads" in client.status("SendUpload", header(5), CHUNK)[1]

    def arriving():
        return len(list((site.home.path / "uploads").glob("arriving-*/upload")))

    with tom.held("SendUpload", header()), tom.held("SendUpload", header()):
        eventually(lambda: arriving() == 2)
        assert too_many(tom)
        assert not too_many(bob)
    eventually(lambda: not arriving() and not too_many(tom))
    assert not [each for each in uploads.uploads(site.home, CONSOLE) if each.bot == "ten"]


def test_a_port_in_use_is_refused_with_its_cure(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        serving = Serving(grpc_port=taken.getsockname()[1])
        with (
            pytest.raises(contest.ArenaError, match="Choose another --grpc-port"),
            contest_service(Site(site.home, serving)),
        ):
            pass


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        (pb.Standing, contest.Standing),
        (pb.Bot, contest.Bot),
        (pb.Limits, contest.Limits),
        (pb.LoggedFault, contest.LoggedFault),
        (pb.GetLogsResponse, contest.Logs),
    ],
)
def test_a_message_has_the_fields_of_the_value_that_it_carries(message, kind):
    assert set(message.DESCRIPTOR.fields_by_name) == {field.name for field in fields(kind)}
