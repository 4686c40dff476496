"""A small neural network that gives each option a score."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from features import Floats, Inputs


class Layers(NamedTuple):
    """What each layer made of the inputs. Training needs them all."""

    situation: Floats
    joint: Floats
    last: Floats
    scores: Floats


class Network(NamedTuple):
    """The situation is digested once, and then joined to each of its options."""

    situation: Floats
    situation_bias: Floats
    context: Floats
    option: Floats
    joint_bias: Floats
    last: Floats
    last_bias: Floats
    score: Floats

    @classmethod
    def load(cls, path: Path) -> "Network":
        with np.load(path) as stored:
            return cls(*(stored[name].astype(np.float32) for name in cls._fields))

    def run(self, inputs: Inputs) -> Layers:
        situation = _rectified(inputs.situations @ self.situation, self.situation_bias)
        context = situation @ self.context + self.joint_bias
        joint = _rectified(inputs.options @ self.option, context[inputs.rounds])
        last = _rectified(joint @ self.last, self.last_bias)
        return Layers(situation, joint, last, last @ self.score)


def _rectified(sums: Floats, bias: Floats) -> Floats:
    sums += bias
    return np.maximum(sums, 0, out=sums)
