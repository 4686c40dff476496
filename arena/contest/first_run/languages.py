"""Tries each language's tools where a build would run them."""

import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from arena.referee.building.step import BUILD_PROCESSES
from arena.referee.confine import launch, runtimes, toolchains
from arena.referee.host import Host
from arena.referee.system.processes import shell_command
from arena.text import printable


class _Language(NamedTuple):
    tool: str
    commands: tuple[str, ...]
    """Each must succeed, and the first prints the version."""
    packages: str
    oldest: tuple[int, ...] = ()
    """The starter needs this version."""
    fetcher: str | None = None
    """This program runs outside the sandbox."""


_LINKER = () if sys.platform == "win32" else ("cc --version",)
_LANGUAGES = {
    "JavaScript bots": _Language("node", ("node --version",), "nodejs npm", fetcher="npm"),
    "Java bots": _Language("javac", ("javac -version",), "default-jdk-headless", (11,)),
    "Rust bots": _Language("rustc", ("rustc --version", *_LINKER), "rustc", (1, 56)),
    "Go bots": _Language("go", ("go version",), "golang-go", (1, 18)),
    "C++ bots": _Language("c++", ("c++ -dumpversion",), "g++"),
    "C++ bots with gRPC": _Language(
        "gRPC",
        (
            "pkg-config --modversion grpc++",
            *(f"{program} --version" for program in ("c++", "make", "protoc")),
            "command -v grpc_cpp_plugin",
        ),
        "g++ make pkg-config libgrpc++-dev libprotobuf-dev protobuf-compiler-grpc",
    ),
}
_SECONDS_TO_ANSWER = 30


def tried(host: Host) -> dict[str, tuple[bool, str]]:
    """Return for each language whether it works, with its version or else the cure."""
    found = toolchains.folders(through_shims=True)
    runnable = launch.Runnable((), Path(), runtimes.python(), (), {}, toolchains=found)
    with ThreadPoolExecutor() as pool:
        results = pool.map(partial(_try, host, runnable), _LANGUAGES.values())
        return dict(zip(_LANGUAGES, results, strict=True))


def _try(host: Host, runnable: launch.Runnable, language: _Language) -> tuple[bool, str]:
    install = f"on Debian or Ubuntu: apt install {language.packages}"
    if language.fetcher and not shutil.which(language.fetcher):
        return False, f"no {language.fetcher}; {install}"
    works, said = _run(" && ".join(language.commands), host, runnable)
    if program := toolchains.not_found(said):
        return False, f"no {program}; {toolchains.how_to_show(program, host.runtimes) or install}"
    if not works:
        reason = said.strip().rpartition("\n")[2][-100:] or f"{language.commands[-1]} fails"
        return False, f"{reason}; {install}"
    version = number[0] if (number := re.search(r"\d+(\.\d+)*", said)) else "0"
    if tuple(map(int, version.split("."))) < language.oldest:
        oldest = ".".join(map(str, language.oldest))
        return False, f"{language.tool} {version} is too old; install {oldest} or later"
    return True, f"{language.tool} {version}"


def _run(command: str, host: Host, runnable: launch.Runnable) -> tuple[bool, str]:
    with TemporaryDirectory(prefix="arena-doctor-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / "bot").mkdir()
        runnable = runnable._replace(command=shell_command(command), folder=folder / "bot")
        step = launch.for_build(runnable, host, folder, BUILD_PROCESSES)
        try:
            done = subprocess.run(
                step.command,
                cwd=step.folder,
                env=step.environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=_SECONDS_TO_ANSWER,
            )
        except subprocess.TimeoutExpired:
            return False, f"it did not answer within {_SECONDS_TO_ANSWER} s"
    return done.returncode == 0, printable(done.stdout.decode(errors="replace"))
