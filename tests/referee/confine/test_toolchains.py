"""Toolchains work wherever they are installed, within a bot's memory, or else the cure is given."""

import re
import shutil
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from arena import contest
from arena.referee.building.bots import build
from arena.referee.building.step import BuildError
from arena.referee.confine import launch, runtimes, toolchains
from arena.referee.job import Limits, Program
from tests.referee.jobs import (
    HOST,
    UNCONFINED,
    confined_or_not,
    job_of,
    needs_sandbox,
    played,
    written,
)

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="its toolchains are shell scripts")


@pytest.fixture(autouse=True)
def only_our_toolchains(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}/.manager/shims:{tmp_path}/sdk/bin:/usr/bin:/bin")
    toolchains.folders.cache_clear()
    yield
    toolchains.folders.cache_clear()


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def built(folder, command, host):
    """What the command prints as a bot's build."""
    bot = folder / "bot"
    bot.mkdir(exist_ok=True)
    (bot / "bot.toml").write_text(f"run = 'true'\nbuild = '{command} > said'")
    host = replace(host, caches=(folder / "builds",))
    return (build(Program("bot", bot), host, Limits()).runnable.folder / "said").read_text()


@confined_or_not
@pytest.mark.parametrize(
    ("program", "holds", "asked", "answer"),
    [
        ("rustc", "lib/rustlib", "rustc", "{}"),
        ("go", "pkg/tool", "go", "{}"),
        ("node", "lib", "node", "{}/bin/node"),
        ("javac", "lib", "java", "Property settings:\n    java.home = {}\n    java.version = 21"),
    ],
)
def test_a_build_gets_what_a_shim_stands_for(tmp_path, host, program, holds, asked, answer):
    real = tmp_path / ".manager/installs/1.0"
    script(real / "bin" / program, f"cat {real / holds}/library")
    (real / holds).mkdir(parents=True)
    (real / holds / "library").write_text("real")
    for shim in (program, asked):
        script(
            tmp_path / ".manager/shims" / shim, f'[ "$PWD" = / ] && echo "{answer.format(real)}"'
        )
    assert real / "bin" not in toolchains.folders(through_shims=False)
    assert built(tmp_path, program, host) == "real"


@needs_sandbox
def test_the_doctor_tries_the_toolchain_that_a_build_gets_and_not_the_systems(tmp_path, home):
    script(tmp_path / "sdk/bin/javac", "echo javac 1.8.0_402")
    (tmp_path / "sdk/lib").mkdir()
    script(tmp_path / "sdk/bin/go", "echo go version go1.22.1 linux/amd64")
    (tmp_path / "sdk/pkg/tool").mkdir(parents=True)
    script(tmp_path / "sdk/bin/rustc", f"exec {tmp_path}/elsewhere/rustc --version")
    script(tmp_path / "elsewhere/rustc", "echo rustc 1.80.0")
    found = {each.subject: (each.works, each.detail) for each in contest.doctor(home)}
    assert found["Java bots"] == (False, "javac 1.8.0 is too old; install 11 or later")
    assert found["Go bots"] == (True, "go 1.22.1")
    assert not found["Rust bots"][0]
    assert "elsewhere/rustc: not found" in found["Rust bots"][1]


@needs_sandbox
@pytest.mark.parametrize("shimmed", [False, True], ids=["on the PATH", "behind a shim"])
def test_the_line_that_a_failed_build_gives_makes_it_work(tmp_path, shimmed):
    real = tmp_path / (".manager/installs/1.0" if shimmed else "sdk") / "bin/rarec"
    script(real, "echo compiled")
    if shimmed:
        script(tmp_path / ".manager/shims/rarec", "false")
        script(tmp_path / "sdk/bin/manager", f'[ "$*" = "which rarec" ] && echo {real}')
    with pytest.raises(BuildError, match="Bots have no program called rarec") as failure:
        built(tmp_path, "rarec", replace(HOST, runtimes=(tmp_path / "other",)))
    listed = tomllib.loads(str(failure.value).rpartition("arena.toml: ")[2])["runtimes"]
    assert listed == [str(tmp_path / "other"), str(real.parents[1])]
    host = replace(HOST, runtimes=tuple(map(Path, listed)))
    assert built(tmp_path, "rarec", host) == "compiled\n"


def test_a_bot_whose_program_is_missing_is_told_so(tmp_path):
    bot = written(tmp_path)
    (bot.folder / "bot.toml").write_text("run = 'rarec main.rare'")
    incident = played(job_of([bot, bot])).conduct[0].incidents[0]
    assert "Bots have no program called rarec on this machine" in incident.detail


@pytest.mark.parametrize("folder", ["bin", ".local/bin", ".cargo/bin"])
def test_no_hint_would_show_bots_the_organisers_own_files(tmp_path, monkeypatch, folder):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path / folder))
    script(tmp_path / folder / "rarec", "true")
    assert toolchains.how_to_show("rarec", ()) is None


@pytest.mark.parametrize(
    ("output", "cure"),
    [
        ("/bin/sh: 1: rustc: not found", "apt install rustc"),
        ("sh: line 1: go: command not found", "apt install golang-go"),
        ("'javac' is not recognized as an internal or external command", "default-jdk-headless"),
        ("make: g++: No such file or directory", "apt install g++"),
        ("error: linker `cc` not found", "apt install gcc"),
        ("/bin/sh: 1: exec: mybot: not found", "write ./mybot"),
        ("/bin/sh: 1: ./bot: not found", None),
        ("make: Makefile: No such file or directory", None),
        ("Error: weights: not found", None),
    ],
)
def test_a_missing_program_gets_its_cure(monkeypatch, output, cure):
    monkeypatch.setenv("PATH", "")
    hint = toolchains.hint(output, ())
    assert hint.endswith(cure) if cure else hint == ""


def said_by(tmp_path, *command):
    """What a command prints, in the environment of a bot that has 900 MB."""
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed in /usr")
    runnable = launch.Runnable(command, tmp_path / "bot", runtimes.python(), (), {})
    for folder in ("bot", "room"):
        (tmp_path / folder).mkdir()
    step = launch.for_play(
        runnable, UNCONFINED, Limits(memory=900 << 20), tmp_path / "room", "", ""
    )
    done = subprocess.run(command, env=step.environment, capture_output=True, text=True, check=True)
    return done.stdout + done.stderr


@pytest.mark.parametrize(
    ("options", "megabytes", "collector"),
    [([], 600, "Serial"), (["-Xms768m", "-XX:+UseG1GC"], 768, "G1"), (["-Xmx800m"], 800, "Serial")],
)
def test_java_fits_the_limit_unless_the_bot_chooses(tmp_path, options, megabytes, collector):
    flags = said_by(tmp_path, "java", *options, "-XX:+PrintFlagsFinal", "-version")
    assert int(re.search(r" MaxHeapSize += (\d+)", flags)[1]) == megabytes << 20
    assert re.search(rf"Use{collector}GC += true", flags)


def test_node_fits_the_limit(tmp_path):
    said = said_by(tmp_path, "node", "-p", "require('v8').getHeapStatistics().heap_size_limit")
    assert 675 << 20 <= int(said) <= 900 << 20
