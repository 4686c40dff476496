"""Works out the command, folder and environment with which a bot or its build starts."""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arena import compiled
from arena.referee.confine import runtimes, sandbox
from arena.referee.confine.sandbox import Cell
from arena.referee.host import Host
from arena.referee.job import Limits
from arena.referee.manifest import Manifest
from arena.referee.system.processes import INHERITED_VARIABLES, ONE_THREAD

GO_CACHE = "go-cache"
"""Go keeps what it compiles in this folder of the scratch folder."""

_FIXED_VARIABLES = {
    "LANG": "C.UTF-8",
    "PYTHONHASHSEED": "0",
    "PYTHONUNBUFFERED": "1",
    "PYTHONUTF8": "1",
    "GRPC_ENABLE_FORK_SUPPORT": "0",
    "GRPC_VERBOSITY": "ERROR",
    "GOMAXPROCS": "1",
    **ONE_THREAD,
}
_SCRATCH_VARIABLES = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP")


class Runnable(NamedTuple):
    """A Runnable holds what is needed to start a bot that has been built."""

    command: Sequence[str]
    folder: Path
    python: runtimes.Python
    packages: Sequence[Path]
    parameters: Mapping[str, str]
    manifest: Manifest = Manifest()
    toolchains: Sequence[Path] = ()


class Launch(NamedTuple):
    command: Sequence[str]
    folder: Path
    environment: dict[str, str]


def for_play(
    runnable: Runnable, host: Host, limits: Limits, room: Path, address: str, token: str
) -> Launch:
    """Return how to start a bot. `room` is its own folder, which holds its socket.

    A bot that reads lines has no `address`.
    """
    variables = {"ARENA_TOKEN": token, **_heap_limits(limits.memory // 2**20)}
    variables["ARENA_PARAMETERS"] = json.dumps(runnable.parameters)
    if host.sandbox:
        cell = _cell(runnable, host, limits.scratch, limits.processes)
        if address:
            variables["ARENA_ADDRESS"] = f"unix:{sandbox.SOCKET}"
            cell = replace(cell, socket=Path(address.removeprefix("unix:")))
        command = sandbox.announced(runnable.command)
        return _confined(runnable._replace(command=command), host, cell, variables)
    # It plays in a copy of its files, so that nothing it writes there lasts.
    copy_folder(runnable.folder, room / "bot")
    if address:
        variables["ARENA_ADDRESS"] = address
    return _unconfined(runnable._replace(folder=room / "bot"), host, room, variables)


def for_build(runnable: Runnable, host: Host, work_folder: Path, processes: int) -> Launch:
    if not host.sandbox:
        return _unconfined(runnable, host, work_folder, {})
    (work_folder / "scratch").mkdir(exist_ok=True)
    cell = _cell(runnable, host, work_folder / "scratch", processes)
    return _confined(runnable, host, replace(cell, network=host.build_network), {})


def copy_folder(source: Path, target: Path, share: bool = False) -> None:
    """Copy files so that they can be written and run, or with `share` try hard links first."""

    def copy(original: str, copied: str) -> None:
        if share:
            with suppress(OSError):
                return os.link(original, copied)
        shutil.copyfile(original, copied)
        return Path(copied).chmod(0o755)

    shutil.copytree(source, target, symlinks=True, copy_function=copy, dirs_exist_ok=True)


def _heap_limits(megabytes: int) -> dict[str, str]:
    """Return the variables that size each runtime by our limit, and not by the machine.

    A bot's own options overrule them all. So Java gets no -Xmx, which would forbid a larger -Xms,
    and no collector, since it refuses two. On one processor it chooses the serial one by itself.
    """
    java = (
        f"-XX:ActiveProcessorCount=1 -XX:ErgoHeapSizeLimit={megabytes * 2 // 3}m",
        "-XX:MaxRAMPercentage=100 -XX:+DisplayVMOutputToStderr",
    )
    return {
        "JAVA_TOOL_OPTIONS": " ".join(java),
        "NODE_OPTIONS": f"--max-old-space-size={megabytes * 3 // 4}",
        "GOMEMLIMIT": f"{megabytes * 3 // 4}MiB",
    }


def _cell(runnable: Runnable, host: Host, scratch: int | Path, processes: int) -> Cell:
    installed = [*runnable.python.folders, *runnable.packages, *runnable.toolchains]
    return Cell(runnable.folder, [*installed, *host.runtimes], host.secrets, scratch, processes)


def _confined(runnable: Runnable, host: Host, cell: Cell, variables: dict[str, str]) -> Launch:
    environment = _environment(runnable, host, sandbox.SCRATCH, sandbox.SYSTEM_PATH) | variables
    return Launch(sandbox.confined(runnable.command, cell), Path("/"), environment)


def _unconfined(runnable: Runnable, host: Host, room: Path, variables: dict[str, str]) -> Launch:
    (room / "scratch").mkdir(exist_ok=True)
    inherited = {name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ}
    ours = _environment(runnable, host, str(room / "scratch"), os.get_exec_path())
    return Launch(runnable.command, runnable.folder, inherited | ours | variables)


def _environment(
    runnable: Runnable, host: Host, scratch: str, path: Sequence[str]
) -> dict[str, str]:
    def is_system(folder: Path) -> bool:
        return str(folder) in sandbox.SYSTEM_PATH

    first = [Path(runnable.python.executable).parent, *(each / "bin" for each in host.runtimes)]
    first += (each for each in runnable.toolchains if each.name == "bin" and not is_system(each))
    first.sort(key=is_system)  # or the system's compiler would hide the one that was chosen
    environment = _FIXED_VARIABLES | dict.fromkeys(_SCRATCH_VARIABLES, scratch)
    environment["PATH"] = os.pathsep.join([*map(str, first), *path])
    environment["GOCACHE"] = f"{scratch}/{GO_CACHE}"
    if compiled.IS_TURNED_OFF:
        environment["ARENA_ENGINE"] = "interpreted"
    if runnable.packages:
        environment["PYTHONPATH"] = os.pathsep.join(map(str, runnable.packages))
    return environment
