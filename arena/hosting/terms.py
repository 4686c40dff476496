"""Reads and sets the terms of the contest: its rules, deadline, quota, and whether it is open."""

import shutil
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from arena.contest.configuration import default_settings
from arena.contest.settings import Settings
from arena.errors import ArenaError
from arena.hosting.access import Person, require_organiser
from arena.hosting.changes.questions import Consent, unattended
from arena.hosting.changes.recording import changing
from arena.hosting.times import local_time, read_time, require_time_zone
from arena.store.home import Home, database_of
from arena.store.hosting_tables import ContestRow

MAX_UPLOAD_BYTES = 256 * 2**20
LEAST_FREE_BYTES = 2 * 2**30
"""With less free disk than this, the ladder pauses and uploads are refused."""


@dataclass(frozen=True, kw_only=True)
class Terms:
    title: str
    settings: Settings
    """The rules and limits come from the home's arena.toml."""
    time_zone: str
    deadline: float | None
    quota: int
    frozen: bool
    ladder_on: bool
    final: str | None
    analysis_share: int

    def local(self, moment: float) -> str:
        """Return a time as the contest shows it, with its zone."""
        return local_time(moment, self.time_zone)

    def editable(self, moment: float | None) -> str:
        """Return a time in the form that `read_time` takes, or an empty text for None."""
        zone = ZoneInfo(self.time_zone)
        return f"{datetime.fromtimestamp(moment, zone):%Y-%m-%dT%H:%M}" if moment else ""


def terms(home: Home) -> Terms:
    with database_of(home).reading() as session:
        row = ContestRow.read(session)
    return Terms(settings=default_settings(home), **row.model_dump(exclude={"id", "milestones"}))


def set_terms(
    home: Home,
    by: Person | None,
    *,
    title: str,
    time_zone: str,
    deadline: str,
    quota: int,
    analysis_share: int | None = None,
    consent: Consent = unattended,
) -> None:
    """Store the terms, or raise `ArenaError`. `deadline` is a time in that zone, or empty."""
    require_organiser(by)
    title = " ".join(title.split())
    if not 0 < len(title) <= 100 or not title.isprintable():
        raise ArenaError("A title is one line of up to 100 characters.")
    require_time_zone(time_zone)
    if not 1 <= quota <= 1000:
        raise ArenaError("The quota is from 1 to 1,000 submissions a day.")
    if not 0 <= (analysis_share or 0) <= 100:
        raise ArenaError("The share for analysis is from 0 to 100 percent of one core.")
    moment = read_time(deadline, time_zone)
    with changing(home, by, consent) as change:
        change.what, row = f"saved the terms of {title}", change.contest
        row.title, row.time_zone, row.deadline, row.quota = title, time_zone, moment, quota
        if analysis_share is not None:
            row.analysis_share = analysis_share


def is_low_on_disk(home: Home) -> bool:
    return shutil.disk_usage(home.path).free < LEAST_FREE_BYTES
