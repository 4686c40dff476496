"""Reads the parameters that a bot was given, as in `arena match mine:depth=3 lowest`."""

import json
import os
from typing import TypeVar

T = TypeVar("T", bool, int, float, str)

_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def parameter(name: str, default: T) -> T:
    """Return the value that this run of the bot was given for `name`, or else `default`.

    The value is converted to the type of `default`, and ValueError is raised if it cannot be. This
    works at module level too.
    """
    given: str | None = json.loads(os.environ.get("ARENA_PARAMETERS", "{}")).get(name)
    if given is None:
        return default
    try:
        return type(default)(_TRUTHS[given.lower()] if isinstance(default, bool) else given)
    except (KeyError, ValueError):
        kind = type(default).__name__
        raise ValueError(f"{name}={given} is not of type {kind}, as its default is") from None
