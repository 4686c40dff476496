"""The command line, against addresses and servers that it should not trust."""

import json
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.client import BadStatusLine, HTTPConnection

import grpc
import pytest

from arena.cli.remote import login
from arena.durak import Round, Rules
from arena.durak.decks import Decks
from arena.durak.series import Series
from arena.v1 import contest_pb2 as pb

NASTY = "x\x1b]0;title\x07\x9b2J\r\u202e"


def nasty_record():
    round_: Round = Series(Rules(), Decks("seed", 1)).deal()
    while not round_.is_over:
        round_.play(round_.legal_moves[0])
    return json.dumps(round_.record().to_json() | {"id": NASTY, "bots": [NASTY, NASTY]})


ANSWERS = {
    "ListBots": pb.ListBotsResponse(bots=[pb.Bot(name=NASTY, digest=NASTY, submitted_at={})]),
    "GetRankings": pb.GetRankingsResponse(
        standings=[pb.Standing(name=NASTY, label=NASTY, benched=NASTY, faults_by_reason={NASTY: 1})]
    ),
    "GetLogs": pb.GetLogsResponse(
        faults=[pb.LoggedFault(reason="crash", detail=NASTY, output=NASTY, round_id=NASTY)],
        build=NASTY,
        refusal=NASTY,
    ),
    "Export": pb.ExportResponse(records=[NASTY]),
    "GetRound": pb.GetRoundResponse(record=nasty_record()),
    "GetEntry": pb.GetEntryResponse(entry=pb.Entry(alias=NASTY, closed_because=NASTY)),
}


class NastyServer(grpc.GenericRpcHandler):
    def service(self, details):
        def answer(_, context):
            if (name := details.method.rpartition("/")[2]) not in ANSWERS:
                context.abort(grpc.StatusCode.INVALID_ARGUMENT, NASTY)
            yield ANSWERS[name].SerializeToString()

        return grpc.stream_stream_rpc_method_handler(answer)


def logged_in_at(home, port):
    login.save(
        home, login.Login(url="http://127.0.0.1", address=f"127.0.0.1:{port}", token="token")
    )


@pytest.fixture
def nasty_server(home):
    server = grpc.server(ThreadPoolExecutor(2), [NastyServer()])
    logged_in_at(home, server.add_insecure_port("127.0.0.1:0"))
    server.start()
    yield
    server.stop(None).wait()


@pytest.mark.parametrize(
    ("command", "exits"),
    [
        ("bots", 0),
        ("rankings --details", 0),
        ("rankings --csv", 0),
        ("logs x", 0),
        ("logs x --build", 0),
        ("export x", 0),
        ("replay x:1:1", 0),
        ("final", 0),
        ("final 1", 1),
    ],
)
def test_a_servers_control_characters_never_reach_the_terminal(cli, nasty_server, command, exits):
    done = cli(*command.split(), exits=exits)
    shown = done.stdout + done.stderr
    assert r"x\x1b]0;title" in shown
    assert not set(shown) & set("\x1b\x07\x9b\r\u202e")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows reads no short addresses")
@pytest.mark.usefixtures("nasty_server")
def test_a_name_that_only_the_systems_resolver_knows_is_found(arena, home):
    saved = login.saved(home)
    login.save(home, replace(saved, address=saved.address.replace("127.0.0.1", "127.1")))
    assert "title" in arena("bots").stdout


@pytest.fixture
def no_network(monkeypatch):
    monkeypatch.setattr(socket, "create_connection", lambda *_: pytest.fail("it connected"))


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("http://arena.example", "no TLS"),
        ("http://127.0.0.1.example", "no TLS"),
        ("http://localhost@arena.example", "no TLS"),
        ("ftp://arena.example", "not a site's address"),
        ("https://arena.example:port", "not a site's address"),
        ("https://two words", "not a site's address"),
        ("", "not a site's address"),
    ],
)
def test_login_refuses_an_address_before_it_connects(cli, no_network, url, words):
    assert words in cli("login", url, exits=1).stderr


def test_login_refuses_an_authority_that_is_no_certificate(cli, no_network, tmp_path):
    (tmp_path / "ca.pem").write_text("hello")
    assert "no certificate" in cli("login", "arena.example", "--ca", "ca.pem", exits=1).stderr


def test_a_server_that_is_down_is_named_and_can_be_logged_out_of(cli, home):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port = deaf.getsockname()[1]
        assert "Cannot reach" in cli("login", f"http://127.0.0.1:{port}", exits=1).stderr
        logged_in_at(home, port)
        refusal = cli("bots", exits=1).stderr
        assert "Cannot reach" in refusal
        assert "tell an organiser" in refusal
        assert "did not end it" in cli("logout").stderr
    assert login.saved(home) is None


def test_login_at_the_grpc_port_asks_for_the_sites_address(cli, monkeypatch):
    def answer_in_http2(*_):
        raise BadStatusLine("\x00\x00\x1e\x04")

    monkeypatch.setattr(HTTPConnection, "request", answer_in_http2)
    assert "not the gRPC port" in cli("login", "http://127.0.0.1:8001", exits=1).stderr


def test_a_spoiled_login_names_its_cure(cli, home):
    home.path.mkdir()
    (home.path / "login.json").write_text("[]")
    assert "arena login" in cli("bots", exits=1).stderr
