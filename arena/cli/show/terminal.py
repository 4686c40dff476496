"""Prints all output. Text is never read as markup, and never reaches a terminal raw."""

import json
import logging
import sys
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from arena.text import printable

_UNLIMITED_WIDTH = 10_000


def console(stderr: bool = False) -> Console:
    """Return a console that reads no markup, and wraps lines only in a terminal."""
    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not made.is_terminal:
        made.width = _UNLIMITED_WIDTH
    return made


def say(result: RenderableType = "", style: str | None = None) -> None:
    """Print a result on standard output."""
    if isinstance(result, str):
        result = Text(printable(result))
    console().print(result, style=style, soft_wrap=isinstance(result, Text))


def note(message: str, style: str | None = None) -> None:
    """Print progress or a warning on standard error."""
    console(stderr=True).print(printable(message), style=style, soft_wrap=True)


class LogHandler(logging.Handler):
    """A LogHandler prints the message of each log record on standard error, safe to show."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):  # a server outlives the terminal that started it
            print(printable(self.format(record)), file=sys.stderr, flush=True)


def table(left: Sequence[str], right: Sequence[str] = ()) -> Table:
    """Return an empty table with columns of words, then columns of numbers."""
    made = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in left:
        made.add_column(heading, overflow="fold")
    for heading in right:
        made.add_column(heading, justify="right", overflow="fold")
    return made


def say_json(value: object) -> None:
    print(json.dumps(value, indent=2, default=datetime.isoformat))
