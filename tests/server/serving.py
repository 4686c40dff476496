"""A real `arena serve` on loopback, and people to use it."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from unittest import mock

import argon2
import pytest
from sqlalchemy import update

from arena import contest
from arena.hosting.access import CONSOLE, Person
from arena.hosting.identity import accounts, people, tokens
from arena.referee.confine import sandbox
from arena.store.home import database_of
from arena.store.hosting_tables import TokenRow

PASSWORD = "a long enough password"
CHEAP_HASHER = argon2.PasswordHasher.from_parameters(argon2.profiles.CHEAPEST)
"""The arena's own takes a quarter of a second for each password, and as long for each check."""
GOOD_BOT = "def play(view):\n    return view.legal_moves[0]\n"
THINKING_BOT = (
    "import time\ndef play(view):\n    time.sleep(0.001)\n    return view.legal_moves[0]\n"
)
BAD_BOT = "def play(view):\n    raise ValueError('<b>my own words</b>')\n"


@dataclass
class Server:
    home: contest.Home
    process: subprocess.Popen
    url: str
    grpc_port: int
    invitation: str | None


@dataclass
class Member:
    person: Person
    session: str
    """The value of the cookie arena_session."""


@contextmanager
def serving(folder, *options, database_url=""):
    """Serves the home in `folder`, on any free ports."""
    if sandbox.problem():
        pytest.skip("bubblewrap (bwrap) is missing, or does not work here")
    command = [sys.executable, "-m", "arena", "serve", "--home", folder, "--port=0", *options]
    environment = {name: value for name, value in os.environ.items() if "ARENA_" not in name}
    environment["ARENA_DATABASE_URL"] = database_url
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process,
        contest.Home(folder, database_url) as home,
    ):
        try:
            said = ""
            while not (started := re.search(r"Serving (\S+), with gRPC on port (\d+)", said)):
                said += (line := process.stdout.readline())
                assert line, f"the server ended: {said}"
            invitation = re.search(r"password at (\S+)", said)
            yield Server(home, process, started[1], int(started[2]), invitation and invitation[1])
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(30)
            finally:
                process.kill()


def joined(home, login, alias=None, hasher=CHEAP_HASHER):
    """Someone who has accepted an invitation: a contestant, or with no alias an organiser."""
    invitee = people.Invitee(login=login, is_organiser=alias is None)
    (invited,) = people.invite(home, CONSOLE, [invitee])
    with mock.patch.object(accounts, "_HASHER", hasher):
        session = accounts.accept(home, invited.token, PASSWORD, alias=alias or "")
    return Member(accounts.person_with(home, session, tokens.Kind.SESSION), session)


def age_tokens(home, days):
    """As if so many days had passed for every link, session and login."""
    with database_of(home).writing() as session:
        session.exec(update(TokenRow).values(expires_at=TokenRow.expires_at - days * 86400))


def yes(_question):
    """The consent of an organiser who agrees to anything."""
    return True


def eventually(look, seconds=120):
    """The first true value that `look` gives."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.1)
    return found
