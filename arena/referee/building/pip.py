"""Installs a bot's Python packages.

They are fetched outside the sandbox, with this machine's pip settings. That is safe because a bot
may only name packages, and only wheels are taken: no stranger's code runs, and no stranger picks
an address.
"""

import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from arena.referee.building.step import Builder, BuildError, read_list
from arena.referee.confine.launch import Launch

# Every bot has the arena's own: the SDK needs the first three, and the last has no wheel.
_PROVIDED = ("durak-arena", "grpcio", "protobuf", "trueskill")
# What `pip freeze` lists on some systems, and no other can install.
_LOCAL = re.compile(r"pkg-resources|pywin32|pypiwin32|pywinpty|windows-curses|pyobjc.*")
_THE_ARENA = re.compile(r"(^|[/=])durak[-_]arena(?![a-z_])(?!-[a-z])", re.IGNORECASE)
# `pip freeze` names an editable install only in a comment on the line before.
_EDITABLE_ARENA = re.compile(r"^# Editable .*\(durak.arena==.*\n(#.*\n)*-e .*", re.MULTILINE)
_PROVIDED_FOLDERS = ("grpc", "google/protobuf", "google/_upb")
_CPU_TORCH = "https://download.pytorch.org/whl/cpu"
_CPU_TORCH_LINE = re.compile(rf"(-i|--index-url|--extra-index-url)[ =]+{re.escape(_CPU_TORCH)}/?")


def requirements_of(folder: Path) -> tuple[str, ...]:
    """Return pip's arguments for requirements.txt. Raise BuildError at a line that is not allowed.

    They are spelt and sorted one way, so that equal requirements share an environment.
    """
    path = folder / "requirements.txt"
    if not path.is_file():
        return ()
    from packaging.markers import UndefinedEnvironmentName

    found = set()
    text = _EDITABLE_ARENA.sub(lambda lines: "\n" * lines[0].count("\n"), read_list(path))
    for number, line in enumerate(text.split("\n"), 1):
        line = re.sub(r"(^|\s)#.*|--hash[= ]\S+|\\\s*$", "", line).strip()
        if line and not _THE_ARENA.search(line):
            try:
                found.update(_requirement(line))
            except (ValueError, RecursionError, UndefinedEnvironmentName):
                cure = " `pip list --format=freeze` writes none." if "@ file:" in line else ""
                raise BuildError(
                    f"requirements.txt, line {number}: {line!r:.80} is not a package's name and"
                    " version, like numpy>=2. Addresses, paths and pip's options are not"
                    f" allowed.{cure}"
                ) from None
    return tuple(sorted(found))


def _requirement(line: str) -> list[str]:
    """Return pip's arguments for one line, which are none if the package is not needed."""
    from packaging.requirements import InvalidRequirement, Requirement
    from packaging.utils import canonicalize_name

    cpu_index = f"--extra-index-url={_CPU_TORCH}"
    if _CPU_TORCH_LINE.fullmatch(line):
        return [cpu_index]
    requirement = Requirement(line)
    # Without its dots, a name such as x.whl cannot be taken for a file.
    name = requirement.name = canonicalize_name(requirement.name)
    # Any text may follow ===, and pip would build the folder that a path there leads to.
    if requirement.url or not re.fullmatch(r"[\w.*+!<>=~,-]*", str(requirement.specifier)):
        raise InvalidRequirement(line)
    marker, requirement.marker = requirement.marker, None
    is_given = name in _PROVIDED or name in sys.stdlib_module_names or _LOCAL.fullmatch(name)
    if is_given or (marker and not marker.evaluate()):
        return []
    is_cpu_torch = name.startswith("torch") and str(requirement).endswith("+cpu")
    return [str(requirement), cpu_index] if is_cpu_torch else [str(requirement)]


def install(builder: Builder, requirements: Sequence[str], trusted: bool, target: Path) -> None:
    """Install the packages into `target`: wheels only, unless they are `trusted`."""
    command = [sys.executable, "-P", "-m", "pip", "install", "--target", str(target)]
    command += ["--no-input", "--disable-pip-version-check", "--progress-bar=off"]
    command += ["--no-user", "--no-warn-conflicts", "--root-user-action=ignore"]
    command += [] if trusted else ["--only-binary=:all:"]
    scratch = target.parent / "scratch"
    scratch.mkdir()
    environment = os.environ | dict.fromkeys(("TMPDIR", "TEMP"), str(scratch))
    what = "Installing " + (
        "the organiser's packages" if trusted else "requirements.txt (wheels only)"
    )
    builder.run(what, Launch([*command, *requirements], scratch, environment), target.parent)
    for folder in _PROVIDED_FOLDERS:
        shutil.rmtree(target / folder, ignore_errors=True)
