"""Plays the trial that every submission must pass, and that `check` plays on its own."""

import re
import secrets
import tempfile
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from arena.contest.configuration import default_settings, host_of
from arena.contest.reports.reporting import LoggedFault
from arena.contest.roster.declarations import declared, plays
from arena.contest.settings import Settings
from arena.contest.shipped import SAMPLES
from arena.durak import Reason
from arena.errors import ArenaError
from arena.intake import open_upload
from arena.referee.building.step import BuildError
from arena.referee.host import Host
from arena.referee.job import (
    MAX_TABLES,
    MAX_TRIAL_ROUNDS,
    Limits,
    Meeting,
    Program,
    Setup,
    TrialJob,
)
from arena.referee.results import JobResult, mean_seconds
from arena.referee.workers.pool import Executor, WorkerPool
from arena.store.files import Files
from arena.store.home import Home
from arena.temp_folder import temp_folder
from arena.text import typed_path

_OPPONENT = Program("random", SAMPLES["random"])
_BOT_FILE = re.compile(r'File "[^"\n]*?[/\\]bot[/\\]([^"\n]+)"')
# Python ends a traceback with the error. Node and Java put indented lines, and more, after it.
_ERROR_LINE = re.compile(r"^(?=\S).*(?:error|exception|not found|denied).*", re.I | re.M)


@dataclass(frozen=True, kw_only=True)
class Trial:
    """A trial says whether a bot built and played without a fault, and what it took to do so."""

    name: str
    limits: Limits
    build_error: str | None = None
    fault: LoggedFault | None = None
    """This is the first fault, at which the trial stopped."""
    rounds: int = 0
    startup_time: float = 0.0
    mean_move: float = 0.0
    slowest_move: float = 0.0
    peak_memory: int = 0
    tables: int = 0
    """It sat at so many tables at once, which is as many as a tournament would give it."""

    @property
    def passed(self) -> bool:
        return self.build_error is None and self.fault is None

    @property
    def failure(self) -> str:
        """Return what went wrong, in the bot's own words where it has any."""
        if self.fault is None:
            return self.build_error or ""
        step = "in play" if self.startup_time else "as it started"
        said = self.fault.explanation
        if "ModuleNotFoundError" in said:
            said += "\nHand in a folder with its own modules, and its packages in requirements.txt."
        return f"It failed {step} ({self.fault.reason}):\n{said}"

    @property
    def summary(self) -> str:
        """Return the failure in one line."""
        if self.fault is None:
            first, _, said = self.failure.partition("\n")
            return f"{first} {_gist(said)}".strip()
        said = self.fault.detail
        if self.fault.reason is Reason.STARTUP and _ERROR_LINE.search(self.fault.output):
            said = self.fault.output
        return f"{self.fault.reason}: {_gist(said)}"


def _gist(text: str) -> str:
    lines: list[str] = _ERROR_LINE.findall(text) or text.strip().split("\n")
    return lines[-1][:160]


def check(home: Home, path: str | Path, *, settings: Settings | None = None) -> Trial:
    """Play the trial of a submission, under the home's limits, and store nothing."""
    if not path:
        raise ArenaError("The path is empty. Name a bot's file or folder.")
    settings = settings or default_settings(home)
    with (
        open_upload(typed_path(path)) as upload,
        temp_folder(Path(tempfile.gettempdir()), "arena-check-") as folder,
        closing(WorkerPool(1)) as pool,
    ):
        files, host = Files(folder / "bots"), host_of(home)
        digest = files.add(upload.files)
        program = Program(upload.name, files.folder(digest), settings.python, digest=digest)
        host = replace(host, caches=(folder, *host.caches))
        played = begin_trial(pool, program, host, settings)
        return trial_from(played, program, settings, upload.own_names)


def begin_trial(
    executor: Executor, program: Program, host: Host, settings: Settings
) -> Future[JobResult]:
    """Begin a trial under the rules of the settings, or else the first that the bot declares."""
    rules = settings.rules if plays(program.folder, settings.rules) else declared(program.folder)[0]
    players = rules.players
    # Series to two points show a bot a second round, and are three rounds long or so.
    series = MAX_TRIAL_ROUNDS // 3
    lineup = tuple(range(players))
    setup = Setup(
        programs={seat: _OPPONENT if seat else program for seat in lineup},
        rules=replace(rules, points_to_win=min(rules.points_to_win, 2)),
        limits=settings.limits,
        host=host,
        seed=secrets.token_hex(16),
    )
    numbers = range(1, series + MAX_TABLES + 1)
    meetings = [Meeting(at, Meeting(at, lineup).seats(at % players)) for at in numbers]
    return executor.submit(TrialJob(setup, meetings[:series], crowd=meetings[series:]))


def trial_from(
    played: Future[JobResult], program: Program, settings: Settings, own_names: Mapping[str, str]
) -> Trial:
    """Wait for a trial and return it. Tracebacks call files by their author's `own_names`."""

    def as_known(place: re.Match[str]) -> str:
        name = own_names.get(place[1].replace("\\", "/"))
        return f'File "{name}"' if name else place[0]

    trial = Trial(name=program.name, limits=settings.limits)
    try:
        (conduct,) = played.result().conduct.values()
    except BuildError as error:
        return replace(trial, build_error=str(error))
    faults = (
        LoggedFault(
            bot=program.name,
            reason=it.reason,
            detail=_BOT_FILE.sub(as_known, it.detail),
            output=_BOT_FILE.sub(as_known, it.output),
        )
        for it in conduct.incidents
    )
    return replace(
        trial,
        fault=next(faults, None),
        rounds=conduct.rounds,
        startup_time=conduct.slowest_start,
        mean_move=mean_seconds(conduct.answer_times),
        slowest_move=conduct.slowest_reply,
        peak_memory=conduct.peak_memory,
        tables=conduct.most_tables,
    )
