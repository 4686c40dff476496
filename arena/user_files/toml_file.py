"""Reads a TOML file of settings, and checks its keys and their types."""

import io
import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from arena.errors import ArenaError
from arena.text import did_you_mean, printable
from arena.user_files import text_file
from arena.user_files.invalid_toml import parse_leniently

Keys = TypeVar("Keys")

_ENCODINGS = text_file.COMMON_ENCODINGS + text_file.UNMARKED_UTF_16
_WANTED = {
    "string_type": "text in quotes",
    "int_type": "a whole number",
    "float_type": "a number",
    "bool_type": "true or false",
    "list_type": "a list in [ ]",
    "dict_type": "made of tables, as in { key = 1 }",
}
_ESCAPES = str.maketrans({"\b": r"\b", "\t": r"\t", "\n": r"\n", "\f": r"\f", "\r": r"\r"})


def read_toml(
    path: Path, keys: type[Keys], shown_as: str, encoding: str | None = None, quiet: bool = False
) -> Keys:
    """Return the file's settings as the TypedDict `keys`, or raise ArenaError at a mistake.

    A key may be written with capitals or dashes. Unless `quiet`, a file that is not UTF-8 and
    whose `encoding` is not given causes a warning.
    """
    data = text_file.read_bytes(path, shown_as)
    if encoding is not None:
        data = text_file.decode(data, shown_as, encoding).text.encode(errors="replace")
    try:
        written = tomllib.load(io.BytesIO(data))
        text = data.decode()
    except (ValueError, RecursionError) as error:
        # TOML is UTF-8 by definition, so a mere slip of syntax puts no doubt on the encoding.
        is_foreign = isinstance(error, UnicodeError) or b"\0" in data
        decoded = text_file.decode(data, shown_as, None if is_foreign else "utf-8", _ENCODINGS)
        text = text_file.plain_text(decoded.text if quiet else decoded.announced(), shown_as)
        written = parse_leniently(text, shown_as)
    return checked_table(written, keys, lambda key: f"{shown_as}{_line_of(key, text)}: ")


def checked_table(
    written: Mapping[str, object], keys: type[Keys], place_of: Callable[[str], str] = lambda _: ""
) -> Keys:
    """Return one table of a file as the TypedDict `keys`, or raise ArenaError at a mistake."""
    # Pydantic adds over half to a worker's start, and most bots have no bot.toml.
    from pydantic import TypeAdapter, ValidationError

    def refusal(key: str, problem: str) -> ArenaError:
        return ArenaError(printable(place_of(key) + problem))

    spellings: dict[str, str] = {}
    for key in written:
        if spellings.setdefault(_usual_key(key), key) != key:
            raise refusal(key, f"{_usual_key(key):.60} is set twice. Keep one.")
    settings = {usual: written[key] for usual, key in spellings.items()}
    try:
        return TypeAdapter(keys).validate_python(settings, strict=True, extra="forbid")
    except ValidationError as error:
        key = spellings[str(error.errors()[0]["loc"][0])]
        raise refusal(key, _in_plain_words(error.errors(), key, keys.__annotations__)) from None


def as_windows_path(text: str) -> str:
    """Return a path with the backslashes that TOML took for escapes, as in `"src\\bot.py"`."""
    return text_file.with_plain_spaces(text).translate(_ESCAPES)


def _usual_key(key: str) -> str:
    return re.sub("[- ]", "_", text_file.with_plain_spaces(key).strip().lower())


def _in_plain_words(errors: Sequence[Mapping[str, Any]], key: str, known: Mapping[str, Any]) -> str:
    usual = _usual_key(key)
    mistakes = [each for each in errors if each["loc"][0] == usual]
    value = mistakes[0]["input"]
    if usual in known:
        wanted = " or ".join(dict.fromkeys(_WANTED[each["type"]] for each in mistakes))
        is_one_of_many = isinstance(value, dict) and known[usual] == list[dict[str, object]]
        cure = f" Head each with [[{usual}]]." if is_one_of_many else ""
        return f"{usual} must be {wanted}, not {_described(value)}.{cure}"
    if isinstance(value, dict) and any(_usual_key(each) in known for each in value):
        cure = f" Remove the line [{key:.60}]: these settings need no heading."
    else:
        cure = did_you_mean(key, known) or f" The settings are {', '.join(known)}."
    return f"there is no setting {key:.60}.{cure}"


def _described(value: object) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a table"
    return f'the text "{value:.60}"' if isinstance(value, str) else str(value).lower()


def _line_of(key: str, text: str) -> str:
    setting = re.compile(rf"""[ \t\["']*{re.escape(key)}[ \t"']*[=.\]]""")
    lines = enumerate(text.split("\n"), 1)
    return next((f", line {number}" for number, line in lines if setting.match(line)), "")
