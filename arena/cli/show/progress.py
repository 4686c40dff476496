"""Shows how far a run is, and how to go on with one that stops."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from time import monotonic

from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from arena import contest
from arena.cli.show.hints import command
from arena.cli.show.terminal import console, note
from arena.errors import ArenaError
from arena.units import duration_text

_GUESSABLE_SEED_LENGTH = 32
_LOG_SECONDS = 10
"""Without a terminal, progress is a plain line about this often."""


class _Display:
    def __init__(self, cautions: Iterable[str]) -> None:
        self._cautions = cautions
        self.latest: contest.Progress | None = None
        terminal = console(stderr=True)
        self.bar = Progress(
            SpinnerColumn("line"),
            BarColumn(bar_width=24),
            TextColumn("{task.description}", markup=False),
            TimeElapsedColumn(),
            console=terminal,
            transient=True,
            disable=not terminal.is_terminal,
            refresh_per_second=4,
        )
        self._task = self.bar.add_task("starting", total=None)
        self._begun = self._logged = monotonic()
        self._done_before = 0

    def update(self, progress: contest.Progress) -> None:
        first = self.latest is None or self.latest.tournament != progress.tournament
        self.latest, now = progress, monotonic()
        if first:
            self._begun, self._done_before = now, progress.series_done
            for caution in self._cautions:
                note(caution)
            if progress.seed_hash:
                note(f"{progress.tournament}: its seed has the hash {progress.seed_hash}")
            self.bar.start()
        done = min(progress.series_done + progress.series_in_flight, progress.series)
        text = f"{progress.tournament}: {int(done):,} of {progress.series:,} series"
        fraction = done / progress.series
        if progress.status:
            fraction, status = progress.status
            so_far = int(done) - progress.series_dropped
            text = f"{progress.tournament}: {so_far:,} series, {status}"
        elif played := done - self._done_before:
            left = (progress.series - done) * (now - self._begun) / played
            text += f", about {duration_text(max(left, 2))} left"
        self.bar.update(self._task, description=text, completed=fraction, total=1)
        if self.bar.disable and (first or now - self._logged > _LOG_SECONDS):
            self._logged = now
            note(text)

    def how_to_go_on(self, run: contest.Run) -> str:
        if self.latest is None or self.latest.series_done == self.latest.series:
            return ""
        cluster = ["--scheduler", run.scheduler] if run.scheduler else []
        tls = ["--tls", str(run.tls)] if run.tls else []
        resume = command("tournament", "resume", self.latest.tournament, *cluster, *tls)
        stored = self.latest.series_done - self.latest.series_dropped
        return f"{stored:,} series are stored. Go on with: {resume}"


def _cautions(settings: contest.Settings) -> Iterator[str]:
    """Yield what is worth saying of these settings once play begins."""
    if settings.series not in (None, whole := settings.whole_series):
        yield f"--series {settings.series} is rounded up to {whole}, to mirror every deal."
    if settings.seed is not None and len(settings.seed) < _GUESSABLE_SEED_LENGTH:
        yield "A short seed can be guessed, so these deals are not secret."


@contextmanager
def showing_progress(
    run: contest.Run, settings: contest.Settings | None = None, resumable: bool = True
) -> Iterator[contest.Run]:
    """Yield the run with a progress display, and say how to resume it if it stops.

    Nothing shows until play begins, not even cautions of `settings`, so a refusal stands alone.
    """
    display = _Display(_cautions(settings) if settings else ())
    try:
        try:
            yield replace(run, on_progress=display.update)
        finally:
            if display.bar.live.is_started:
                display.bar.stop()
    except KeyboardInterrupt:
        note(f"Stopped. {display.how_to_go_on(run) if resumable else ''}".strip())
        raise
    except (ArenaError, OSError) as error:
        if resumable and (hint := display.how_to_go_on(run)):
            error.add_note(hint)
        raise


@contextmanager
def waiting(text: str) -> Iterator[Callable[[str], None]]:
    """Show a spinner in a terminal, and yield a function that changes its text."""
    with console(stderr=True).status(text, spinner="line") as status:
        yield status.update
