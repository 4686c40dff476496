"""Works out the geometry of the site's charts, in percent of their width or height."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from markupsafe import Markup

from arena.contest import HeadToHead, Report, Standing
from arena.contest.ranking.cross_table import Corner
from arena.hosting.public.history import RatingPoint
from arena.server.html.links import Links

DETAILED_UP_TO = 16
"""A cross table of more bots has bare numbers, so that even 100 by 100 is light."""
MOST_CROSSED = 100
"""A cross table shows at most so many rows, and as many columns."""
_MOST_TICKS = 5
_SHADES = 3
"""The cross table has this many shades on each side of an even share."""


@dataclass(frozen=True)
class Scale:
    low: float
    high: float

    @classmethod
    def around(cls, rated: Iterable[Standing | RatingPoint]) -> "Scale":
        ends = [end for each in rated for end in (each.mu_low, each.mu_high)] or [25.0]
        margin = max(max(ends) - min(ends), 0.5) * 0.06
        return cls(min(ends) - margin, max(ends) + margin)

    def at(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 1)

    @property
    def ticks(self) -> list[float]:
        least = (self.high - self.low) / _MOST_TICKS
        power = 10.0 ** math.floor(math.log10(least))
        step = next(power * times for times in (1, 2, 5, 10) if power * times >= least)
        return [step * at for at in range(math.ceil(self.low / step), int(self.high // step) + 1)]


def cross_rows(report: Report, shown: Corner, links: Links) -> Iterator[Markup]:
    """Yield each bot's cells as HTML. A template takes ten times as long over 10,000 cells."""
    bots = report.standings

    def cell(row: int, column: int) -> str:
        if (result := shown.rows[row].get(column)) is None:
            return "<td class=self>" if row == column else "<td>"
        text = f"{result.share * 100:.0f}"
        text = text if result.low <= 0.5 <= result.high else f"<b>{text}</b>"
        if len(bots) <= DETAILED_UP_TO:
            # Rounded outwards, so that it never looks surer than it is.
            text += f" <small>{math.floor(result.low * 100)}-{math.ceil(result.high * 100)}</small>"
            if link := links.pairing(report.tournament.name, bots[row].label, bots[column].label):
                text = str(Markup('<a href="{}">{}</a>').format(link, Markup(text)))
        return f"<td class=s{_shade(result)}>{text}"

    for row in range(len(shown.rows)):
        yield Markup("".join([cell(row, column) for column in shown.columns]))


def _shade(result: HeadToHead) -> int:
    """Return a shade from 0 for a rout to 6 for a sweep, one for each ten points from even."""
    return _SHADES + max(-_SHADES, min(_SHADES, round((result.share - 0.5) * 10)))
