"""Keeps a name in a CSV file from being read as a number, a date or a formula."""

import csv
import io
import re
from collections.abc import Iterable

_MONTH = r"""(?: jan(?:uary)? | feb(?:ruary)? | mar(?:ch)? | apr(?:il)? | may | june? | july?
    | aug(?:ust)? | sep(?:t|tember)? | oct(?:ober)? | nov(?:ember)? | dec(?:ember)? )"""
_MISREAD = re.compile(
    rf"""
      [^\w] .*                                      # a formula, a sign, an error value
    | \d (?: [\W\d] | {_MONTH} | [etz] | [ap]m? )*  # a number, a date, a time
    | {_MONTH} \W* \d [\W\d]*                       # a date that begins with its month
    | true | false
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


def as_text(name: str) -> str:
    """Return an ordinary name as it is, and any other as a formula that gives it: `="007"`."""
    return '="' + name.replace('"', '""') + '"' if _MISREAD.fullmatch(name) else name


def as_csv(rows: Iterable[Iterable[str | float | None]]) -> str:
    """Return the rows as CSV in which a spreadsheet reads numbers as numbers, and text as text."""
    file = io.StringIO()
    cells = ([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(file, lineterminator="\n").writerows(cells)
    return file.getvalue()
