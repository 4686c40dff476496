"""Works out where in an upload the bot lies and which file starts it, or why none can play."""

import posixpath
import re
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from arena.errors import ArenaError
from arena.intake.python_source import Source
from arena.sdk.packages import imports_of, is_imported_as

_KNOWN = re.compile(r"(bot\.py|bot\.toml|requirements\.txt|package\.json)(\.txt|\.py)?", re.I)
_DOCUMENT = re.compile(r"(readme|licen[cs]e)(\.\w+)?|.*\.(pdf|docx?|odt|rtf|pptx?|md|html)", re.I)

_MAX_SEARCHED_FILES = 200
_MAX_SEARCHED_BYTES = 4 << 20
_TEST = re.compile(r"(^|/)(tests?/|test_|conftest\.py)|_test\.py$")
_BUILT_COPY = re.compile(r"build/lib[^/]*/")
"""Setuptools leaves a copy of a package there."""
_NAMED = ("bot.toml", "bot.py")


def usual_name(name: str) -> str:
    """Return the name without the slips that Windows hides: `Bot.py.txt` gives `bot.py`."""
    folder, slash, last = name.rpartition("/")
    if known := _KNOWN.fullmatch(last):
        return folder + slash + known[1].lower()
    return name[:-3] + ".py" if name.lower().endswith(".py") else name


def with_usual_names(files: dict[str, Path]) -> dict[str, Path]:
    """Return the files under their usual names. One whose usual name is taken keeps its own."""
    renamed: dict[str, Path] = {}
    for name, path in sorted(files.items()):
        usual = usual_name(name)
        renamed[name if usual in files or usual in renamed else usual] = path
    folders = {name[: slash.start()] for name in renamed for slash in re.finditer("/", name)}
    if clashes := folders & renamed.keys():
        raise ArenaError(f"{min(clashes)} is both a folder and a file. Rename one of them.")
    return renamed


def is_document(name: str) -> bool:
    """Return whether the name is that of a report, a README or the like."""
    return _DOCUMENT.fullmatch(name.rpartition("/")[2]) is not None


def enclosing_folders(files: dict[str, Path]) -> str:
    """Return the folders that enclose all files but documents: "" or a name that ends in "/"."""
    shared = posixpath.commonpath([_folder_of(it) for it in files if not is_document(it)] or [""])
    return shared and f"{shared}/"


def inside(files: dict[str, Path], folder: str) -> dict[str, Path]:
    """Return the files below a folder, named relative to it."""
    return {name[len(folder) :]: path for name, path in files.items() if name.startswith(folder)}


def package_among(prefix: str, files: dict[str, Path]) -> str:
    """Return the end of `prefix` from a folder that the files below it import by name, or ""."""
    python = sorted(name for name in files if name.endswith(".py"))[:_MAX_SEARCHED_FILES]
    imports = {each for name in python for each in imports_of(files[name])}
    inner, kept = {part for name in python for part in name.split("/")[:-1]}, ""
    held = {name.partition("/")[0] for name in files}
    for folder in reversed(prefix.split("/")[:-1]):
        kept = f"{folder}/{kept}"
        if folder not in inner and is_imported_as(folder, imports, held.__contains__):
            return kept
        held = {folder}
    return ""


