"""Python packages for a bot.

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

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from arena.referee.building.step import Builder, BuildError
from arena.referee.launch import Launch
from arena.toml_file import read_text

# The SDK needs the arena's own, so a bot's wish for these is passed over.
_PROVIDED = ("durak-arena", "grpcio", "protobuf")
_PROVIDED_FOLDERS = ("grpc", "google/protobuf", "google/_upb")
_CPU_TORCH = "https://download.pytorch.org/whl/cpu"
_CPU_TORCH_LINE = re.compile(rf"(-i|--index-url|--extra-index-url)[ =]+{re.escape(_CPU_TORCH)}/?")


def requirements_of(folder: Path) -> tuple[str, ...]:
    """Spelt and sorted one way, so that equal requirements share an environment."""
    path = folder / "requirements.txt"
    if not path.is_file():
        return ()
    found = set()
    for number, line in enumerate(read_text(path).splitlines(), 1):
        line = re.sub(r"(^|\s)#.*|--hash[= ]\S+|\\\s*$", "", line).strip()
        if line and not re.search(r"durak.arena", line, re.IGNORECASE):
            try:
                found.update(_requirement(line))
            except InvalidRequirement:
                raise BuildError(
                    f"requirements.txt, line {number}: {line!r:.80} is not a package's name and"
                    " version, like numpy>=2. Addresses, paths and pip's options are not allowed."
                ) from None
    return tuple(sorted(found))


def _requirement(line: str) -> list[str]:
    if _CPU_TORCH_LINE.fullmatch(line):
        return [f"--extra-index-url={_CPU_TORCH}"]
    requirement = Requirement(line)
    # Without its dots, a name such as x.whl cannot be taken for a file.
    name = requirement.name = canonicalize_name(requirement.name)
    if requirement.url:
        raise InvalidRequirement(line)
    return [] if name in _PROVIDED or name in sys.stdlib_module_names else [str(requirement)]


def install(builder: Builder, requirements: Sequence[str], trusted: bool, target: Path) -> None:
    """The organiser's own packages are `trusted`, and may be built from source."""
    command = [sys.executable, "-P", "-m", "pip", "install", "--target", str(target)]
    command += ["--no-input", "--disable-pip-version-check", "--progress-bar=off"]
    command += ["--no-warn-conflicts", "--root-user-action=ignore"]
    command += [] if trusted else ["--only-binary=:all:"]
    scratch = target.parent / "scratch"
    scratch.mkdir()
    environment = os.environ | dict.fromkeys(("TMPDIR", "TEMP"), str(scratch))
    what = "Installing the organiser's packages" if trusted else "Installing requirements.txt"
    builder.run(what, Launch([*command, *requirements], scratch, environment), target.parent)
    for folder in _PROVIDED_FOLDERS:
        shutil.rmtree(target / folder, ignore_errors=True)
