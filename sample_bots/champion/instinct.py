"""Asks the trained network what it makes of some views, or of many tables."""

from collections.abc import Sequence
from pathlib import Path

import network
import numpy as np
from features import Floats, describe
from numpy.typing import NDArray

from arena.kit.encoding import action_mask, action_of, encode
from arena.kit.learning import clues_in
from arena.sdk import Move, View

WEIGHTS = dict(np.load(Path(__file__).with_name("weights.npz")))


def judge(observations: Floats, clues: Floats, masks: NDArray[np.int8]) -> tuple[Floats, Floats]:
    """Return for each table a score for each action, and the reward that its seat can expect."""
    inputs, scores = describe(observations, clues, masks), np.full(masks.shape, -np.inf, np.float32)
    scores[inputs.tables, inputs.actions], values = network.run(WEIGHTS, inputs)
    return scores, values


def judge_views(views: Sequence[View]) -> list[tuple[dict[Move, float], float]]:
    """Return for each view its moves' chances, the likeliest first, and its expected reward."""
    sights = (np.array([*map(part, views)]) for part in (encode, clues_in, action_mask))
    scores, values = judge(*sights)
    odds = np.exp(scores - scores.max(1, keepdims=True))
    return [
        *zip(map(_ranked, views, odds / odds.sum(1, keepdims=True)), values.tolist(), strict=True)
    ]


def _ranked(view: View, chances: Floats) -> dict[Move, float]:
    by_move = {move: float(chances[action_of(view, move)]) for move in view.legal_moves}
    return dict(sorted(by_move.items(), key=lambda pair: -pair[1]))
