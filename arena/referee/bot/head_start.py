"""Runs a coroutine up to its first wait, as the eager tasks of Python 3.12 do.

Most answers of a quick bot that reads lines come with no wait, and setting a clock for each would
take a tenth of the move.
"""

import types
from collections.abc import Awaitable, Callable, Coroutine, Generator
from typing import Any, TypeVar

T = TypeVar("T")


async def with_head_start(
    work: Coroutine[Any, Any, T], finish: Callable[[Awaitable[T]], Awaitable[T | None]]
) -> T | None:
    """Return the work's result if it need not wait, or else what `finish` makes of the rest."""
    try:
        awaited = work.send(None)
    except StopIteration as done:
        result: T = done.value
        return result
    return await finish(_rest(work, awaited))


@types.coroutine
def _rest(work: Coroutine[Any, Any, T], awaited: object) -> Generator[Any, Any, T]:
    try:
        while True:
            try:
                yield awaited
            except BaseException as error:  # a cancellation belongs to the work
                awaited = work.throw(error)
            else:
                awaited = work.send(None)
    except StopIteration as done:
        result: T = done.value
        return result
