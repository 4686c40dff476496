"""Plots ratings and their intervals as text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rich.cells import cell_len, set_cell_size

from arena import contest

WIDTH = 79
_LONGEST_LABEL = 24


def plot(group: Sequence[contest.Standing]) -> Iterator[str]:
    """Yield a heading and a line for each bot, all on one scale."""
    names = [f"{each.place:>{max(len(it.place) for it in group)}} {each.label}" for each in group]
    name_width = min(max(map(cell_len, names)), _LONGEST_LABEL)
    intervals = [f"{each.mu_low:5.2f} to {each.mu_high:5.2f}" for each in group]
    interval_width = max(map(len, intervals))
    width = WIDTH - name_width - interval_width - 4
    left, right = min(each.mu_low for each in group), max(each.mu_high for each in group)

    def column(rating: float) -> int:
        return round((rating - left) / ((right - left) or 1) * (width - 1))

    axis = f"{left:<{width // 2}.1f}{right:>{width - width // 2}.1f}"
    yield f"{'':{name_width}}  {'95% interval':>{interval_width}}  {axis}"
    for each, name, interval in zip(group, names, intervals, strict=True):
        low, middle, high = column(each.mu_low), column(each.mu), column(each.mu_high)
        bar = " " * low + "-" * (middle - low) + "o" + "-" * (high - middle)
        yield f"{_fitted(name, name_width)}  {interval:>{interval_width}}  {bar}"


def _fitted(name: str, width: int) -> str:
    return (
        set_cell_size(name, width - 1) + "~"
        if cell_len(name) > width
        else set_cell_size(name, width)
    )
