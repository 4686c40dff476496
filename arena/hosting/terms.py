"""Reads and sets the terms of the contest: its rules, deadline, quota, and whether it is open."""

import shutil
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from sqlmodel import Session

from arena.contest.configuration import default_settings
from arena.contest.settings import Settings
from arena.errors import ArenaError
from arena.hosting.access import Person, log_act, require_organiser
from arena.store.home import Home, database_of
from arena.store.hosting_tables import ContestRow
from arena.text import did_you_mean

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

    def local(self, moment: float) -> str:
        """Return a time as the contest shows it, with its zone."""
        return local_time(moment, self.time_zone)

    def editable(self, moment: float | None) -> str:
        """Return a time in the form that `read_time` takes, or an empty text for None."""
        zone = ZoneInfo(self.time_zone)
        return f"{datetime.fromtimestamp(moment, zone):%Y-%m-%dT%H:%M}" if moment else ""


def terms(home: Home) -> Terms:
    with database_of(home).reading() as session:
        row = session.get(ContestRow, 1) or ContestRow()
    return Terms(settings=default_settings(home), **row.model_dump(exclude={"id"}))


def set_terms(
    home: Home, by: Person | None, *, title: str, time_zone: str, deadline: str, quota: int
) -> None:
    """Store the terms, or raise `ArenaError`. `deadline` is a time in that zone, or empty."""
    require_organiser(by)
    title = " ".join(title.split())
    if not 0 < len(title) <= 100 or not title.isprintable():
        raise ArenaError("A title is one line of up to 100 characters.")
    if time_zone not in (zones := time_zones()):
        hint = did_you_mean(time_zone[:60], zones) or " Write it like Europe/Berlin."
        raise ArenaError(f"There is no time zone {time_zone!r:.60}.{hint}")
    if not 1 <= quota <= 1000:
        raise ArenaError("The quota is from 1 to 1,000 submissions a day.")
    moment = read_time(deadline, time_zone)
    with database_of(home).writing() as session:
        shown = local_time(moment, time_zone) if moment else "none"
        log_act(session, by, f"set the title {title}, the deadline {shown} and the quota {quota}")
        row = contest_row(session)
        row.title, row.time_zone, row.deadline, row.quota = title, time_zone, moment, quota


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def contest_row(session: Session) -> ContestRow:
    """Return the contest's row for a writing session to change, and add it if it is missing."""
    row = session.get(ContestRow, 1) or ContestRow()
    session.add(row)
    return row


def read_time(text: str, time_zone: str) -> float | None:
    """Return the timestamp of a typed time, or None if it is empty. Raise if it is unclear."""
    if not text.strip():
        return None
    try:
        if ":" not in text:
            raise ValueError("a date alone could mean either end of the day")
        moment = datetime.fromisoformat(text.strip())
        if not 2000 <= moment.year <= 2200:
            raise ValueError("out of range")
    except ValueError:
        raise ArenaError(f"{text!r:.60} is not a time. Write it like 2027-03-01 17:00.") from None
    moment = moment.replace(tzinfo=moment.tzinfo or ZoneInfo(time_zone))
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        raise ArenaError(f"The clocks change at {moment:%Y-%m-%d %H:%M}. Choose another hour.")
    return moment.timestamp()


def local_time(moment: float, time_zone: str) -> str:
    return f"{datetime.fromtimestamp(moment, ZoneInfo(time_zone)):%Y-%m-%d %H:%M:%S %Z}"


def is_low_on_disk(home: Home) -> bool:
    return shutil.disk_usage(home.path).free < LEAST_FREE_BYTES
