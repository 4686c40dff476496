"""Reads text and TOML files however an editor saved them."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from arena.errors import ArenaError
from arena.text import did_you_mean, encoding_of, printable

MAX_TEXT_BYTES = 1 << 20

_KINDS: dict[type, str] = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list in [ ]",
    dict: "a table",
}
_ODD_SPACES = re.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\x1a]")
_FENCE = re.compile(r"\A```(toml)?$|^```(?=\s*\Z)", re.MULTILINE)  # pasted from a Markdown page
_DOUBLE, _SINGLE = "\u201c\u201d\u201e\xab\xbb", "\u2018\u2019\u201a"
# Comments and proper strings are matched first, so that what they hold is not taken for quotes.
_TOKEN = re.compile(
    rf"""\#.* | "{{3}}(?s:\\.|[^\\])*?"{{3,5}} | '{{3}}(?s:.)*?'{{3,5}} | '[^'\n]*'
    | "(?P<straight>(?:\\.|[^"\\\n])*+)"
    | ["{_DOUBLE}](?P<double>[^"{_DOUBLE}\n]*)["{_DOUBLE}]
    | ['{_SINGLE}](?P<single>[^'{_SINGLE}\n]*)['{_SINGLE}]""",
    re.VERBOSE,
)
_PLAIN_ESCAPE = re.compile(r'\\[\\"]|\\u[0-9a-fA-F]{4}|\\U[0-9a-fA-F]{8}|\\r(?=\\n)')
# \n and \t are real escapes, unless they follow a drive or a dot, or begin a file's name.
_WINDOWS_PATH = re.compile(r"\\(?![nt])|(?:\b[A-Za-z]:|(?<!\w)\.)\\|\w\\[nt][\w\\-]{0,99}\.\w")


def read_toml(
    path: Path, keys: Mapping[str, type | tuple[type, ...]], shown_as: str | None = None
) -> dict[str, Any]:
    """The file's settings, under the spellings that `keys` gives them. Any may be missing."""
    shown = shown_as or str(path)
    text = read_text(path, shown)
    known = {_plain(key): key for key in keys}
    settings: dict[str, Any] = {}
    for written, value in _parse(text, shown).items():
        key = known.get(_plain(written))
        if key is None:
            problem = f"there is no setting {written:.60}.{_cure(written, value, known)}"
        elif key in settings:
            problem = f"{key} is set twice. Keep one."
        elif wanted := _wanted_instead(value, keys[key]):
            problem = f"{key} must be {wanted}, not {_described(value)}."
        else:
            settings[key] = value
            continue
        raise ArenaError(printable(f"{shown}{_line_of(written, text)}: {problem}"))
    return settings


def read_text(path: Path, shown_as: str | None = None) -> str:
    """The text of a small file, with `\\n` ending its lines."""
    shown = shown_as or str(path)
    try:
        with path.open("rb") as file:
            data = file.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise ArenaError(f"Cannot read {shown}: {error.strerror}.") from None
    if len(data) > MAX_TEXT_BYTES:
        raise ArenaError(f"{shown} is over {MAX_TEXT_BYTES >> 20} MB, too long for such a file.")
    text = decode(data)
    if "\0" in text or text.startswith("{\\rtf"):
        raise ArenaError(f"{shown} is not plain text. Save it as plain text, in UTF-8.")
    return _ODD_SPACES.sub(" ", _INVISIBLE.sub("", text))


def decode(data: bytes) -> str:
    """Unicode in any form, or else Windows' Cyrillic or Western code page. Lines end in `\\n`."""
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError:
        data = data.removeprefix(b"\xef\xbb\xbf")
        text = data.decode("cp1251" if _looks_cyrillic(data) else "cp1252", errors="replace")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _looks_cyrillic(data: bytes) -> bool:
    """Cyrillic words are high bytes throughout, while accents stand among ASCII letters."""
    together = re.findall(rb"[\xc0-\xff](?=[\xc0-\xff])", data)
    mixed = re.findall(rb"[A-Za-z][\xc0-\xff]|[\xc0-\xff][A-Za-z]", data)
    return len(together) > len(mixed)


def _parse(text: str, shown: str) -> dict[str, Any]:
    try:
        return tomllib.loads(_TOKEN.sub(_mend_string, _FENCE.sub("", text)))
    except (ValueError, RecursionError) as error:
        reason, _, place = str(error).partition(" (at ")
        lines = text.rstrip().split("\n")
        found = re.match(r"line (\d+)", place)
        number = min(int(found[1]), len(lines)) if found else len(lines)
        if reason.startswith("Cannot overwrite"):
            cure = "This is set twice. Keep one."
        else:
            cure = 'Write each setting as name = value, with text in quotes: name = "some text".'
        line = lines[number - 1].strip()
        message = f"{shown}, line {number}: {reason:.80}, in `{line:.80}`. {cure}"
        raise ArenaError(printable(message)) from None


def _mend_string(token: re.Match[str]) -> str:
    if token["single"] is not None:
        return f"'{token['single']}'"
    body = token["double"] if token["straight"] is None else token["straight"]
    if body is None:
        return token[0]
    if _WINDOWS_PATH.search(_PLAIN_ESCAPE.sub("/", body)):
        body = re.sub(r'\\([\\"])?', lambda found: found[0] if found[1] else "\\\\", body)
    return f'"{body}"'


def _plain(key: str) -> str:
    return key.strip().lower().replace("-", "_").replace(" ", "_")


def _cure(written: str, value: object, known: Mapping[str, str]) -> str:
    if isinstance(value, dict) and any(_plain(key) in known for key in value):
        return f" Remove the line [{written:.60}]: these settings need no heading."
    names = known.values()
    return did_you_mean(written, names) or f" The settings are {', '.join(names)}."


def _wanted_instead(value: object, kinds: type | tuple[type, ...]) -> str:
    kinds = kinds if isinstance(kinds, tuple) else (kinds,)
    # By exact type, because isinstance takes true for a whole number.
    if type(value) in kinds or object in kinds or (type(value) is int and float in kinds):
        return ""
    return " or ".join(_KINDS.get(kind, f"a {kind.__name__}") for kind in kinds)


def _described(value: object) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a table"
    return f'the text "{value:.60}"' if isinstance(value, str) else str(value).lower()


def _line_of(key: str, text: str) -> str:
    setting = re.compile(rf"""[ \t\["']*{re.escape(key)}[ \t"']*[=.\]]""")
    lines = enumerate(text.split("\n"), 1)
    return next((f", line {number}" for number, line in lines if setting.match(line)), "")