def find_entry(files: dict[str, Path], prefix: str) -> str:
    """Return the name of the bot.toml or Python file that starts the bot.

    Raise ArenaError if there is none, or several. Messages put `prefix`, the folders that were
    taken off, back in front of each name.
    """
    for name in _NAMED:
        if name in files:
            return name
    own = [name for name in files if not _BUILT_COPY.match(name)] or list(files)
    python = [name for name in own if name.endswith(".py")]
    named = _outermost([name for name in own if posixpath.basename(name) in _NAMED])
    named = list({_folder_of(name): name for name in sorted(named)}.values())  # bot.toml wins
    if not named and len(python) == 1 and not _is_another_language(files):
        return python[0]
    homes = tuple(_folder_of(name) for name in named)
    others = [name for name in python if not name.startswith(homes)]
    untested = [name for name in others if not _TEST.search(name)]
    sources = _read(untested if untested or named else others, files)
    candidates = sorted(named + _outermost(_players(sources)))
    if len(candidates) == 1:
        return candidates[0]
    if candidates:
        raise ArenaError(
            f"any of {listed(candidates, prefix)} could be the bot. Hand in one of them, call it"
            ' bot.py in the top folder, or name it in bot.toml: python = "main.py".'
        )
    for name, source in sources.items():
        if source.problem and source.mentions_play:
            raise ArenaError(f"{prefix}{name}{source.problem}")
    raise ArenaError(_why_no_bot(files, python, prefix))


def check_python(files: dict[str, Path], name: str, shown_as: str) -> None:
    """Raise ArenaError if the named file is not valid Python, or surely has no `play`."""
    source = Source(files[name])
    if source.problem:
        raise ArenaError(shown_as + source.problem)
    beside = (each.removeprefix(_folder_of(name)) for each in files if each != name)
    if not source.may_play({re.split("[./]", each)[0] for each in beside}):
        if source.reads_input:
            raise ArenaError(
                f"{shown_as} has no play. If it reads standard input, hand in a folder with it and"
                f' a bot.toml of two lines: protocol = "lines" and run = "python {name}".'
            )
        raise ArenaError(
            f"{shown_as} has no play. Add `def play(view):`, or a class with that method."
        )


def listed(names: Collection[str], prefix: str = "") -> str:
    """Return the first few names for a message, with a count of the rest."""
    shown = ", ".join(prefix + name for name in sorted(names)[:8])
    return shown if len(names) <= 8 else f"{shown} and {len(names) - 8:,} more"


def _read(names: list[str], files: dict[str, Path]) -> dict[str, Source]:
    sources, size = {}, 0
    for name in sorted(names, key=lambda name: (name.count("/"), name))[:_MAX_SEARCHED_FILES]:
        sources[name] = source = Source(files[name])
        size += files[name].stat().st_size if source.is_read else 0
        if size > _MAX_SEARCHED_BYTES:
            break
    return sources


def _players(sources: dict[str, Source]) -> list[str]:
    """Return the files that define `play`, except those that another of them imports."""
    classes = {each for source in sources.values() for each in source.playing_classes}
    players = [
        name
        for name, source in sources.items()
        if source.defines_play(classes) or (source.problem and source.mentions_play)
    ]
    imported = {
        part
        for name in players
        for module in sources[name].imports
        for part in module.split(".")
        if part != PurePosixPath(name).stem
    }
    return [name for name in players if PurePosixPath(name).stem not in imported] or players


def _folder_of(name: str) -> str:
    return name[: name.rfind("/") + 1]


def _outermost(names: list[str]) -> list[str]:
    """Drop the names in a subfolder of another's folder, where old versions tend to be kept."""
    folders = {PurePosixPath(name).parent for name in names}
    return [name for name in names if folders.isdisjoint(PurePosixPath(name).parent.parents)]


def _is_another_language(files: dict[str, Path]) -> bool:
    return not files.keys().isdisjoint(("package.json", "Cargo.toml", "go.mod", "pom.xml"))


def _why_no_bot(files: dict[str, Path], python: list[str], prefix: str) -> str:
    if not files:
        return "it is empty, or holds only what is left out. Add a bot.py, or check .arenaignore."
    if python and not _is_another_language(files):
        return (
            f"it has no bot.py, and no play was found in {listed(python, prefix)}. Call the file"
            " with `def play(view):` bot.py."
        )
    found = f"it has no bot.py or bot.toml, only {listed(files, prefix)}."
    if any(name.lower().endswith(".ipynb") for name in files):
        return f"{found} Export the notebook as a .py file."
    return f'{found} A bot in another language needs a bot.toml, such as: run = "node bot.js".'
