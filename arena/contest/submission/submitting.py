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
from arena.contest.roster.status import State, status_of
from arena.contest.roster.submitted import Submission
from arena.contest.settings import Settings
from arena.contest.shipped import SAMPLES
from arena.contest.submission.arrivals import choose_bots
from arena.contest.submission.filing import file_hand_ins
from arena.contest.submission.hand_ins import arrival, record
from arena.contest.submission.trials import begin_trial, trial_from
from arena.errors import ArenaError, DatabaseError
from arena.intake import Label, Platform, label_for, open_upload
from arena.names import checked_name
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
KEEPS_PLAYING = "Its previous version keeps playing."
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
    trial: Future[JobResult] | None = None
    """It is None for files that are already a version of this bot."""


def submit(
    home: Home, path: str | Path, name: str | None = None, *, settings: Settings | None = None
) -> Submission:
    """Build and try the bot at `path`. If it passes, it is the current version of `name`."""
    if not path:
        raise ArenaError("The path is empty. Name a bot's file or folder.")
    path = typed_path(path)
    if name is None and label_for(path).platform is not Platform.FILE:
        (result,) = submit_all(home, [path], settings=settings)
        if isinstance(result, Refusal):
            raise ArenaError(result.reason)
        return result
    with _Staging(home, settings, workers=1) as staging:
        name = None if name is None else checked_name(name, "bot")
        return staging.decide(staging.begin(staging.receive(path, name)))


def submit_all(
    home: Home, paths: Sequence[str | Path], *, settings: Settings | None = None
) -> Generator[Submission | Refusal, None, None]:
    """Submit many hand-ins, each as its author's bot, and yield one result for each path."""
    with _Staging(home, settings) as staging:
        staging.host  # noqa: B018 - a missing sandbox refuses them all at once
        typed = list(map(typed_path, paths))
        labels = list(map(label_for, typed))
        rows = list(map(arrival, typed, labels))
        results = [
            _or_refusal(path, partial(staging.receive_one_of_many, path, label))
            for path, label in zip(typed, labels, strict=True)
        ]
        for row, it in zip(rows, results, strict=True):
            row.digest = None if isinstance(it, Refusal) else it.program.digest
        with database_of(home).writing() as session:
            choose_bots(session, rows)
        for at, it in enumerate(results):
            if not isinstance(it, Refusal):
                named = it._replace(program=it.program._replace(name=rows[at].bot))
                results[at] = _or_refusal(typed[at], partial(staging.begin, named))
        staging.callback(_file_hand_ins, home)
        for path, row, it in zip(typed, rows, results, strict=True):
            result = (
                it if isinstance(it, Refusal) else _or_refusal(path, partial(staging.decide, it))
            )
            if isinstance(result, Refusal):
                row.summary, row.reason = result.summary, result.reason
                row.build_log = staging.build_log(row.digest)
            else:
                row.version = result.version
            if path not in SAMPLES.values():
                with database_of(home).writing() as session:
                    record(session, row)
            yield result


def _file_hand_ins(home: Home) -> None:
    with database_of(home).writing() as session:
        file_hand_ins(session)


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

    def __init__(self, home: Home, settings: Settings | None, workers: int | None = None) -> None:
        super().__init__()
        self._workers = workers
        self._home = home
        self._settings = replace(settings or default_settings(home), python=None)
        self._taken: dict[tuple[str, str], tuple[Path, Label]] = {}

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
        workers = self._workers or workers_that_fit(self._settings)
        return self.enter_context(closing(WorkerPool(workers)))

    def receive(self, path: Path, name: str | None = None, alone: bool = False) -> _Candidate:
        """Take in an upload's files. A file that is `alone` brings no neighbours."""
        with open_upload(path, alone=alone) as upload:
            name = name or checked_name(upload.name, "bot")
            files = Files(self.host.caches[0] / "bots")
            digest = files.add(upload.files)
        return _Candidate(Program(name, files.folder(digest), digest=digest), upload.own_names)

    def receive_one_of_many(self, path: Path, label: Label) -> _Candidate:
        """Take in a hand-in, unless its sender has another and it is not known which is later."""
        candidate = self.receive(path, alone=True)
        key = label.sender, str(label.sent_at)
        other, its = self._taken.setdefault(key, (path, label))
        if other == path:
            return candidate
        if label.platform is Platform.FILE:
            name = candidate.program.name
            raise ArenaError(f"{other.name} is also called {name}. Rename one of them.")
        if its.attempt == label.attempt and other.parent != path.parent:
            return candidate  # the downloads were named in this order
        raise ArenaError(
            f"{other.name} is from the same author, and it is not clear which is later."
            " Remove the one that should not count, and submit again."
        )

    def begin(self, candidate: _Candidate) -> _Candidate:
        """Begin the trial, unless the files are already a version of the bot."""
        program = candidate.program
        if program.digest in submitted.digests(self._home, program.name):
            return candidate
        return candidate._replace(trial=begin_trial(self._pool, program, self.host, self._settings))

    def build_log(self, digest: str | None) -> str:
        log = log_path(self.host.caches[0], digest) if digest else None
        return log.read_text(encoding="utf-8") if log and log.exists() else ""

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
                if status_of(self._home, program.name).state is State.PLAYING:
                    lines.append(KEEPS_PLAYING)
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
