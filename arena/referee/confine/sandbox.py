"""Writes the bubblewrap command line that confines a bot."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

BOT_FOLDER, SCRATCH, SOCKET = "/bot", "/tmp", "/run/arena.socket"
SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
_ETC = Path("/etc")
_SETTINGS = ("alternatives", "ld.so.cache", "java*", "maven", "python3*", "crypto-policies")
_NETWORK_SETTINGS = (
    *("resolv.conf", "hosts", "nsswitch.conf"),
    # The trusted authorities, and where their links lead on Fedora, Arch and SUSE. Never the whole
    # of ssl or pki, which hold private keys.
    *("ssl/certs", "ssl/cert.pem", "ssl/ca-bundle.pem", "pki/tls/certs", "pki/tls/cert.pem"),
    *("pki/java", "pki/ca-trust/extracted", "ca-certificates/extracted"),
    "../var/lib/ca-certificates",
)
_OWN_NAMES = Path(__file__).with_name("etc")
"""These files name the sandbox's user, group and host, which many libraries look up."""
_ISOLATION = (
    *("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"),
    *("--uid", "1000", "--gid", "1000", "--hostname", "arena"),
    *("--die-with-parent", "--new-session"),
)
_SHARED_MEMORY_BYTES = 16 * 2**20
_OPEN_FILES = 1024
_CONTAINER_MARKS = ("/.dockerenv", "/run/.containerenv")


@dataclass(frozen=True)
class Cell:
    """A Cell lists all that a confined program can reach."""

    folder: Path
    readable: Sequence[Path]
    """Runtimes and packages, each at its own path."""
    secrets: Sequence[Path]
    scratch: int | Path
    """A size in bytes of memory; or, for a build, a folder, and then `folder` is writable too."""
    processes: int
    socket: Path | None = None
    network: bool = False


def confined(command: Sequence[str], cell: Cell) -> list[str]:
    words = [shutil.which("bwrap") or "bwrap", *_ISOLATION, "--proc", "/proc", "--dev", "/dev"]
    words += ["--remount-ro", "/proc"]  # the kernel's settings would be open if the arena is root
    words += ["--size", str(_SHARED_MEMORY_BYTES), "--tmpfs", "/dev/shm", "--remount-ro", "/dev"]
    if isinstance(cell.scratch, Path):
        words += ["--bind", str(cell.scratch), SCRATCH, "--bind", str(cell.folder), BOT_FOLDER]
    else:
        words += ["--size", str(cell.scratch), "--tmpfs", SCRATCH]
        words += ["--ro-bind", str(cell.folder), BOT_FOLDER]
    if cell.network:
        words.append("--share-net")
    words += _mounts([*_system_folders(cell.network), *cell.readable], cell.secrets)
    for name in ("passwd", "group") if cell.network else ("passwd", "group", "hosts"):
        words += ["--ro-bind", str(_OWN_NAMES / name), f"/etc/{name}"]
    if cell.socket is not None:
        words += ["--ro-bind", str(cell.socket), SOCKET]
    words += ["--remount-ro", "/", "--chdir", BOT_FOLDER, "--"]
    # Set inside the sandbox, the limit on processes counts the bot's alone. It does not bind root.
    words += ["prlimit", f"--nproc={cell.processes}", f"--nofile={_OPEN_FILES}", "--core=0", "--"]
    return [*words, *command]


def announced(command: Sequence[str]) -> list[str]:
    """Return the command, wrapped to log a NUL first. Earlier failures are the sandbox's."""
    return ["/bin/sh", "-c", r'printf "\000" >&2; exec "$@"', "sh", *command]


def problem() -> str | None:
    """Return why the sandbox does not work on this machine and the cure, or None if it works."""
    if sys.platform != "linux":
        return "it needs Linux: run the arena in a Linux virtual machine, or in WSL 2"
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed: install it, as with `apt install bubblewrap`"
    cell = Cell(folder=Path("/usr"), readable=(), secrets=(), scratch=2**20, processes=16)
    environment = {"PATH": ":".join(SYSTEM_PATH)}
    tried = subprocess.run(confined(["true"], cell), capture_output=True, env=environment)
    if tried.returncode == 0:
        return None
    said = tried.stderr.decode(errors="replace").strip()
    if "Unknown option" in said:
        return (
            "bubblewrap is too old to limit a bot's scratch space and namespaces: put version 0.8"
            " or later first on PATH (see docs/sandbox.md)"
        )
    if any(Path(mark).exists() for mark in _CONTAINER_MARKS):
        cure = (
            "start the container with --security-opt seccomp=unconfined --security-opt"
            " apparmor=unconfined --security-opt systempaths=unconfined"
        )
    else:
        cure = "allow user namespaces, which on Ubuntu takes an AppArmor profile for bwrap"
    return f"bubblewrap fails ({said}): {cure} (see docs/sandbox.md)"


@cache
def _system_folders(network: bool) -> tuple[Path, ...]:
    patterns = (*_SETTINGS, *(_NETWORK_SETTINGS if network else ()))
    return (*map(Path, _SYSTEM), *(path for each in patterns for path in _ETC.glob(each)))


def _mounts(readable: Iterable[Path], secrets: Iterable[Path]) -> list[str]:
    """Return the arguments that show the readable folders and cover the secrets in them.

    Outer folders go first, so that a secret is covered and a folder inside it shown again.
    """
    shown = {Path(os.path.normpath(path)) for path in readable if path.exists()}
    covered = {
        path / secret.relative_to(path.resolve())
        for secret in map(Path.resolve, secrets)
        for path in shown
        if secret.is_dir() and secret.is_relative_to(path.resolve())
    }
    words: list[str] = []
    mounted: set[Path] = set()
    for path in sorted(shown | covered):
        outer = next((parent for parent in path.parents if parent in mounted), None)
        if path in covered:
            words += ["--tmpfs", str(path)]
        elif outer is None or outer in covered:
            words += ["--ro-bind", str(path), str(path)]
        else:
            continue
        mounted.add(path)
    return [*words, *(word for path in covered for word in ("--remount-ro", str(path)))]
