"""Writes a flat table as CSV or Parquet, a batch of rows at a time, so it may be of any length."""

import csv
import re
import sys
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from arena.contest.rounds.flat_tables import TABLES, Cell, Columns
from arena.contest.rounds.records import StoredRound
from arena.errors import ArenaError
from arena.temp_folder import temp_folder
from arena.user_files.spreadsheet import as_text

ROWS_AT_ONCE = 50_000
_HAS_USERS_TEXT = re.compile(r"id|durak|opponent|bot(_\d)?")


def write_table(rounds: Iterator[StoredRound], table: str, file: Path | None) -> int:
    """Write a table to a file, whole or not at all, or else print it. Return its count of rows."""
    if file and file.suffix.lower() not in (".csv", ".parquet"):
        raise ArenaError(f"A table's file must end in .csv or .parquet, as in {table}.csv.")
    if file and (file.is_dir() or not file.parent.is_dir()):
        cause = "It is a folder" if file.is_dir() else f"There is no folder {file.parent}"
        raise ArenaError(f"{file} cannot be written. {cause}.")
    if (first := next(rounds, None)) is None:
        raise ArenaError("No round of that tournament has been played, so it has no table.")
    columns_for, rows_of = TABLES[table]
    columns = columns_for(first.record.rules.players)
    rows = chain.from_iterable(map(rows_of, chain([first], rounds)))
    if file is None:
        return _write_csv(columns, rows, sys.stdout)
    with temp_folder(file.parent, ".arena-table-") as folder:
        unfinished = folder / "table"
        if file.suffix.lower() == ".csv":
            with unfinished.open("w", encoding="utf-8", newline="") as opened:
                count = _write_csv(columns, rows, opened)
        else:
            count = _write_parquet(columns, rows, unfinished)
        unfinished.replace(file)
    return count


def _write_csv(columns: Columns, rows: Iterable[list[Cell]], file: TextIO) -> int:
    names = [at for at, name in enumerate(columns) if _HAS_USERS_TEXT.fullmatch(name)]
    writer, guarded, count = csv.writer(file, lineterminator="\n"), lru_cache(as_text), 0
    writer.writerow(columns)
    for row in rows:
        for at in names:
            row[at] = row[at] and guarded(row[at])
        writer.writerow(row)
        count += 1
    return count


def _write_parquet(columns: Columns, rows: Iterator[list[Cell]], file: Path) -> int:
    try:
        import pyarrow
        from pyarrow.parquet import ParquetWriter
    except ImportError:
        raise ArenaError(
            "Parquet needs an extra: pip install '.[parquet]' in the source folder of durak-arena."
            " A .csv file needs none."
        ) from None
    kinds = {str: pyarrow.string(), int: pyarrow.int32(), bool: pyarrow.bool_()}
    schema, count = pyarrow.schema({name: kinds[kind] for name, kind in columns.items()}), 0
    with file.open("wb") as opened, ParquetWriter(opened, schema, compression="zstd") as writer:
        while batch := list(islice(rows, ROWS_AT_ONCE)):
            writer.write_table(pyarrow.table(list(zip(*batch, strict=True)), schema=schema))
            count += len(batch)
    return count
