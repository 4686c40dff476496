"""Makes a home ready to be served."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sqlmodel import select

from arena.contest.configuration import default_settings, sandbox_choice
from arena.errors import ArenaError
from arena.hosting.identity.people import first_invitation
from arena.referee.confine import sandbox
from arena.store.home import Home, SandboxedHome, database_of, lock
from arena.store.hosting_tables import UploadRow

_ALREADY_SERVED = (
    "This home or its database is already being served, and a contest has one server. Stop the"
    " other `arena serve` first. To play on more cores, give that one more --workers."
)


class Opened(NamedTuple):
    home: Home
    """Serve this home: if the sandbox works at the start and later fails, its play stops."""
    invitation: str | None
    """This is the token that invites the first organiser, while there is none."""
    warnings: list[str]


@contextmanager
def open_contest(home: Home) -> Iterator[Opened]:
    """Lock the home for one server. Raise `ArenaError` if it is in use, or unsafe to serve."""
    default_settings(home)  # a mistake in arena.toml is refused now
    if sandbox_choice(home) == "off":
        raise ArenaError("A server runs strangers' code, so its sandbox cannot be turned off.")
    problem = sandbox.problem()
    warnings = [f"No uploads are taken, since there is no sandbox: {problem}."] if problem else []
    with (type(home) if problem else SandboxedHome)(home.path, home.database_url) as served:
        with database_of(served).reading() as session:
            has_uploads = session.exec(select(UploadRow.id).limit(1)).first() is not None
        if has_uploads and problem:
            raise ArenaError(
                f"This home holds uploaded bots, which need the sandbox. But {problem}."
            )
        with lock(served, "server", _ALREADY_SERVED, retake=True):
            yield Opened(served, first_invitation(served), warnings)
