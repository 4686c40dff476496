"""Takes uploads through their build and trial, and stores those that pass."""

import shutil
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from arena.contest.capacity import workers_that_fit
from arena.contest.configuration import builds_of, default_settings, host_of
from arena.contest.roster import submitted
from arena.contest.roster.submitted import Submission
from arena.contest.settings import Settings
from arena.contest.submission.trials import begin_trial, trial_from
from arena.errors import ArenaError, DatabaseError
from arena.intake import open_upload
from arena.names import checked_name, key_of
from arena.referee.building.bots import build, cached, log_path
from arena.referee.building.damage import require_whole
from arena.referee.confine.launch import copy_folder
from arena.referee.host import Host
from arena.referee.job import Program
from arena.referee.results import JobResult
from arena.referee.workers.pool import WorkerPool
from arena.store.files import Files, files_in
from arena.store.home import Home, database_of, files_of
from arena.temp_folder import temp_folder
from arena.text import typed_path

T = TypeVar("T")

REFUSED_LOGS = 200
"""The logs of so many failed builds are kept, the latest."""
_STALE_SECONDS = 24 * 3600


@dataclass(frozen=True, kw_only=True)
class Refusal:
    """A refusal says why `submit_all` did not accept the bot at one path."""

    path: Path
    reason: str
    summary: str
    """This is the reason in one line."""


class FailedTrialError(ArenaError):
    def __init__(self, message: str, summary: str, log: Path | None) -> None:
        super().__init__(message)
        self.summary = summary
        self.log = log


class _Candidate(NamedTuple):
    program: Program
    own_names: dict[str, str]
    trial: Future[JobResult] | None
    """It is None for files that are already a version of this bot."""


def submit(
    home: Home, path: str | Path, name: str | None = None, *, settings: Settings | None = None
) -> Submission:
    """Build and try the bot at `path`. If it passes, it is the current version of `name`."""
    if not path:
        raise ArenaError("The path is empty. Name a bot's file or folder.")
    with _Staging(home, settings) as staging:
        return staging.decide(staging.receive(typed_path(path), name))


def submit_all(
    home: Home, paths: Sequence[str | Path], *, settings: Settings | None = None
) -> Generator[Submission | Refusal, None, None]:
    """Submit many bots, each under its path's name, and yield one result for each path."""
    with _Staging(home, settings) as staging:
        staging.host  # noqa: B018 - a missing sandbox refuses them all at once
        typed = list(map(typed_path, paths))
        received = [_or_refusal(it, partial(staging.receive, it, alone=True)) for it in typed]
        for path, it in zip(typed, received, strict=True):
            yield it if isinstance(it, Refusal) else _or_refusal(path, partial(staging.decide, it))


def _or_refusal(path: Path, step: Callable[[], T]) -> T | Refusal:
    """Return the step's result, or a refusal at any error, since no hand-in may stop the others."""
    try:
        return step()
    except DatabaseError:
        raise
    except FailedTrialError as error:
        reason, summary = str(error), error.summary
    except Exception as error:
        reason = str(error)
        if not isinstance(error, ArenaError):
            reason = f"The arena could not handle it: {type(error).__name__}: {error}"
        summary = reason.partition("\n")[0]
    return Refusal(path=path, reason=reason, summary=summary.removeprefix(f"{path}: "))


class _Staging(ExitStack):
    """Staging keeps uploads and their builds apart from the home's until they have passed."""

    def __init__(self, home: Home, settings: Settings | None) -> None:
        super().__init__()
        self._home = home
        self._settings = replace(settings or default_settings(home), python=None)
        self._taken: dict[str, Path] = {}

    @cached_property
    def host(self) -> Host:
        host = host_of(self._home)
        database_of(self._home)
        # A copy into the store holds no lock, so only its age shows that its command was killed.
        for copy in (self._home.path / "bots").glob("incoming-*"):
            with suppress(OSError):
                if copy.stat().st_mtime < time.time() - _STALE_SECONDS:
                    shutil.rmtree(copy)
        # In the home, so that what passes can be linked there and need not be copied.
        folder = self.enter_context(temp_folder(self._home.path, "incoming-"))
        return replace(host, caches=(folder, *host.caches))

    @cached_property
    def _pool(self) -> WorkerPool:
        return self.enter_context(closing(WorkerPool(workers_that_fit(self._settings))))

    def receive(self, path: Path, name: str | None = None, alone: bool = False) -> _Candidate:
        """Take an upload and begin its trial. A file that is `alone` brings no neighbours."""
        with open_upload(path, alone=alone) as upload:
            name = checked_name(upload.name if name is None else name, "bot")
            if (other := self._taken.setdefault(key_of(name), path)) != path:
                raise ArenaError(f"{other.name} is also called {name}. Rename one of them.")
            known = submitted.digests(self._home, name)
            files = Files(self.host.caches[0] / "bots")
            digest = files.add(upload.files)
            program = Program(name, files.folder(digest), digest=digest)
        if digest in known:
            return _Candidate(program, upload.own_names, None)
        trial = begin_trial(self._pool, program, self.host, self._settings)
        return _Candidate(program, upload.own_names, trial)

    def decide(self, candidate: _Candidate) -> Submission:
        program, trial, files = candidate.program, None, files_of(self._home)
        is_repair = candidate.trial is None and not files.has(program.digest)
        if candidate.trial is not None:
            trial = trial_from(candidate.trial, program, self._settings, candidate.own_names)
            if not trial.passed:
                lines = [f"{program.name} is not accepted. {trial.failure}"]
                log = self._keep_refused_log(program) if trial.build_error else None
                if log:
                    lines.append(f"The whole log is {log}")
                playing = [bot.name for bot in submitted.bots(self._home) if not bot.withdrawn]
                if program.name in playing:
                    lines.append("Its previous version keeps playing.")
                raise FailedTrialError("\n".join(lines), trial.summary, log)
            self._keep_files(program)
            self._keep_log(program, log_path(builds_of(self._home), program.folder.name))
        elif is_repair:
            self._store(program)
        submission = submitted.add_version(
            self._home, program.name, program.digest, trial.mean_move if trial else 0.0
        )
        return replace(submission, repaired=is_repair)

    def _keep_log(self, program: Program, kept: Path) -> Path | None:
        log = log_path(self.host.caches[0], program.folder.name)
        if not log.exists():
            return None
        kept.parent.mkdir(parents=True, exist_ok=True)
        return shutil.copyfile(log, kept)

    def _keep_refused_log(self, program: Program) -> Path | None:
        folder = builds_of(self._home) / "refused"
        kept = self._keep_log(program, folder / f"{program.folder.name[:16]}.log")
        with suppress(FileNotFoundError):  # another command is doing the same
            logs = sorted(folder.iterdir(), key=lambda log: (log == kept, log.stat().st_mtime))
            for log in logs[:-REFUSED_LOGS]:
                log.unlink()
        return kept

    def _store(self, program: Program) -> None:
        require_whole([program])
        files_of(self._home).add(files_in(program.folder))

    def _keep_files(self, program: Program) -> None:
        self._store(program)
        lasting = replace(self.host, caches=(builds_of(self._home),))
        for entry in build(program, self.host, self._settings.limits).entries:
            cached(lasting, entry.name, partial(copy_folder, entry, share=True))
