"""Reads the parameters that follow a bot's name: `mine:depth=3,risk=0.1..0.9..0.2`."""

import re
from decimal import Decimal
from itertools import product
from math import prod

from arena.errors import ArenaError

MAX_VARIANTS = 1000
MAX_CHARACTERS = 200

_PARAMETERS = re.compile(r"(.+?):([^:/\\=]*=[^:/\\]*)")
_PARAMETER = re.compile(r"([A-Za-z_]\w*)=([\w.+|-]+)")
_NUMBER = r"(-?\d{1,9}(?:\.\d{1,9})?)"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?:\.\.{_NUMBER})?")


def split(text: str) -> tuple[str, list[str]]:
    """Return the bot's name and each variant's parameters, spelt one way, or raise ArenaError."""
    bot, written = as_written(text)
    values = {name: _values(each) for name, each in written.items()}
    if prod(map(len, values.values())) > MAX_VARIANTS:
        raise ArenaError(f"{text} makes more than {MAX_VARIANTS:,} variants.")
    options = ([f"{name}={value}" for value in values[name]] for name in sorted(values))
    return bot, [",".join(variant) for variant in product(*options)]


def as_written(text: str) -> tuple[str, dict[str, str]]:
    """Return the bot's name, and each parameter's value, range or choices, or raise ArenaError."""
    parts = _PARAMETERS.fullmatch(text)
    if parts is None:
        return text, {}
    values: dict[str, str] = {}
    for each in parts[2].split(","):
        parameter = _PARAMETER.fullmatch(each.strip())
        if parameter is None or parameter[1] in values or len(parts[2]) > MAX_CHARACTERS:
            raise ArenaError(
                f"{text:.80}: write parameters as in {parts[1]}:depth=3,risk=0.5, each name once,"
                f" in up to {MAX_CHARACTERS} characters."
            )
        values[parameter[1]] = parameter[2]
    return parts[1], values


def as_dict(parameters: str) -> dict[str, str]:
    return dict(each.split("=") for each in parameters.split(",") if each)


def read_range(text: str) -> tuple[Decimal, Decimal, Decimal | None]:
    """Return the numbers of `first..last` or `first..last..step`, or raise ArenaError."""
    if parts := _RANGE.fullmatch(text):
        first, last, step = (Decimal(number or 1) for number in parts.groups())
        if step > 0 and first <= last:
            return first, last, step if parts[3] else None
    raise ArenaError(f"{text} is not a range. Write first..last, or first..last..step, upwards.")


def choices(text: str) -> list[str]:
    """Return the options in `calm|wild`, or the one value, or raise ArenaError."""
    options = text.split("|")
    if "" in options or len(set(options)) < len(options):
        raise ArenaError(f"{text} is not a choice. Write each option once, as in calm|wild.")
    return options


def _values(text: str) -> list[str]:
    if ".." not in text:
        return choices(text)
    first, last, given = read_range(text)
    step = given or 1
    steps = min(int((last - first) / step), MAX_VARIANTS)
    return [f"{(first + step * at).normalize():f}" for at in range(steps + 1)]
