"""Reads the organiser's standing choices from `arena.toml` in the home."""

import os
import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from typing_extensions import TypedDict

from arena import compiled
from arena.contest.settings import Settings
from arena.durak import Rules
from arena.errors import ArenaError
from arena.referee.confine import cgroup, sandbox
from arena.referee.host import Host
from arena.store.home import Home, SandboxedHome
from arena.text import typed_path
from arena.units import parse_duration, parse_size, parse_time_bank
from arena.user_files.toml_file import as_windows_path, read_toml

CONFIGURATION_FILE = "arena.toml"
SANDBOX_CHOICES = ("auto", "required", "off")
UNCONFINED = "none"

_LIMIT_READERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("move_time", "startup_time", "build_time"), parse_duration),
    **dict.fromkeys(("memory", "scratch", "build_size"), parse_size),
    **dict.fromkeys(("tables", "processes"), int),
}


class SettingKeys(TypedDict, total=False):
    """These rules and limits may be set both in `arena.toml` and in a tournament's file."""

    rules: str
    players: int
    teams: bool
    move_time: str
    time_bank: str
    startup_time: str
    build_time: str
    memory: str
    scratch: str
    build_size: str
    tables: int
    processes: int


class _Keys(SettingKeys, total=False):
    sandbox: str
    packages: list[object]
    runtimes: list[object]
    build_network: bool


class UnconfinedWarning(UserWarning):
    """Bots are about to run without a sandbox, because this machine has none."""


def default_settings(home: Home) -> Settings:
    """Return the default settings, with the rules and limits of the home's `arena.toml`."""
    return changed(Settings(), _read(home), source=home.path / CONFIGURATION_FILE)


def changed(settings: Settings, values: Mapping[str, Any], source: Path) -> Settings:
    """Return the settings with a file's rules and limits. Raise ArenaError at a bad value."""
    for key, value in values.items():
        try:
            if key in ("rules", "players", "teams"):
                rules = Rules.parse(values["rules"]) if "rules" in values else settings.rules
                rules = rules.seating(values.get("players"), values.get("teams", False))
                settings = replace(settings, rules=rules)
            elif key == "time_bank":
                limits = replace(settings.limits, **parse_time_bank(value))
                settings = replace(settings, limits=limits)
            elif key in _LIMIT_READERS:
                limits = replace(settings.limits, **{key: _LIMIT_READERS[key](value)})
                settings = replace(settings, limits=limits)
        except (ValueError, ArenaError) as error:
            raise ArenaError(f"{source}: {key}: {error}") from None
    return settings


def host_of(home: Home, require_sandbox: bool = False) -> Host:
    """Return how this machine builds and confines the home's bots.

    If the sandbox does not work, raise ArenaError where it is required, and warn elsewhere.
    """
    values = _read(home)
    choice = "required" if require_sandbox else sandbox_choice(home)
    problem = None if choice == "off" else sandbox.problem()
    if problem and choice == "required":
        raise ArenaError(f"The sandbox is required, and does not work here. The cause: {problem}.")
    if problem:
        warnings.warn(
            f"Bots run unconfined, so play only code that you trust. No sandbox: {problem}.",
            UnconfinedWarning,
            stacklevel=1,  # so that Python shows it once
        )
    compiled.warn_if_interpreted()
    return Host(
        caches=(builds_of(home),),
        sandbox=choice != "off" and not problem,
        secrets=(home.path,),
        packages=tuple(sorted(map(str, values.get("packages", ())))),
        runtimes=runtimes_of(home),
        build_network=values.get("build_network", False),
    )


def runtimes_of(home: Home) -> tuple[Path, ...]:
    """Return the folders that `arena.toml` lets bots read."""
    listed = (as_windows_path(str(each)) for each in _read(home).get("runtimes", ()))
    return tuple(home.path / typed_path(each) for each in listed)


def sandbox_choice(home: Home) -> str:
    """Return auto, required or off. `ARENA_SANDBOX` overrules the file, unless that requires it."""
    choices = [os.environ.get("ARENA_SANDBOX"), _read(home).get("sandbox"), "auto"]
    given = [choice.lower() for choice in choices if choice]
    for source, choice in zip(("ARENA_SANDBOX", CONFIGURATION_FILE), choices, strict=False):
        if choice and choice.lower() not in SANDBOX_CHOICES:
            raise ArenaError(
                f"The sandbox can be auto, required or off, not {choice!r:.40} as {source} has it."
            )
    return "required" if "required" in given or isinstance(home, SandboxedHome) else given[0]


def confinement(host: Host) -> str:
    """Return the words in which a tournament records how its bots were confined."""
    if not host.sandbox:
        return UNCONFINED
    return "bubblewrap with cgroups" if cgroup.parents() else "bubblewrap with watched limits"


def builds_of(home: Home) -> Path:
    """Return the folder in which the home keeps built bots and their packages."""
    return home.path / "builds"


def _read(home: Home) -> _Keys:
    path = home.path / CONFIGURATION_FILE
    return read_toml(path, _Keys, str(path)) if path.is_file() else {}
