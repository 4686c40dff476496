"""Takes uploads through their build and trial, and stores those that pass."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from arena.contest import roster
from arena.contest.capacity import workers_that_fit
from arena.contest.configuration import builds_of, default_settings, host_of
from arena.contest.names import checked_name, key_of
from arena.contest.roster import Submission
from arena.contest.settings import Settings
from arena.contest.trials import begin_trial, trial_from
from arena.contest.upload import open_upload
from arena.errors import ArenaError
from arena.referee.building.bots import build, log_path
from arena.referee.building.cache import cached
from arena.referee.host import Host
from arena.referee.job import JobResult, Program
from arena.referee.launch import copy_folder
from arena.referee.pool import WorkerPool
from arena.store.files import Files
from arena.store.home import Home, database_of, files_of
from arena.text import typed_path


@dataclass(frozen=True, kw_only=True)
class Refusal:
    path: Path
    reason: str
    summary: str
    """The reason, in one line."""


class _FailedTrialError(ArenaError):
    def __init__(self, message: str, summary: str) -> None:
        super().__init__(message)
        self.summary = summary


class _Candidate(NamedTuple):
    program: Program
    trial: Future[JobResult] | None
    """None for files that are already a version of this bot."""


def submit(
    home: Home, path: str | Path, name: str | None = None, *, settings: Settings | None = None
) -> Submission:
    """Build and try the bot at `path`. If it passes, it is the current version of `name`."""
    if not path:
        raise ArenaError("The path is empty. Name a bot's file or folder.")
    with _Desk(home, settings) as desk:
        return desk.decide(desk.receive(typed_path(path), name))


def submit_all(
    home: Home, paths: Sequence[str | Path], *, settings: Settings | None = None
) -> Iterator[Submission | Refusal]:
    """Submit many bots, several at a time, each under its path's name. One result for each path."""
    with _Desk(home, settings) as desk:
        desk.host  # noqa: B018 - a missing sandbox refuses them all at once
        received: list[tuple[Path, _Candidate | ArenaError]] = []
        for path in map(typed_path, paths):
            try:
                received.append((path, desk.receive(path, alone=True)))
            except ArenaError as error:
                received.append((path, error))
        for path, candidate in received:
            try:
                if isinstance(candidate, ArenaError):
                    raise candidate
                yield desk.decide(candidate)
            except ArenaError as error:
                summary = getattr(error, "summary", str(error).splitlines()[0])
                yield Refusal(path=path, reason=str(error), summary=summary)


class _Desk(ExitStack):
    """Keeps uploads and their builds apart from the home's until they have passed."""

    def __init__(self, home: Home, settings: Settings | None) -> None:
        super().__init__()
        self._home = home
        self._settings = replace(settings or default_settings(home), python=None)
        self._taken: dict[str, Path] = {}

    @cached_property
    def host(self) -> Host:
        host = host_of(self._home)
        database_of(self._home)
        # In the home, so that what passes can be linked there and need not be copied.
        folder = tempfile.TemporaryDirectory(dir=self._home.path, prefix="incoming-")
        return replace(host, caches=(Path(self.enter_context(folder)), *host.caches))

    @cached_property
    def _pool(self) -> WorkerPool:
        return self.enter_context(closing(WorkerPool(workers_that_fit(self._settings))))

    def receive(self, path: Path, name: str | None = None, alone: bool = False) -> _Candidate:
        """A file that is `alone` brings none of its neighbours: they are other people's."""
        with open_upload(path, alone=alone) as upload:
            name = checked_name(upload.name if name is None else name, "bot")
            if (other := self._taken.setdefault(key_of(name), path)) != path:
                raise ArenaError(f"{other.name} is also called {name}. Rename one of them.")
            known = roster.digests(self._home, name)
            files = Files(self.host.caches[0] / "bots")
            program = Program(name, files.folder(files.add(upload.files)))
        if program.folder.name in known:
            return _Candidate(program, None)
        return _Candidate(program, begin_trial(self._pool, program, self.host, self._settings))

    def decide(self, candidate: _Candidate) -> Submission:
        program, trial = candidate.program, None
        if candidate.trial is not None:
            trial = trial_from(candidate.trial, program, self._settings)
            log = self._keep_log(program)
            if not trial.passed:
                lines = [f"{program.name} is not accepted. {trial.failure}"]
                if log and trial.build_error:
                    lines.append(f"The whole log is {log}")
                if roster.digests(self._home, program.name):
                    lines.append("Its previous version keeps playing.")
                raise _FailedTrialError("\n".join(lines), trial.summary)
            self._keep_files(program)
        return roster.add_version(
            self._home, program.name, program.folder.name, trial.mean_move if trial else 0.0
        )

    def _keep_log(self, program: Program) -> Path | None:
        log, kept = (log_path(cache, program.folder.name) for cache in self.host.caches)
        if not log.exists():
            return None
        kept.parent.mkdir(parents=True, exist_ok=True)
        return shutil.copyfile(log, kept)

    def _keep_files(self, program: Program) -> None:
        folder = program.folder
        files = (file for file in folder.rglob("*") if file.is_file())
        files_of(self._home).add({file.relative_to(folder).as_posix(): file for file in files})
        lasting = replace(self.host, caches=(builds_of(self._home),))
        for entry in build(program, self.host, self._settings.limits).entries:
            cached(lasting, entry.name, partial(copy_folder, entry, share=True))
