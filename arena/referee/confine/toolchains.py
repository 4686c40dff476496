"""Finds Node, Java, Rust and Go wherever they are installed, and explains a missing program."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arena.referee.confine import runtimes


class _Toolchain(NamedTuple):
    programs: tuple[str, ...]
    """The first of these that is on the PATH stands for it."""
    mark: str
    """A real installation holds this, but the folder of a version manager's shims does not."""
    question: tuple[str, ...]
    """With these arguments the last of its programs prints where it is installed."""
    answer: str = r"(.+)"
    more_parts: tuple[str, ...] = ()


_TOOLCHAINS = (
    _Toolchain(("node",), "bin", ("-p", "process.execPath"), r"(.+)/bin/"),
    _Toolchain(
        ("javac", "java"),
        "lib",
        ("-XshowSettings:properties", "-version"),
        r" *java\.home = (.+?)(?:/jre)?$",
        ("jre", "jmods", "release"),
    ),
    _Toolchain(("rustc",), "lib/rustlib", ("--print", "sysroot")),
    _Toolchain(
        ("go",), "pkg/tool", ("env", "GOROOT"), r"(.+)", ("pkg", "src", "go.env", "VERSION")
    ),
)
_DEBIAN_PACKAGES = {
    **dict.fromkeys(("java", "javac", "jar"), "default-jdk-headless"),
    **dict.fromkeys(("c++", "g++"), "g++"),
    **dict.fromkeys(("cc", "gcc"), "gcc"),
    **dict.fromkeys(("protoc", "grpc_cpp_plugin"), "protobuf-compiler-grpc"),
    **{"node": "nodejs", "go": "golang-go", "mvn": "maven", "kotlinc": "kotlin", "lua": "lua5.4"},
    **{name: name for name in ("rustc", "cargo", "npm", "make", "cmake", "pkg-config", "clang")},
    **{name: name for name in ("gradle", "scala", "ghc", "ocaml", "perl", "ruby")},
}
_PROGRAM = r"\w[\w+.-]{0,40}"
_NOT_FOUND = re.compile(
    rf"(?:sh|\d|exec): ({_PROGRAM}): (?:command )?not found"
    rf"|^'({_PROGRAM})' is not recognized as an"
    rf"|^make\S*: (?![Mm]akefile)({_PROGRAM}): (?:No such file|Command not found)"
    r"|linker `(\w+)` not found",
    re.MULTILINE,
)
_SECONDS_TO_ANSWER = 10


@cache
def folders(through_shims: bool) -> tuple[Path, ...]:
    """Return the folders of the toolchains on the arena's PATH.

    A shim, as of rustup or asdf, does not work in another home or in the sandbox. Asking it what it
    stands for is slow, and so is done only with `through_shims`.
    """
    found: list[Path] = []
    for toolchain in _TOOLCHAINS:
        if prefix := _prefix_of(toolchain, through_shims):
            found += runtimes.parts_of(prefix)
            found += (prefix / part for part in toolchain.more_parts)
    return tuple(found)


def _prefix_of(toolchain: _Toolchain, through_shims: bool) -> Path | None:
    name = next(filter(shutil.which, toolchain.programs), None)
    if name is None:
        return None
    program = Path(shutil.which(name) or name).resolve()
    prefix = program.parent.parent
    if (program.parent.name, program.stem) != ("bin", name) or not (
        prefix / toolchain.mark
    ).exists():
        said = _output_of(toolchain.programs[-1], *toolchain.question) if through_shims else ""
        answer = re.search(f"^{toolchain.answer}", said, re.MULTILINE)
        if not answer:
            return None
        prefix = Path(answer[1])
    return prefix if (prefix / toolchain.mark).exists() else None


def _output_of(program: str, *arguments: str) -> str:
    """Return what one of the organiser's programs prints, or nothing if it fails."""
    try:
        done = subprocess.run(
            [shutil.which(program) or program, *arguments],
            # Never in a bot's folder, where a file could tell a version manager what to run.
            cwd=Path(Path.cwd().anchor),
            env={**os.environ, "RUSTUP_AUTO_INSTALL": "0"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
            timeout=_SECONDS_TO_ANSWER,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return os.fsdecode(done.stdout or done.stderr).replace("\r", "")


def not_found(output: str) -> str | None:
    """Return the program that a shell, make or rustc could not find, if the output tells of one."""
    found = _NOT_FOUND.search(output)
    return found[found.lastindex or 0] if found else None


def hint(output: str, listed: Sequence[Path]) -> str:
    """Return the cure if the output tells of a missing program, or else nothing."""
    program = not_found(output)
    if program is None:
        return ""
    lack = f"Bots have no program called {program} on this machine"
    if cure := how_to_show(program, listed):
        return f"{lack}; {cure}"
    if package := _DEBIAN_PACKAGES.get(program):
        return f"{lack}; on Debian or Ubuntu: apt install {package}"
    return (
        f"{lack}; install it under /usr, or list its folder under runtimes in the home's"
        f" arena.toml. If it is the bot's own file, write ./{program}"
    )


def how_to_show(program: str, listed: Sequence[Path]) -> str | None:
    """Return the setting that gives bots a program of the arena's PATH, if there is a safe one.

    `listed` holds the folders that are in that setting already.
    """
    path = Path(shutil.which(program) or "")
    if path.parent.name == "shims":  # asdf, mise and their kin all have a command `which`
        path = Path(_output_of(path.parents[1].name.lstrip("."), "which", program).strip())
    prefix, home = path.resolve().parent.parent, Path.home().resolve()
    if not path.name or prefix in listed or not (prefix / "bin" / program).exists():
        return None
    if home.is_relative_to(prefix) or prefix in (home / ".local", home / ".cargo"):
        return None  # these hold the organiser's own files and keys
    line = json.dumps([*map(str, listed), str(prefix)], ensure_ascii=False)
    return f"put this line in the home's arena.toml: runtimes = {line}"
