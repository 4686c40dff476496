"""Finds out what works on this machine, and how to get the rest."""

import sys
from dataclasses import dataclass

from arena import compiled
from arena.contest.capacity import workers_that_fit
from arena.contest.configuration import default_settings, runtimes_of, sandbox_choice
from arena.contest.first_run import languages
from arena.referee.capacity import memory_for_bots
from arena.referee.confine import cgroup, sandbox
from arena.referee.host import Host
from arena.referee.system import processes
from arena.store.home import Home
from arena.text import counted
from arena.units import size_text


@dataclass(frozen=True, kw_only=True)
class Finding:
    """A Finding says whether one thing that the arena can use works on this machine."""

    subject: str
    works: bool
    detail: str
    """What there is; or what is missing, and its cure."""


def doctor(home: Home) -> list[Finding]:
    """Check the languages, engine, sandbox, limits, clocks and workers, with a finding each."""
    python = f"Python {sys.version.split()[0]}"
    confined = _sandbox(home)
    host = Host(caches=(), sandbox=confined.works, secrets=(home.path,), runtimes=runtimes_of(home))
    return [
        Finding(subject="Python bots", works=True, detail=python),
        *(
            Finding(subject=subject, works=works, detail=detail)
            for subject, (works, detail) in languages.tried(host).items()
        ),
        Finding(
            subject="Engine", works=not compiled.why_interpreted(), detail=compiled.described()
        ),
        confined,
        _limits(),
        _clock(),
        _workers(home),
    ]


def _sandbox(home: Home) -> Finding:
    choice = sandbox_choice(home)
    problem = "it is turned off" if choice == "off" else sandbox.problem()
    detail = problem or f"bubblewrap, {'required' if choice == 'required' else 'on'}"
    return Finding(subject="Sandbox", works=not problem, detail=detail)


def _limits() -> Finding:
    held = bool(cgroup.parents())
    detail = (
        "the kernel holds memory and processes to their limits, in the sandbox"
        if held
        else "memory is checked five times a second instead; on Linux, see docs/sandbox.md"
    )
    return Finding(subject="Control groups", works=held, detail=detail)


def _clock() -> Finding:
    fair = sys.platform == "linux"
    detail = "pauses and other load" if fair else "pauses, but other load only on Linux,"
    return Finding(subject="Fair clocks", works=fair, detail=f"{detail} cost a bot no time")


def _workers(home: Home) -> Finding:
    workers, cores = workers_that_fit(default_settings(home)), len(processes.usable_cores())
    detail = f"{workers} on {counted(cores, 'core')}, with {size_text(memory_for_bots())} for bots"
    if workers < cores:
        detail += "; for more, lower the memory limit"
    return Finding(subject="Workers", works=workers == cores, detail=detail)
