"""Inspects a Python file without running it."""

import ast
import re
import sys
import warnings
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from importlib.util import decode_source
from pathlib import Path

from arena.errors import ArenaError
from arena.user_files.text_file import COMMON_ENCODINGS, UNMARKED_UTF_16, decode

MAX_PARSED_BYTES = 1 << 20
"""A syntax tree takes hundreds of times the memory of its source. Longer files go unread."""

_CODING = re.compile(r"\A((?:.*\n)??[ \t\f]*#.*?coding[:=][ \t]*)[-\w.]+")
_MAKES_NAMES = {
    *("exec", "eval", "globals", "locals", "vars", "setattr", "type", "modules"),
    *("__getattr__", "__dict__", "__import__", "importlib", "pickle", "runpy"),
}


def runnable(data: bytes, shown_as: str | None = None) -> bytes:
    """Return source as it is if Python can decode it, and otherwise its text in UTF-8.

    With `shown_as`, a warning names the file and the encoding that it was read in.
    """
    with suppress(SyntaxError, ValueError, LookupError):
        if "\0" not in decode_source(data):
            return data
    try:
        decoded = decode(data, shown_as or "", candidates=COMMON_ENCODINGS + UNMARKED_UTF_16)
    except ArenaError:
        return data  # Python's own error will name the line.
    return _CODING.sub(r"\1utf-8", decoded.announced() if shown_as else decoded.text).encode()


class Source:
    """A Source holds a Python file's syntax tree, and tells what the file defines and imports."""

    def __init__(self, path: Path) -> None:
        self.problem: str | None = None
        """This says why Python cannot read the file, in words that follow its name."""
        self.is_read = path.stat().st_size <= MAX_PARSED_BYTES
        self._tree = ast.Module([], [])
        data = runnable(path.read_bytes()) if self.is_read else b""
        self.mentions_play = b"def play" in data
        self.reads_input = re.search(rb"\bstdin\b|(?<![\w.])input\(", data) is not None
        try:
            with warnings.catch_warnings(action="ignore"):
                self._tree = ast.parse(data)
                # Parsing lets a stray `return` through.
                compile(data, "bot", "exec", dont_inherit=True)
        except SyntaxError as error:
            self.problem = f", line {error.lineno or 1}: syntax error: {error.msg}"
        except (ValueError, RecursionError, MemoryError):
            self.problem = " is not Python source, or is nested too deeply."
        if b"\0" in data or data.startswith(b"{\\rtf"):
            self.problem = " is not Python source. Save it as plain text."
        self._classes = [node for node in _scope(self._tree) if isinstance(node, ast.ClassDef)]
        self.playing_classes = {each.name for each in self._classes if "play" in _bound_in(each)}
        """These are the names of the top-level classes that define `play`."""

    @cached_property
    def strings(self) -> set[str]:
        """Return every string literal in the file."""
        values = (node.value for node in ast.walk(self._tree) if isinstance(node, ast.Constant))
        return {value for value in values if isinstance(value, str)}

    @cached_property
    def imports(self) -> set[str]:
        """Return the dotted names that may be modules. A relative one keeps its leading dots."""
        found: set[str] = set()
        for node in ast.walk(self._tree):
            match node:
                case ast.Import(names):
                    found.update(alias.name for alias in names)
                case ast.ImportFrom(module, names, level):
                    start = "." * level + (f"{module}." if module else "")
                    found.update(start + alias.name for alias in names)
                case ast.Call(function, [ast.Constant(str(module)), *_]):
                    if _name_of(function) in ("import_module", "__import__"):
                        found.add(module)
        return found

    def defines_play(self, playing_classes: Collection[str] = ()) -> bool:
        """Return whether it plainly holds a bot, perhaps one that inherits from these classes."""
        bases = {_name_of(base) for each in self._classes for base in each.bases}
        inherits = any(base in playing_classes for base in bases)
        return inherits or bool(self.playing_classes) or "play" in _bound_in(self._tree)

    def may_play(self, own_modules: Collection[str]) -> bool:
        """Return False only if the SDK would surely find no bot in the file."""
        names = {_name_of(node) for node in ast.walk(self._tree)}
        if not self.is_read or "play" in names | self.strings or names & _MAKES_NAMES:
            return True
        imported = {name.partition(".")[0] for name in self.imports}
        foreign = imported - (sys.stdlib_module_names - set(own_modules))
        if foreign == {"arena"}:  # the SDK takes one of its classes only by these routes
            return bool(names & {"Bot", "*"}) or any(each.bases for each in self._classes)
        return bool(foreign)


def _name_of(node: ast.AST) -> str | None:
    fields = (getattr(node, field, None) for field in ("asname", "name", "id", "attr", "arg"))
    return next((value for value in fields if isinstance(value, str)), None)


def _scope(parent: ast.AST) -> Iterator[ast.AST]:
    """Yield the nodes of a module or class, without entering its functions and classes."""
    waiting = list(ast.iter_child_nodes(parent))
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            waiting.extend(ast.iter_child_nodes(node))


def _bound_in(parent: ast.AST) -> set[str | None]:
    return {
        _name_of(node)
        for node in _scope(parent)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.alias)
        or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    }
