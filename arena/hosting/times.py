"""Reads and shows times in the contest's time zone."""

from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from arena.errors import ArenaError
from arena.text import did_you_mean


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def require_time_zone(name: str) -> str:
    if name not in time_zones():
        hint = did_you_mean(name[:60], time_zones()) or " Write it like Europe/Berlin."
        raise ArenaError(f"There is no time zone {name!r:.60}.{hint}")
    return name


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
