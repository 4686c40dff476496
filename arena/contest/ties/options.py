"""Defines what an organiser chooses for a knockout or a Swiss tournament."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from arena.errors import ArenaError
from arena.text import did_you_mean

OVERALL = "overall"
MAX_EXTRA_PAIRS = 100


@dataclass(frozen=True, kw_only=True)
class Seeded:
    """These choices say which bots take part, and in which order they are seeded."""

    seeding: str | None = None
    """The seeds follow the ranking of the tournament of this name, or the `overall` one.

    By default, bots that are named are seeded in that order, and otherwise by the overall ranking.
    """
    top: int | None = None
    """Only so many of the best seeds take part."""

    def __post_init__(self) -> None:
        if self.top is not None and self.top < 2:
            raise ArenaError(f"The top must have 2 bots or more, not {self.top}.")


@dataclass(frozen=True, kw_only=True)
class Knockout(Seeded):
    """In a knockout, whoever loses a tie is out. A bad value raises ArenaError."""

    double: bool = False
    """A bot is out only when it has lost two ties."""
    extra_pairs: int = 5
    """A level tie plays at most so many further mirrored pairs, then goes to the better seed."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= self.extra_pairs <= MAX_EXTRA_PAIRS:
            raise ArenaError(
                f"Extra pairs must be from 0 to {MAX_EXTRA_PAIRS}, not {self.extra_pairs}."
            )


@dataclass(frozen=True, kw_only=True)
class Swiss(Seeded):
    """In a Swiss tournament, bots with like scores meet. A bad value raises ArenaError."""

    stages: int | None = None
    """Each bot has a tie in each stage. By default there are as many as a knockout would have."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.stages is not None and self.stages < 1:
            raise ArenaError(f"The number of stages must be 1 or more, not {self.stages}.")


_KINDS: dict[str, type[Knockout | Swiss] | None] = {
    "round-robin": None,
    "knockout": Knockout,
    "swiss": Swiss,
}
_OPTIONS = {name: [it.name for it in fields(kind)] for name, kind in _KINDS.items() if kind}


def chosen_format(
    given: Mapping[str, Any], base: Knockout | Swiss | None = None
) -> Knockout | Swiss | None:
    """Return `base` as the `format` and its options in `given` change it. None is the round robin.

    Raise ArenaError if an option belongs to another format.
    """
    if (name := given.get("format")) is not None:
        if (usual := name.strip().lower().replace(" ", "-")) not in _KINDS:
            hint = did_you_mean(name, _KINDS) or f" The formats are {', '.join(_KINDS)}."
            raise ArenaError(f"There is no format {name!r:.40}.{hint}")
        if type(base) is not (kind := _KINDS[usual]):
            base = kind() if kind else None
    for option, value in given.items():
        owners = [name for name, options in _OPTIONS.items() if option in options]
        if owners and value is not None:
            if base is None or not hasattr(base, option):
                raise ArenaError(
                    f"The option {option.replace('_', '-')} needs the format {' or '.join(owners)}."
                )
            base = replace(base, **{option: value})
    return base
