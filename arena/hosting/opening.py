"""Makes a home ready to be served."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sqlmodel import select

from arena.contest.configuration import default_settings, sandbox_choice
from arena.errors import ArenaError
from arena.hosting.identity.people import first_invitation
from arena.referee.confine import sandbox
from arena.store.home import Home, database_of, lock
from arena.store.hosting_tables import UploadRow


class Opened(NamedTuple):
    invitation: str | None
    """The first organiser's token, while there is none."""
    warnings: list[str]


@contextmanager
def open_contest(home: Home) -> Iterator[Opened]:
    """One server at a time has a home."""
    default_settings(home)  # a mistake in arena.toml is refused now
    if sandbox_choice(home) == "off":
        raise ArenaError("A server runs strangers' code, so its sandbox cannot be turned off.")
    with database_of(home).reading() as session:
        has_uploads = session.exec(select(UploadRow.id).limit(1)).first() is not None
    if has_uploads and (problem := sandbox.problem()):
        raise ArenaError(f"This home holds uploaded bots, which need the sandbox. But {problem}.")
    with lock(home, "server", "This home is already being served.", retake=True):
        problem = sandbox.problem()
        warnings = (
            [f"No uploads are taken, since there is no sandbox: {problem}."] if problem else []
        )
        if not problem:  # if it stops working, play stops too, in this process and its children
            os.environ["ARENA_SANDBOX"] = "required"
        yield Opened(first_invitation(home), warnings)
