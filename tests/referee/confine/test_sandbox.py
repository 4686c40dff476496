"""What a confined bot can reach, and what happens on a machine with no sandbox."""

import json
import socket
from dataclasses import replace

import pytest

from arena import contest
from arena.referee.confine import sandbox
from tests.referee.jobs import HOST, UNCONFINED, bad, job_of, needs_sandbox, played, written


@pytest.fixture
def findings(tmp_path):
    """What `looks_around` reaches, of canaries in and around a runtime that holds the home."""
    runtime, rival = tmp_path / "runtime", written(tmp_path, name="rival")
    (runtime / "home").mkdir(parents=True)
    (tmp_path / "link").symlink_to(runtime)
    canaries = [tmp_path / "outside", runtime / "library", rival.folder / "weights"]
    canaries += [runtime / "home" / "database", tmp_path / "link" / "home" / "seed"]
    for canary in canaries:
        canary.write_text("canary")

    def look(host):
        host = replace(host, runtimes=(runtime, tmp_path / "link"), secrets=(runtime / "home",))
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port, files = listener.getsockname()[1], json.dumps(list(map(str, canaries)))
            bot = bad(tmp_path, "looks_around")
            bot = bot._replace(parameters={"port": str(port), "files": files})
            # Unconfined, its note in a playing rival's folder would void the job.
            opponent = rival if host.sandbox else written(tmp_path)
            conduct = played(job_of([opponent, bot], host=host)).conduct[1]
        assert conduct.incidents == []
        return json.loads(conduct.output)

    return look


@needs_sandbox
def test_a_confined_bot_reads_its_runtime_but_no_home_rival_network_or_process(findings, tmp_path):
    found = findings(HOST)
    # The way to a runtime under /tmp lies in the bot's own scratch folder.
    assert set(found.pop("wrote_beside")) <= {"outside"}
    assert list(tmp_path.rglob("*.note")) == []
    assert found == {
        "read": ["library"],
        "wrote_own_folder": False,
        "may_set_the_kernel": False,
        "connected": False,
        "processes": 2,  # itself and the sandbox's init
    }


def test_unconfined_the_same_bot_reaches_every_canary(findings):
    found = findings(UNCONFINED)
    assert found["read"] == ["outside", "library", "weights", "database", "seed"]
    assert found["connected"]


@pytest.fixture
def _no_bwrap(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))


@pytest.mark.usefixtures("_no_bwrap")
def test_without_a_sandbox_a_tournament_warns_once_and_records_it(arena, home):
    done = arena("tournament", "run", "lowest", "random", "--series", 2, "--workers", 1)
    assert done.stderr.count("unconfined") == 1
    assert [each.confinements for each in contest.tournaments(home)] == [["none"]]


@pytest.mark.usefixtures("_no_bwrap")
def test_a_required_sandbox_that_is_missing_refuses_before_anything_is_stored(cli, home):
    done = cli("tournament", "run", "lowest", "random", "--require-sandbox", exits=1)
    assert "The sandbox is required" in done.stderr
    assert contest.tournaments(home) == []


@needs_sandbox
@pytest.mark.parametrize(
    ("said", "in_container", "cure"),
    [
        ("Unknown option --disable-userns", True, "version 0.8 or later"),
        ("Can't mount proc on /newroot/proc", True, "--security-opt systempaths=unconfined"),
        ("setting up uid map: Permission denied", False, "AppArmor profile"),
    ],
)
def test_a_bubblewrap_that_fails_gets_its_cure(tmp_path, monkeypatch, said, in_container, cure):
    (tmp_path / "bwrap").write_text(f'#!/bin/sh\necho "bwrap: {said}" >&2; exit 1')
    (tmp_path / "bwrap").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sandbox, "_CONTAINER_MARKS", [tmp_path] * in_container)
    assert cure in sandbox.problem()
