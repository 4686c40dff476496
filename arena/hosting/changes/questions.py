"""Defines the question that an organiser is asked before an act takes effect."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from arena.errors import ArenaError


class Weight(IntEnum):
    """A Weight says who must agree to an effect."""

    PLAIN = 0
    """It is shown and logged."""
    NOTABLE = 1
    """A person is asked first, and a script goes on."""
    GRAVE = 2
    """It hands someone's source or grade to another, or replaces the final. A script stops too."""


class Effect(NamedTuple):
    weight: Weight
    words: str


@dataclass(frozen=True)
class Question:
    """A Question lists all that an act would do, the weightiest first."""

    effects: tuple[Effect, ...]

    @property
    def weight(self) -> Weight:
        return max((effect.weight for effect in self.effects), default=Weight.PLAIN)

    @property
    def digest(self) -> str:
        """Return what an answer quotes, so that it covers only the effects that were shown."""
        return hashlib.sha256(ascii(self.effects).encode()).hexdigest()


Consent = Callable[[Question], bool]
"""It tells whether the act may go on. The database is locked meanwhile, so it must not wait."""


def unattended(question: Question) -> bool:
    """Give the consent of a script, which nobody can ask."""
    return question.weight < Weight.GRAVE


class UnconfirmedError(ArenaError):
    """An UnconfirmedError means that nothing was changed, since a question needs its answer."""

    def __init__(self, question: Question) -> None:
        weightiest = [it.words for it in question.effects if it.weight == question.weight]
        super().__init__(" ".join(["Nothing was changed, since this needs a yes:", *weightiest]))
        self.question = question
