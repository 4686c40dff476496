"""The command line, logged in to a real server."""

import io
import json
import re
import stat
import subprocess
import sys

import pytest

from arena import contest
from arena.cli.remote import login
from arena.hosting.access import CONSOLE
from arena.hosting.identity import accounts
from arena.hosting.identity.tokens import Kind
from arena.hosting.organiser import organising
from tests.referee.jobs import lines_bot
from tests.server.calling import play_cup, token_of
from tests.server.serving import BAD_BOT, GOOD_BOT, PASSWORD, joined, serving

CHANCY_BOT = "def play(view):\n    return view.rng.choice(view.legal_moves)\n"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("remote")
    (folder / "arena.toml").write_text(
        'move_time = "7s"\ntime_bank = "9s+50ms"\nrules = "basic,points_to_win=1"\n'
    )
    with contest.Home(folder, "") as home:
        play_cup(home, CHANCY_BOT)
        joined(home, "bob", "bee")
        joined(home, "olga")
        organising.set_ladder(home, CONSOLE, False)
    with serving(folder) as server:
        yield server


@pytest.fixture
def log_in(server, home):
    def log_in(name):
        address, token = f"127.0.0.1:{server.grpc_port}", token_of(server.home, name)
        login.save(home, login.Login(url=server.url, address=address, token=token))

    return log_in


def test_the_token_is_kept_for_its_owner_alone_until_logout(cli, server, home, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"bob\r\n{PASSWORD}\r\n"))
    assert server.url in cli("login", server.url).stdout
    assert stat.S_IMODE((home.path / "login.json").stat().st_mode) == 0o600
    token = login.saved(home).token
    assert accounts.person_with(server.home, token, Kind.COMMAND_LINE).login == "bob"
    cli("logout")
    assert login.saved(home) is None
    assert accounts.person_with(server.home, token, Kind.COMMAND_LINE) is None
    assert "not logged in" in cli("logout").stdout


def test_a_wrong_password_is_refused_in_the_servers_words(cli, server, home, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("bob\nwrong\n"))
    assert "do not match" in cli("login", server.url, exits=1).stderr
    assert "two lines" in cli("login", server.url, exits=1).stderr
    assert login.saved(home) is None


@pytest.mark.parametrize(
    "words",
    [
        ["bots"],
        ["bots", "--json"],
        ["rankings", "--tournament", "cup", "--details"],
        ["rankings", "--tournament", "cup", "--json", "--details"],
        ["rankings", "--tournament", "cup", "--csv"],
        ["export", "cup"],
        ["export", "cup", "--table", "decisions"],
        ["logs", "ace"],
        ["replay", "cup:2:1"],
    ],
    ids=" ".join,
)
def test_a_command_prints_what_it_would_in_the_servers_home(cli, log_in, server, words):
    log_in("olga")
    remote = cli(*words)
    assert server.url in remote.stderr
    assert remote.stdout == cli(*words, "--home", server.home.path).stdout != ""


def test_local_keeps_a_command_at_home(cli, log_in, server):
    log_in("olga")
    done = cli("bots", "--json", "--local")
    assert (json.loads(done.stdout), done.stderr) == ([], "")
    assert "--local" in cli("submit", "bot.py", "--move-time", "1s", exits=2).stderr


def test_a_contestant_fails_mends_submits_and_chooses(cli, log_in, server, tmp_path):
    log_in("bob")
    (tmp_path / "mine.py").write_text(BAD_BOT)
    assert "my own words" in cli("submit", "mine.py", exits=1).stderr

    (tmp_path / "mine.py").write_text("from rule import play\n")
    (tmp_path / "rule.py").write_text(GOOD_BOT)
    assert "passed" in cli("check", "mine.py").stdout
    assert "no accepted version" in cli("final").stdout
    first, again = cli("submit", "mine.py"), cli("submit", "mine.py")
    assert first.stdout == "Submitted bee@1.\n"
    assert again.stdout.startswith("These files are already bee@1")
    receipt = r"Received at [\d-]+ [\d:]+ UTC, with the SHA-256 hash (\w{64})"
    assert re.search(receipt, first.stderr)[1] == re.search(receipt, again.stderr)[1]

    assert "bee@1 plays the final" in cli("final", 1).stdout
    assert "no version 2" in cli("final", 2, exits=1).stderr
    assert "owner" in cli("logs", "ace", exits=1).stderr


def test_a_match_can_take_the_contests_rules_and_limits(cli, log_in):
    assert "arena login" in cli("match", "lowest", "random", "--contest", exits=1).stderr
    log_in("ada")
    heading = cli("match", "lowest", "random", "--contest", "--workers=1").stdout
    assert "basic,points_to_win=1 rules, 7000 ms a move and a bank of 9 s + 50 ms" in heading


def test_debug_gives_ones_own_bot_the_servers_random_seeds(arena, log_in, tmp_path):
    log_in("ada")
    (tmp_path / "mine.py").write_text(CHANCY_BOT)
    done = arena("debug", "cup:2:1", "mine.py")
    assert "seat 1, which ace played" in done.stderr
    assert "otherwise in 0 of" in done.stdout


def test_a_sparring_bot_stops_at_its_breakpoint(arena, log_in, tmp_path):
    log_in("ada")
    (tmp_path / "mine.py").write_text(
        "import threading\nstops = [breakpoint]\ndef play(view):\n"
        "    while stops:\n        stops.pop()()\n    return view.legal_moves[0]\n"
    )
    typed = "p threading.current_thread().name, len(view.hand)\ncontinue\n"
    done = arena("spar", "mine.py", "ace", "--series=2", input=typed)
    assert "('MainThread', 6)" in done.stdout
    assert re.search(r"against ace: series (2-0|1-1|0-2), rounds \1, 0 faults", done.stdout)


def test_a_bot_with_a_run_command_spars_through_it(cli, log_in, tmp_path):
    log_in("ada")
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "main.py").write_text(BAD_BOT)
    run = json.dumps([sys.executable, "-m", "arena.sdk", "main.py"])
    (tmp_path / "other" / "bot.toml").write_text(f"run = {run}\n")
    assert "series 0-1, rounds 0-1, 1 fault." in cli("spar", "./other", "lowest").stdout
    assert "no bot called 'nobody'" in cli("spar", "./other", "nobody", exits=1).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="the bots are shell commands")
def test_a_bot_that_reads_lines_spars_and_is_told_of_a_slip(cli, log_in, tmp_path):
    log_in("ada")
    lines_bot(tmp_path)
    assert re.search(r"series \d-\d, .* 0 faults", cli("spar", "./lines", "lowest").stdout)
    for name, command, said in (("chatty", "cat", "'arena 1'"), ("brief", "true", "ended before")):
        lines_bot(tmp_path, command, name)
        assert said in cli("spar", f"./{name}", "lowest", exits=1).stderr


def test_a_local_command_imports_no_grpc_even_when_logged_in(log_in):
    log_in("olga")
    command = [sys.executable, "-X", "importtime", "-m", "arena", "bots", "--local"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
    assert "sqlmodel" in done.stderr
    assert not re.search(r"\| +grpc$", done.stderr, re.MULTILINE)
