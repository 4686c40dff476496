"""Makes a home ready to be served."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from arena.contest.configuration import default_settings, sandbox_choice
from arena.contest.hosting.people import first_invitation
from arena.errors import ArenaError
from arena.referee import sandbox
from arena.store.home import Home, database_of, lock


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
    database_of(home)
    with lock(home, "server", "This home is already being served."):
        problem = sandbox.problem()
        warnings = (
            [f"No uploads are taken, since there is no sandbox: {problem}."] if problem else []
        )
        yield Opened(first_invitation(home), warnings)
