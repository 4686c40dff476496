"""Reads what is nearly TOML: curly quotes, bare backslashes or a pasted Markdown fence.

Release 0.1.0 accepted such files, so they must keep working. A valid file never comes here.
"""

import re
import tomllib
from typing import Any

from arena.errors import ArenaError
from arena.text import printable

_FENCE = re.compile(r"\A```(toml)?$|^```(?=\s*\Z)", re.MULTILINE)
_DOUBLE, _SINGLE = "\u201c\u201d\u201e\xab\xbb", "\u2018\u2019\u201a"
# Comments and proper strings are matched first, so that what they hold is not taken for quotes.
_TOKEN = re.compile(
    rf"""\#.* | "{{3}}(?s:\\.|[^\\])*?"{{3,5}} | '{{3}}(?s:.)*?'{{3,5}} | '[^'\n]*'
    | "(?P<straight>(?:\\.|[^"\\\n])*+)"
    | ["{_DOUBLE}](?P<double>[^"{_DOUBLE}\n]*)["{_DOUBLE}]
    | ['{_SINGLE}](?P<single>[^'{_SINGLE}\n]*)['{_SINGLE}]""",
    re.VERBOSE,
)


def parse_leniently(text: str, shown_as: str) -> dict[str, Any]:
    """Return the settings that the text means. Raise ArenaError at a line that is past repair."""
    try:
        return tomllib.loads(_TOKEN.sub(_repaired_string, _FENCE.sub("", text)))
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
        message = f"{shown_as}, line {number}: {reason:.80}, in `{line:.80}`. {cure}"
        raise ArenaError(printable(message)) from None


def _repaired_string(token: re.Match[str]) -> str:
    if token["single"] is not None:
        return f"'{token['single']}'"
    body = token["double"] if token["straight"] is None else token["straight"]
    if body is None:
        return token[0]
    try:
        tomllib.loads(f'text = "{body}"')
    except ValueError:  # Its backslashes are those of a Windows path.
        body = re.sub(r'\\([\\"])?', lambda found: found[0] if found[1] else "\\\\", body)
    return f'"{body}"'
