"""Reads and checks files of round records."""

import io
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from arena.contest.rounds.records import StoredRound
from arena.durak import Record
from arena.durak.records.verify import verify as replayed
from arena.errors import ArenaError
from arena.text import typed_path

MAX_RECORD_CHARACTERS = 2**22
MAX_ARRAY_CHARACTERS = 2**28

_BETWEEN_RECORDS = re.compile(r"[\s,\[\]\ufeff\x1a]*")


def verify(path: str | Path) -> int:
    """Replay each record in a file, or with `-` on standard input, and return how many there are.

    Raise ArenaError, naming the line and the move, at the first record that is wrong.
    """
    count = sum(1 for _ in read_records(path))
    if not count:
        raise ArenaError(f"{_called(path)} holds no round records.")
    return count


def read_round(path: str | Path, line: int = 1) -> StoredRound:
    """Return the first round from this line of a file on. Raise ArenaError if it has none."""
    for data, record in read_records(path, line):
        return stored_round_from(data, record)
    raise ArenaError(f"{_called(path)} has no record at line {line}.")


def stored_round_from(data: dict[str, Any], record: Record) -> StoredRound:
    """Return a record as a stored round, with defaults for what its JSON does not say."""
    seats = range(record.rules.players)

    def number(key: str, otherwise: int) -> int:
        return int(data[key]) if isinstance(data.get(key), int) else otherwise

    def by_seat(key: str, kind: type) -> dict[int, Any]:
        values = data[key] if isinstance(data.get(key), list) else []
        return {seat: it for seat, it in zip(seats, values, strict=False) if isinstance(it, kind)}

    return StoredRound(
        tournament=str(data.get("id", "file")).rsplit(":", 2)[0],
        series=number("series", 1),
        round=number("round", 1),
        dealer=number("dealer", 0),
        bots=tuple(by_seat("bots", str).get(seat, f"seat {seat}") for seat in seats),
        record=record,
        prints={},
        score=tuple(by_seat("score", int).get(seat, 0) for seat in seats),
        seat_seeds=by_seat("seat_seeds", int),
    )


def read_records(path: str | Path, first_line: int = 1) -> Iterator[tuple[dict[str, Any], Record]]:
    """Yield each record's JSON and its replayed round. Raise ArenaError at the first bad one."""
    with _open(path) as file:
        line = 0
        try:
            for line, data in _json_values(file):
                if line >= first_line:
                    yield data, replayed(data)
        except json.JSONDecodeError as error:
            raise ArenaError(
                f"{_called(path)}, line {error.lineno}: not JSON"
                f" ({error.msg}: column {error.colno})"
            ) from None
        except ValueError as error:
            raise ArenaError(f"{_called(path)}, line {line}: {error}") from None


def _called(path: str | Path) -> str:
    return "Standard input" if path == "-" else str(path)


def _open(path: str | Path) -> TextIO:
    try:
        source = sys.stdin.fileno() if path == "-" else typed_path(path)
        raw = io.BufferedReader(io.FileIO(source, closefd=path != "-"))
    except OSError as error:
        raise ArenaError(f"{path} cannot be read: {error.strerror}.") from None
    # This is the rule of json.loads, applied to a stream that may be too long to hold.
    return io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)), errors="replace")


def _json_values(file: TextIO) -> Iterator[tuple[int, Any]]:
    """Yield each value with its line. They may be one to a line, indented or in an array."""
    number = 0
    while line := file.readline(MAX_RECORD_CHARACTERS):
        number += 1
        if line.strip() == "{" or line.lstrip().startswith("["):
            line += file.read(MAX_ARRAY_CHARACTERS)
        yield from _values_in(line, number)


def _values_in(text: str, line: int) -> Iterator[tuple[int, Any]]:
    decoder, counted, position = json.JSONDecoder(), 0, 0
    while (gap := _BETWEEN_RECORDS.match(text, position)) and gap.end() < len(text):
        line += text.count("\n", counted, gap.end())
        counted = gap.end()
        try:
            value, position = decoder.raw_decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            if not isinstance(error, json.JSONDecodeError):
                error = json.JSONDecodeError("it is too long or too deeply nested", text, counted)
            error.lineno = line + text.count("\n", counted, min(error.pos, len(text) - 1))
            raise error from None
        yield line, value
