"""Reads the values to tune among, and says which of them a point of the optimiser stands for."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from arena.contest.roster import parameters
from arena.errors import ArenaError

Point = Sequence[float]
"""A point has a coordinate from 0 to 1 for each range, and one for each option of a choice."""
Value = bool | int | float | str

_JSON_VALUE = re.compile(r"true|false|-?(0|[1-9]\d*)(\.\d+)?")


@dataclass(frozen=True)
class Range:
    """A range has `count` numbers, a step apart. A range of real numbers has 100 to 1,000."""

    first: Decimal
    step: Decimal
    count: int
    is_real: bool
    width = 1
    """The number of a point's coordinates that it takes."""

    @classmethod
    def read(cls, text: str) -> "Range":
        first, last, step = parameters.read_range(text)
        is_real = "." in text.replace("..", " ")
        step = step or (Decimal(10) ** ((last - first).adjusted() - 2) if is_real else Decimal(1))
        return cls(first, step, int((last - first) / step) + 1, is_real)

    @property
    def extremes(self) -> Sequence[str]:
        return self.at([0]), self.at([1])

    def at(self, coordinates: Point) -> str:
        steps = min(max(int(coordinates[0] * self.count), 0), self.count - 1)
        text = f"{(self.first + steps * self.step).normalize():f}"
        return f"{text}.0" if self.is_real and "." not in text else text

    def terms(self, value: str) -> list[float]:
        """Return a value's terms in a regression, which then fits a parabola."""
        place = float((Decimal(value) - self.first) / self.step) / self.count
        return [place, place**2]


@dataclass(frozen=True)
class Choice:
    """A choice has options in no order. A point takes the one with the greatest coordinate."""

    extremes: Sequence[str]

    @property
    def width(self) -> int:
        return len(self.extremes)

    @property
    def count(self) -> int:
        return len(self.extremes)

    def at(self, coordinates: Point) -> str:
        return self.extremes[max(range(self.width), key=coordinates.__getitem__)]

    def terms(self, value: str) -> list[float]:
        """Return a value's terms in a regression, which then fits a level for each option."""
        return [float(value == option) for option in self.extremes]


class Space:
    """A space is what `mine:keep=6..14,style=calm|wild,depth=3` says. It raises `ArenaError`."""

    def __init__(self, text: str) -> None:
        self.bot, self.written = parameters.as_written(text)
        self.axes: dict[str, Range | Choice] = {}
        """These parameters are tuned."""
        self.fixed: dict[str, str] = {}
        for name, values in self.written.items():
            axis = Range.read(values) if ".." in values else Choice(parameters.choices(values))
            if axis.count > 1:
                self.axes[name] = axis
            else:
                self.fixed[name] = axis.extremes[0]
        if not self.axes:
            raise ArenaError(
                f"{text:.80} has nothing to tune. Give ranges or choices after the bot, in quotes:"
                ' "bot.py:keep=6..14,greed=0.0..1.0,style=calm|wild".'
            )
        self.middle = [0.5] * sum(axis.width for axis in self.axes.values())

    def values_at(self, point: Point) -> dict[str, str]:
        """Return the value of each tuned parameter at a point."""
        values = {}
        for name, axis in self.axes.items():
            values[name], point = axis.at(point[: axis.width]), point[axis.width :]
        return values

    def spelt(self, values: Mapping[str, str]) -> str:
        """Return an entrant's parameters: these values, and those that are not tuned."""
        return ",".join(f"{name}={it}" for name, it in sorted({**self.fixed, **values}.items()))


def typed(value: str) -> Value:
    """Return a value as the number or truth that it spells, or else as it is."""
    return json.loads(value) if _JSON_VALUE.fullmatch(value) else value
