"""The command, folder and environment with which a bot starts."""

import os
import shutil
import site
import sys
from pathlib import Path
from typing import NamedTuple

from arena.referee.job import Program
from arena.referee.system import INHERITED_VARIABLES, with_lifeline

_FIXED_VARIABLES = {
    "PYTHONHASHSEED": "0",
    "PYTHONUNBUFFERED": "1",
    "PYTHONUTF8": "1",
    "GRPC_ENABLE_FORK_SUPPORT": "0",
    "GRPC_VERBOSITY": "ERROR",
}


class Launch(NamedTuple):
    command: list[str]
    folder: Path
    environment: dict[str, str]


def prepare(program: Program, room: Path, address: str, token: str) -> Launch:
    """Lay out `room` for one process. It gets a copy of its files, so nothing it writes lasts."""
    folder, scratch = room / "bot", room / "scratch"
    shutil.copytree(program.folder, folder, copy_function=shutil.copyfile)
    scratch.mkdir()
    inherited = (*INHERITED_VARIABLES, "PYTHONPATH")
    environment = {name: os.environ[name] for name in inherited if name in os.environ}
    environment |= _FIXED_VARIABLES
    environment |= dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(scratch))
    environment["PYTHONUSERBASE"] = site.getuserbase()
    environment |= {"ARENA_ADDRESS": address, "ARENA_TOKEN": token}
    # -P keeps a bot's random.py from standing in for Python's own while the SDK starts.
    command = [sys.executable, "-P", "-m", "arena.sdk", "bot.py"]
    return Launch(with_lifeline(command), folder, environment)
