"""Reads and writes durations and sizes as people write them."""

import re
from typing import Any

_SECONDS = {"ms": 0.001, "s": 1, "sec": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}
_NUMBER = r"(\d+(?:\.\d*)?|\.\d+)\s*"
_DURATION_PART = rf"{_NUMBER}(ms|sec|s|min|m|h|d)\s*"
_NO_TIME = r"none|0\s*(ms|s)?"
_POWERS = {"k": 10, "m": 20, "g": 30}


def parse_duration(text: object) -> float:
    """Return the seconds in text such as `500ms`, `1.5s` or `1h30m`, or raise ValueError."""
    text = str(text).strip().lower()
    parts = re.findall(_DURATION_PART, text) if re.fullmatch(f"({_DURATION_PART})+", text) else []
    seconds = sum(float(number) * _SECONDS[unit] for number, unit in parts)
    if not seconds:
        raise ValueError(
            f"{text!r:.40} is not a duration. Write a number above 0 and a unit, like 500ms or 8h."
        )
    return seconds


def parse_time_bank(text: object) -> dict[str, Any]:
    """Return the two limits in text such as `10s`, `10s+50ms` or `none`, or raise ValueError."""
    bank, plus, increment = str(text).partition("+")
    parts = {"time_bank": bank, "time_increment": increment if plus else "0"}
    try:
        return {
            name: 0.0 if re.fullmatch(_NO_TIME, part.strip().lower()) else parse_duration(part)
            for name, part in parts.items()
        }
    except ValueError:
        raise ValueError(
            f"{str(text)!r:.40} is not a time bank. Write it like 10s, or 10s+50ms, or none."
        ) from None


def parse_size(text: object) -> int:
    """Return the bytes in text such as `512MB` or `2G` (powers of 1,024), or raise ValueError."""
    parts = re.fullmatch(rf"{_NUMBER}([kmg])(?:i?b)?", str(text).strip().lower())
    if parts is None or len(parts[1]) > 20:
        raise ValueError(f"{text!r:.40} is not a size. Write a number and a unit, like 512MB.")
    return int(float(parts[1]) * 2 ** _POWERS[parts[2]])


def size_text(size: int) -> str:
    return f"{size / 2**30:.3g} GB" if size >= 2**30 else f"{size / 2**20:.0f} MB"


def duration_text(seconds: float) -> str:
    for unit, length in (("days", 86400), ("h", 3600), ("min", 60), ("s", 1)):
        if seconds >= 2 * length:
            amount = seconds / length
            return f"{amount:.{int(amount < 10)}f} {unit}".replace(".0 ", " ")
    return f"{seconds * 1000:.0f} ms" if seconds >= 0.01 else f"{seconds * 1000:.2g} ms"


def time_bank_text(bank: float, increment: float) -> str:
    return duration_text(bank) + (f" + {duration_text(increment)}" if increment else "")


def outlook_text(series_in_play: float, seconds_left: float | None) -> str:
    """Return what follows a count of series, such as ", 3 more in play, about 2 min left"."""
    in_play = f"{series_in_play:,.{int(series_in_play < 100)}f}".removesuffix(".0")
    text = "" if in_play == "0" else f", {in_play} more in play"
    if seconds_left is not None:
        text += f", about {duration_text(max(seconds_left, 2))} left"
    return text
