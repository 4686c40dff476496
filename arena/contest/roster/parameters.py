"""Reads the parameters that follow a bot's name: `mine:depth=3,risk=0.1..0.9..0.2`."""

import re
from decimal import Decimal
from itertools import product
from math import prod

from arena.errors import ArenaError

MAX_VARIANTS = 1000
MAX_CHARACTERS = 200

_PARAMETERS = re.compile(r"(.+?):([^:/\\=]*=[^:/\\]*)")
_PARAMETER = re.compile(r"([A-Za-z_]\w*)=([\w.+-]+)")
_NUMBER = r"(-?\d{1,9}(?:\.\d{1,9})?)"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?:\.\.{_NUMBER})?")


def split(text: str) -> tuple[str, list[str]]:
    """Return the bot's name and each variant's parameters, spelt one way, or raise ArenaError."""
    parts = _PARAMETERS.fullmatch(text)
    if parts is None:
        return text, [""]
    values: dict[str, list[str]] = {}
    for each in parts[2].split(","):
        parameter = _PARAMETER.fullmatch(each.strip())
        if parameter is None or parameter[1] in values or len(parts[2]) > MAX_CHARACTERS:
            raise ArenaError(
                f"{text:.80}: write parameters as in {parts[1]}:depth=3,risk=0.5, each name once,"
                f" in up to {MAX_CHARACTERS} characters."
            )
        values[parameter[1]] = _values(parameter[2])
    if prod(map(len, values.values())) > MAX_VARIANTS:
        raise ArenaError(f"{text} makes more than {MAX_VARIANTS:,} variants.")
    choices = ([f"{name}={value}" for value in values[name]] for name in sorted(values))
    return parts[1], [",".join(variant) for variant in product(*choices)]


def as_dict(parameters: str) -> dict[str, str]:
    return dict(each.split("=") for each in parameters.split(",") if each)


def _values(text: str) -> list[str]:
    """Return the one value, or all in the range `first..last` or `first..last..step`."""
    if ".." not in text:
        return [text]
    if parts := _RANGE.fullmatch(text):
        first, last, step = (Decimal(number or 1) for number in parts.groups())
        if step > 0 and first <= last:
            steps = min(int((last - first) / step), MAX_VARIANTS)
            return [f"{(first + step * at).normalize():f}" for at in range(steps + 1)]
    raise ArenaError(f"{text} is not a range. Write first..last, or first..last..step, upwards.")
