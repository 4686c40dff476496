"""Takes a bot from its stored files to something that runs, through a cache of folders."""

import hashlib
import platform
import re
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from arena.referee.building import npm, pip
from arena.referee.building.damage import require_whole
from arena.referee.building.step import BUILD_MEMORY, BUILD_PROCESSES, Builder, BuildError
from arena.referee.confine import cgroup, launch, runtimes, toolchains
from arena.referee.confine.launch import Runnable
from arena.referee.host import Host
from arena.referee.job import Limits, Program
from arena.referee.manifest import MANIFEST, read_manifest, read_manifest_file
from arena.referee.system.processes import build_command, shell_command
from arena.seals import is_as_sealed, seal
from arena.temp_folder import temp_folder
from arena.units import size_text

_GO_COMMAND = re.compile(r"\bgo (build|install)\b")
_GO_LIBRARY = ("bufio", "fmt", "math/rand", "os", "sort", "strconv", "strings", "time")


class Built(NamedTuple):
    """A Built holds how to start a bot, and the entries of the cache that it uses."""

    runnable: Runnable
    entries: list[Path]


def log_path(cache: Path, digest: str) -> Path:
    """Return where the output of a bot's build is kept."""
    return cache / "logs" / f"{digest}.log"


def needs_build(files: Mapping[str, Path]) -> bool:
    """Return whether a bot with these files lists packages or has a build, which may be slow."""
    if "requirements.txt" in files or "package.json" in files:
        return True
    manifest = files.get(MANIFEST)
    return bool(manifest and read_manifest_file(manifest, files.__contains__, quiet=True).build)


def build(program: Program, host: Host, limits: Limits) -> Built:
    """Install a bot's packages and run its build, unless cached.

    Raise BuildError on failure, or DamageError if its stored files are damaged.
    """
    require_whole([program])
    builder = Builder(limits, log_path(host.caches[0], program.folder.name))
    manifest = read_manifest(program.folder)
    python = runtimes.python(program.python)
    command = shell_command(manifest.run) if manifest.run else python.sdk_command(manifest.python)
    packages = [] if program.python else _python_packages(program, host, builder)
    parameters = program.parameters or {}
    tools = toolchains.folders(through_shims=bool(manifest.run or manifest.build))
    runnable = Runnable(command, program.folder, python, packages, parameters, manifest, tools)
    entries = [*packages]

    node_modules = None
    if dependencies := npm.dependencies_of(program.folder, for_build=bool(manifest.build)):
        make = partial(npm.install, builder, dependencies)
        entries.append(cached(host, _entry_name("node", dependencies), make))
        node_modules = entries[-1] / "node_modules"

    def make_folder(folder: Path) -> None:
        try:
            launch.copy_folder(program.folder, folder)
        finally:
            require_whole([program])  # fetching its packages may have taken minutes
        if node_modules:
            # A build may write there, so only a bot without one shares the files.
            launch.copy_folder(node_modules, folder / "node_modules", share=not manifest.build)
        if manifest.build:
            step = runnable._replace(command=build_command(manifest.build), folder=folder)
            if _GO_COMMAND.search(manifest.build):
                with suppress(BuildError, OSError):  # the build then compiles it, or says why not
                    library = _go_library(runnable, host, builder)
                    launch.copy_folder(library, folder.parent / "scratch" / launch.GO_CACHE)
            _run_build(step, host, builder)

    if manifest.build or node_modules:
        name = _entry_name("build", program.folder.name, program.python, host.packages)
        entries.append(cached(host, name, make_folder))
        return Built(runnable._replace(folder=entries[-1]), entries)
    return Built(runnable, entries)


def _python_packages(program: Program, host: Host, builder: Builder) -> list[Path]:
    folders = []
    for wanted, trusted in ((pip.requirements_of(program.folder), False), (host.packages, True)):
        if any(not requirement.startswith("-") for requirement in wanted):
            make = partial(pip.install, builder, wanted, trusted)
            folders.append(cached(host, _entry_name("python", wanted), make))
    return folders


def _go_library(runnable: Runnable, host: Host, builder: Builder) -> Path:
    """Return a Go cache that holds the standard library, which takes far longer than any bot.

    It is kept even by a command that keeps no build. Each build gets a copy, since in a shared
    cache one author could change another's code.
    """

    def make(folder: Path) -> None:
        step = runnable._replace(command=shell_command(f"go build {' '.join(_GO_LIBRARY)}"))
        _run_build(step._replace(folder=folder), host, builder)
        (folder.parent / "scratch" / launch.GO_CACHE).replace(folder / "cache")

    compilers = [
        folder / "go" for folder in (*(it / "bin" for it in host.runtimes), *runnable.toolchains)
    ]
    versions = [(str(each), each.stat().st_mtime) for each in compilers if each.is_file()]
    lasting = host.caches[-1]
    lasting.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # this may be a new home
    name = _entry_name("go", versions, host.sandbox)
    return cached(replace(host, caches=(lasting,)), name, make) / "cache"


def _run_build(runnable: Runnable, host: Host, builder: Builder) -> None:
    work_folder = runnable.folder.parent
    step = launch.for_build(runnable, host, work_folder, BUILD_PROCESSES)
    group = cgroup.Cgroup(cgroup.parents() if host.sandbox else (), BUILD_MEMORY, BUILD_PROCESSES)
    what = "The build" if host.build_network or not host.sandbox else "The build (with no network)"
    try:
        builder.run(what, step._replace(command=group.joined(step.command)), work_folder)
    except BuildError as error:
        if group.lost_a_member():
            raise group.host_fault() or BuildError(
                f"The build used more than {size_text(BUILD_MEMORY)} of memory."
            ) from None
        hint = toolchains.hint(str(error), host.runtimes)
        raise BuildError(f"{error}\n{hint}".rstrip()) from None
    finally:
        group.remove()


def _entry_name(kind: str, *contents: object) -> str:
    """Return the cache's name for these contents on this Python, system and processor."""
    key = repr((contents, sys.implementation.cache_tag, sys.platform, platform.machine()))
    return f"{kind}-{hashlib.sha256(key.encode()).hexdigest()[:32]}"


def cached(host: Host, name: str, make: Callable[[Path], None]) -> Path:
    """Return the cache's folder of this name, and have `make` fill it if it is new or damaged.

    `make` gets an empty folder, and may use that folder's parent as it likes.
    """
    for cache in host.caches:
        if is_as_sealed(cache / name):
            return cache / name
    import filelock

    entry = host.caches[0] / name
    entry.parent.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(f"{entry}.lock"):
        if not is_as_sealed(entry):
            with temp_folder(entry.parent, "making-") as folder:
                made = folder / "made"
                made.mkdir()
                make(made)
                with suppress(FileNotFoundError):
                    entry.rename(folder / "damaged")
                seal(made, beside=entry)
                made.rename(entry)
    return entry
