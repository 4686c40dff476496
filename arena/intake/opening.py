"""Takes a path through every step, from finding its files to the form in which they are stored."""

import posixpath
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import tomli_w

from arena.errors import ArenaError
from arena.intake import limits
from arena.intake.archives import ARCHIVE_SUFFIX, is_archive, unpack
from arena.intake.batches import files_of_author
from arena.intake.entry_point import (
    check_python,
    enclosing_folders,
    find_entry,
    inside,
    listed,
    package_among,
    usual_name,
    with_usual_names,
)
from arena.intake.folders import Folder, decoded_name
from arena.intake.labels import Label, Platform, label_of
from arena.intake.local_imports import with_local_imports
from arena.intake.python_source import Source
from arena.intake.scripts import made_runnable, write_scratch_file
from arena.names import key_of, name_from
from arena.referee.manifest import MANIFEST, Manifest, read_manifest_file
from arena.temp_folder import temp_folder
from arena.text import did_you_mean, printable


class Upload(NamedTuple):
    """An Upload holds a bot's files in the form in which they are stored."""

    name: str
    """The path suggests this name for the bot."""
    files: dict[str, Path]
    """The keys are relative, with forward slashes. The files last until the upload is closed."""
    own_names: dict[str, str]
    """This maps each key of `files` to what the author called that file."""


@contextmanager
def open_upload(path: Path, *, alone: bool = False) -> Iterator[Upload]:
    """Yield the bot in a file, a folder or an archive. Raise ArenaError if it holds none.

    With `alone`, a file brings no modules or data from its folder, which may hold others' work.
    """
    with temp_folder(Path(tempfile.gettempdir()), "arena-upload-") as scratch:
        try:
            if not path.exists():
                raise FileNotFoundError
            upload = _read(path, scratch, alone)
        except FileNotFoundError:
            raise ArenaError(printable(f"There is no file or folder {path}.")) from None
        except OSError as error:
            cause = error.strerror or str(error)
            if error.filename and str(error.filename) not in (str(path), str(path.resolve())):
                cause += f": {error.filename}"
            raise ArenaError(printable(f"Cannot read {path}: {cause}.")) from None
        except ArenaError as error:
            # A message about the file itself already begins with its name.
            is_named = re.match(rf"{re.escape(path.name)}[, ]", str(error)) and path.is_file()
            message = str(error).removeprefix(path.name) if is_named else f": {error}"
            raise ArenaError(printable(f"{path}{message}")) from None
        yield upload


def label_for(path: Path) -> Label:
    """Return the platform's label for a path, or else one that is made from the path's name."""
    is_folder = False
    with suppress(OSError):  # opening it will name the cause
        if path.is_file() and usual_name(path.name) == MANIFEST:
            path = path.parent
        is_folder = path.is_dir()
        if label := label_of(path):
            return label
    name = decoded_name(path.resolve().name if is_folder else path.name)
    if not is_folder:
        stem, found = ARCHIVE_SUFFIX.subn("", name)
        name = stem if found else re.sub(r"(?i)\.py$", "", Path(name).stem)
    return Label(Platform.FILE, key_of(name_from(name)), name)


def _read(path: Path, scratch: Path, alone: bool) -> Upload:
    counter, label = limits.SizeCounter(), label_for(path)
    if path.is_file() and usual_name(path.name) == MANIFEST and not alone:
        path = path.parent
    entry, depth, handed_in = None, 0, ""
    if path.is_dir():
        handed_in = path.resolve().name
        files = dict(Folder(path, counter).files("", path.resolve()))
    elif not path.is_file():
        raise limits.device_refusal(path.name)
    elif label.file:
        files = files_of_author(path, label, counter)
    elif is_archive(path):
        files, depth = unpack(path, scratch, counter), 1
    else:
        _check_is_python(path)
        entry, files, handed_in = with_local_imports(path, counter, alone)
    while entry is None and (inner := _packed_bot(files)):
        if (depth := depth + 1) > limits.MAX_ARCHIVE_DEPTH:
            raise ArenaError(
                f"it has archives in archives over {limits.MAX_ARCHIVE_DEPTH} deep. Pack it once."
            )
        files = unpack(files[inner], scratch, counter)
    called = {file: posixpath.basename(name) for name, file in files.items()}
    arranged = sorted(_arranged(files, entry, scratch, handed_in).items())
    return Upload(
        name_from(label.author),
        {name: made_runnable(name, file, scratch) for name, file in arranged},
        {
            name: posixpath.join(posixpath.dirname(name), called[file])
            for name, file in arranged
            if file in called
        },
    )


