"""Prints a report as JSON a row at a time, since a wide field has a million cells."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable
from dataclasses import asdict, replace
from datetime import datetime
from functools import lru_cache

from arena import contest


def say_report_as_json(report: contest.Report, **extras: object) -> None:
    """Print the report, and what its format adds. The cross table's cells become a list."""
    table = report.cross_table
    frame = replace(report, rounds_ahead=[], cross_table=replace(table, cells={}))
    rest = json.dumps(asdict(frame) | extras, indent=2, default=datetime.isoformat)
    ahead = (
        "    [\n      " + ",\n      ".join(map(str, row)) + "\n    ]" for row in report.rounds_ahead
    )
    cells = (_cells(row, table.row(row)) for row in range(len(report.standings)))
    for indent, key, empty, rows in (
        ("  ", "rounds_ahead", "[]", ahead),
        ("    ", "cells", "{}", cells),
    ):
        before, rest = rest.split(f'\n{indent}"{key}": {empty}')
        sys.stdout.write(f'{before}\n{indent}"{key}": ')
        _write_list(filter(None, rows), indent)
    print(rest)


def _write_list(items: Iterable[str], indent: str) -> None:
    opening, closing = "[\n", "[]"
    for item in items:
        sys.stdout.write(opening + item)
        opening, closing = ",\n", f"\n{indent}]"
    sys.stdout.write(closing)


def _cells(row: int, cells: dict[int, contest.HeadToHead]) -> str:
    opening = f'      {{\n        "row": {row},\n        "column": '
    return ",\n".join([f"{opening}{column}{_ending(cell)}" for column, cell in cells.items()])


@lru_cache(maxsize=2**12)
def _ending(cell: contest.HeadToHead) -> str:
    return "".join(f',\n        "{key}": {it}' for key, it in cell._asdict().items()) + "\n      }"
