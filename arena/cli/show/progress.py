"""Shows how far a run is, and how to go on with one that stops."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from time import monotonic

from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.table import Column

from arena import contest
from arena.cli.show.hints import command
from arena.cli.show.terminal import console, note
from arena.errors import ArenaError
from arena.units import outlook_text

_GUESSABLE_SEED_LENGTH = 32
_LOG_SECONDS = 5
"""Without a terminal, progress is a plain line about this often."""


def _bar() -> Progress:
    terminal = console(stderr=True)
    return Progress(
        SpinnerColumn("line"),
        BarColumn(bar_width=12),
        TextColumn("{task.description}", markup=False, table_column=Column()),
        TimeElapsedColumn(),
        console=terminal,
        transient=True,
        disable=not terminal.is_terminal,
        refresh_per_second=4,
    )


class _Display:
    def __init__(self, cautions: Iterable[str]) -> None:
        self._cautions = cautions
        self.latest: contest.Progress | None = None
        self.bar = _bar()
        self._task = self.bar.add_task("starting", total=None)
        self._logged = monotonic()

    def update(self, progress: contest.Progress) -> None:
        first = self.latest is None or self.latest.tournament != progress.tournament
        self.latest, now = progress, monotonic()
        if first:
            for caution in self._cautions:
                note(caution)
            if progress.seed_hash:
                note(f"{progress.tournament}: its seed has the hash {progress.seed_hash}")
            self.bar.start()
        text, fraction = _line(progress), progress.series_done / progress.series
        if progress.status:
            fraction = max(fraction, progress.status[0])
        self.bar.update(self._task, description=text, completed=fraction, total=1)
        if self.bar.disable and (first or now - self._logged > _LOG_SECONDS):
            self._logged = now
            note(text)


def _line(progress: contest.Progress) -> str:
    """Return the progress in words, with what is stored apart from what a stop would lose."""
    stored = progress.series_done - progress.series_dropped
    # A run with a status may stop early, so its schedule is only a cap.
    of_all = "" if progress.status else f" of {progress.series - progress.series_dropped:,}"
    outlook = outlook_text(progress.series_in_flight, progress.seconds_left)
    text = f"{progress.tournament}: {stored:,}{of_all} series stored{outlook}"
    if progress.status is None:
        return text
    status = progress.status[1]
    if status.startswith("at most"):  # a budget's own words, which may say the same time
        text = text.removesuffix(f", about{status.removeprefix('at most')}")
    return f"{text}, {status}"


def _how_to_go_on(
    home: contest.Home, run: contest.Run, latest: contest.Progress, is_ladder: bool
) -> str:
    """Return what is kept and what to type next. The latest report may be a commit behind."""
    from arena.contest.tournament.catalog import what_is_kept

    name, stored = latest.tournament, latest.series_done - latest.series_dropped
    is_finished = latest.series_done == latest.series
    with suppress(ArenaError, OSError):  # the database's failure may be what stopped the run
        stored, is_finished = what_is_kept(home, name)
    if is_ladder:
        kept = f"{stored:,} series of {name} are stored, and so is every rung before it."
        return f"{kept} To go on, run the same command."
    if is_finished:
        show = command("tournament", "show", name)
        return f"All {stored:,} series are stored. See them with: {show}"
    cluster = ["--scheduler", run.scheduler] if run.scheduler else []
    tls = ["--tls", str(run.tls)] if run.tls else []
    resume = command("tournament", "resume", name, *cluster, *tls)
    return f"{stored:,} series are stored. Go on with: {resume}"


def _cautions(settings: contest.Settings) -> Iterator[str]:
    """Yield what is worth saying of these settings once play begins."""
    if settings.series not in (None, whole := settings.whole_series):
        yield f"--series {settings.series} is rounded up to {whole}, to mirror every deal."
    if settings.seed is not None and len(settings.seed) < _GUESSABLE_SEED_LENGTH:
        yield "A short seed can be guessed, so these deals are not secret."


@contextmanager
def showing_progress(
    home: contest.Home | None,
    run: contest.Run,
    settings: contest.Settings | None = None,
    is_ladder: bool = False,
) -> Iterator[contest.Run]:
    """Yield the run with a progress display. If it stops, say what `home` keeps and how to go on.

    Nothing shows until play begins, not even cautions of `settings`, so a refusal stands alone.
    """
    display = _Display(_cautions(settings) if settings else ())

    def hint() -> str:
        latest = display.latest
        return _how_to_go_on(home, run, latest, is_ladder) if home and latest else ""

    try:
        try:
            yield replace(run, on_progress=display.update)
        finally:
            if display.bar.live.is_started:
                display.bar.stop()
    except (KeyboardInterrupt, SystemExit):
        note(f"Stopped. {hint()}".strip())
        raise
    except (ArenaError, OSError) as error:
        if text := hint():
            error.add_note(text)
        raise


@contextmanager
def counting(what: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function that shows how many of how many are done, once it has been called."""
    bar, logged = _bar(), -math.inf
    task = bar.add_task("")

    def count(done: int, of_all: int) -> None:
        nonlocal logged
        text = f"{done:,} of {of_all:,} {what}"
        bar.update(task, description=text, completed=done, total=of_all + 1)
        bar.start()
        if bar.disable and monotonic() - logged > _LOG_SECONDS:
            logged = monotonic()
            note(text)

    try:
        yield count
    finally:
        if bar.live.is_started:
            bar.stop()


@contextmanager
def waiting(text: str) -> Iterator[Callable[[str], None]]:
    """Show a spinner in a terminal, and yield a function that changes its text."""
    with console(stderr=True).status(text, spinner="line") as status:
        yield status.update
