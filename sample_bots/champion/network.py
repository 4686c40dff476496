"""The network, which scores each legal move and foretells the round's reward, from a seat's view.

The bot runs it on NumPy. The trainer runs the same function on PyTorch, which finds its gradient.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from features import Array, Inputs

Weights = dict[str, Array]


class Library(NamedTuple):
    """A Library has the operations that NumPy and PyTorch spell differently."""

    affine: Callable[[Array, Array, Array], Array]
    """It returns the first array plus the matrix product of the other two."""
    rectified: Callable[[Array], Array]
    rows_of: Callable[[Array, Array], Array]


NUMPY = Library(
    affine=lambda start, rows, weights: start + rows @ weights,
    rectified=lambda sums: np.maximum(sums, 0, out=sums),
    rows_of=lambda array, rows: array.take(rows, axis=0),
)


def shapes(inputs: Inputs, width: int) -> dict[str, tuple[int, ...]]:
    """Return the shape of each of a network's weights, by its name."""
    suit, summary, option = width // 6, width * 2 // 3, width // 3
    layers = {
        "suit": (inputs.suits.shape[1], suit),
        "situation": (inputs.situations.shape[1], width),
        "summary": (width, summary),
        "outlook": (summary, suit),
        "value": (suit, 1),
        "context": (summary, option),
        "merit": (option, suit),
    }
    without_bias = {
        "suits": (suit, width),
        "option": (inputs.options.shape[1], option),
        "own_suit": (suit, option),
        "score": (suit, 1),
    }
    return {**layers, **without_bias, **{f"{name}_bias": it[1:] for name, it in layers.items()}}


def run(weights: Weights, inputs: Inputs, library: Library = NUMPY) -> tuple[Array, Array]:
    """Return a score for each option, and for each table the reward that its seat can expect."""
    affine, rectified, rows_of = library

    def layer(name: str, rows: Array, start: Array = None) -> Array:
        return affine(weights[f"{name}_bias"] if start is None else start, rows, weights[name])

    # The same weights digest each plain suit, and the table is summed up once.
    suits = rectified(layer("suit", inputs.suits))
    all_suits = suits.reshape(3, len(inputs.situations), -1).sum(0)
    situations = rectified(layer("suits", all_suits, layer("situation", inputs.situations)))
    summaries = rectified(layer("summary", situations))
    values = layer("value", rectified(layer("outlook", summaries)))

    # Each option is then judged in the light of its table and of its own suit.
    options = layer("option", inputs.options, rows_of(layer("context", summaries), inputs.tables))
    own_suits = rows_of(suits, inputs.suit_rows) * inputs.is_plain
    merits = rectified(layer("merit", rectified(layer("own_suit", own_suits, options))))
    return (merits @ weights["score"]).reshape(-1), values.reshape(-1)
