"""A cluster that is open to the network, or is not there, is refused before anything is stored."""

import socket
import sys

import pytest

from arena import contest
from tests.contest.cluster.loopback import Cluster, new_key

RUN = ["tournament", "run", "lowest", "random", "--scheduler"]


@pytest.mark.parametrize("command", [RUN, ["worker"], ["scheduler"]], ids=lambda words: words[0])
@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["tcp://0.0.0.0:8786"], "is not on loopback"),
        (["127.0.0.1.invalid"], "is not on loopback"),
        (["tls://127.0.0.1:1"], "Give them as --tls FILE"),
        (["tcp://127.0.0.1:1", "--tls", "junk.pem"], "begins with tls://"),
        (["127.0.0.1:1", "--tls", "junk.pem"], "junk.pem is not a PEM file"),
        (["127.0.0.1:1", "--tls", "absent.pem"], "absent.pem cannot be read"),
        (["127.0.0.1:1", "--tls", "locked.pem"], "locked.pem has a pass phrase"),
        (["inproc://127.0.0.1/1/1"], 'needs protocol="tcp"'),
        (["http://127.0.0.1:1"], "is not a scheduler's address"),
        (["127.0.0.1:port"], "is not a scheduler's address"),
        ([""], "is not a scheduler's address"),
    ],
)
def test_a_bad_address_is_refused(cli, home, tmp_path, command, words, cause):
    (tmp_path / "junk.pem").write_text("junk")
    (tmp_path / "locked.pem").write_text("Proc-Type: 4,ENCRYPTED")
    assert cause in cli(*command, *words, exits=1).stderr
    assert contest.tournaments(home) == []


def test_a_port_with_no_scheduler_is_named(cli, home, monkeypatch):
    monkeypatch.setattr("arena.contest.cluster.address.FIRST_CONTACT_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert f"No scheduler answers at {url}" in cli(*RUN, url, exits=1).stderr
        assert "already in use" in cli("scheduler", url, exits=1).stderr
    assert contest.tournaments(home) == []


def test_a_bot_in_its_authors_environment_cannot_travel(cli, tmp_path):
    (tmp_path / "bot.py").write_text("def play(view):\n    return view.legal_moves[0]\n")
    words = ["duel", "bot.py", "lowest", "--python", sys.executable, "--scheduler", "127.0.0.1:1"]
    assert "requirements.txt" in cli(*words, exits=1).stderr


def test_with_tls_both_ends_need_the_clusters_key(cli, tmp_path, key, monkeypatch):
    monkeypatch.setattr("arena.contest.cluster.address.FIRST_CONTACT_SECONDS", 1)
    stranger = new_key(tmp_path / "stranger.pem")
    certificate = "-----BEGIN CERT" + key.read_text().partition("-----BEGIN CERT")[2]
    (trusting := tmp_path / "trusting.pem").write_text(stranger.read_text() + certificate)
    with Cluster(tmp_path, tls=key) as cluster:
        cluster.start_scheduler()
        for command in (RUN, ["worker"]):
            assert "is not trusted" in cli(*command, cluster.url, "--tls", stranger, exits=1).stderr
        assert "one authority" in cli(*RUN, cluster.url, "--tls", trusting, exits=1).stderr
        listening = {each.laddr.ip for each in cluster.scheduler.process.net_connections()}
    assert listening == {"127.0.0.1"}