def _check_is_python(path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix in (".py", ".pyw") or (suffix in ("", ".txt") and Source(path).mentions_play):
        return
    if suffix == ".ipynb":
        raise ArenaError(f"{path.name} is a notebook. Export it as a .py file.")
    raise ArenaError(
        f"{path.name} is not a bot. Hand in a .py file, a folder, a .zip or a .tar.gz. A bot in"
        " another language is a folder with a bot.toml."
    )


def _packed_bot(files: dict[str, Path]) -> str | None:
    """Return the archive among these files, if they hold no bot themselves."""
    if any(usual_name(name).endswith((".py", MANIFEST)) for name in files):
        return None
    archives = [name for name in files if ARCHIVE_SUFFIX.search(name)]
    if len(archives) > 1:
        raise ArenaError(f"any of {listed(archives)} could be the bot. Hand in one of them.")
    return archives[0] if archives else None


def _arranged(
    found: dict[str, Path], entry: str | None, scratch: Path, handed_in: str
) -> dict[str, Path]:
    """Return the files with the bot at the top, and a bot.toml if it does not start at bot.py.

    A package that is imported by name stays in its folder, even if that is the one `handed_in`.
    """
    files, prefix = with_usual_names(found), ""
    if entry is None:
        prefix = enclosing_folders(files)
        files = inside(files, prefix)
        entry = find_entry(files, prefix)
    elif entry not in files:
        entry = usual_name(entry)
    manifest = declared = Manifest()
    if entry.rpartition("/")[2] == MANIFEST:
        folder = entry.removesuffix(MANIFEST)
        files, prefix = inside(files, folder), prefix + folder
        held = {*files, *(name.split("/")[0] + "/" for name in files if "/" in name)}
        manifest = declared = read_manifest_file(files[MANIFEST], held.__contains__)
        # A command knows a file by the name that its author gave it.
        commands = f"{manifest.run} {manifest.build}"
        files |= {name: file for name, file in inside(found, prefix).items() if name in commands}
        entry = _python_entry(manifest, files, prefix)
        if entry is None:
            return files
    names = [name for name in found if usual_name(name) == usual_name(prefix + entry)]
    check_python(files, entry, names[0] if len(names) == 1 else prefix + entry)
    if MANIFEST not in files and (package := package_among(f"{handed_in}/{prefix}", files)):
        at_top = "requirements.txt"
        files = {name if name == at_top else package + name: it for name, it in files.items()}
        entry = package + entry
    is_lone = not any(name.endswith(".py") for name in files if name != entry)
    if is_lone and "/" not in entry and MANIFEST not in files:
        return {"bot.py" if name == entry else name: file for name, file in files.items()}
    if not entry.endswith(".py"):
        files[f"{entry}.py"] = files.pop(entry)
        entry = f"{entry}.py"
    manifest = replace(manifest, python=entry)
    if manifest != declared:
        settings = {key: value for key, value in asdict(manifest).items() if value}
        files[MANIFEST] = write_scratch_file(tomli_w.dumps(settings).encode(), scratch)
    return files


def _python_entry(manifest: Manifest, files: dict[str, Path], prefix: str) -> str | None:
    """Return the Python file to play, or None if a command runs the bot or a build makes it."""
    if manifest.run:
        return None
    if manifest.python in files:
        return manifest.python
    by_key = {name.casefold(): name for name in files}
    if name := by_key.get(limits.inside_name(manifest.python).casefold()):
        return name
    python = {name: file for name, file in files.items() if name.endswith(".py")}
    is_default = manifest.python == Manifest.python
    if manifest.build and (not is_default or manifest.python in manifest.build):
        return None
    if is_default and python:
        return find_entry(python, prefix)
    if is_default:
        raise ArenaError(
            f'{MANIFEST} has no run, and there is no bot.py. Add a line such as: run = "./bot".'
        )
    hint = did_you_mean(manifest.python, python)
    raise ArenaError(f"{MANIFEST} names {manifest.python}, which is not among the files.{hint}")
