"""Declares `new`, `check`, `logs` and `doctor`, which get a bot or a machine to work."""

from __future__ import annotations

import textwrap
from functools import partial
from typing import Annotated

import typer

from arena import contest
from arena.cli.options import LIMITS, Commands, Options
from arena.cli.show.hints import command
from arena.cli.show.progress import waiting
from arena.cli.show.replay import show_position
from arena.cli.show.terminal import note, say, table
from arena.errors import ArenaError
from arena.text import counted
from arena.units import duration_text, size_text, time_bank_text

app = Commands()


@app.add()
def new(
    _: Options,
    name: Annotated[str, typer.Argument(help="The folder to make.")],
    language: Annotated[
        str, typer.Option(help="python, javascript, java, rust, go, cpp or cpp-grpc.")
    ] = "python",
) -> None:
    """Write a starter bot that plays at once."""
    folder = contest.new_bot(name, language.lower())
    path = str(folder) if folder.name != str(folder) else f"./{folder}"
    say(f"Wrote {folder}. Try it with:\n\n  {command('check', path)}")
    say(f"  {command('match', path, 'lowest')}")


@app.add("python", *LIMITS, "rules", "as_contest", "local")
def check(
    options: Options,
    path: Annotated[str, typer.Argument(help="A file, a folder, a zip or a tarball.")],
) -> None:
    """Play a submission's trial, store nothing, and measure the bot against the limits."""
    settings = options.settings()
    if server := options.server():
        from arena.cli.remote import uploading

        say(uploading.hand_in(server, path, None, only_check=True).log, "green")
        return
    with waiting("Building and trying it"):
        trial = contest.check(options.home, path, settings=settings)
    if trial.startup_time:
        _show_measures(trial)
    if not trial.passed:
        raise ArenaError(f"{trial.name} would not be accepted. {trial.failure}")
    say(f"\n{trial.name} passed: {counted(trial.rounds, 'round')} without a fault.", "green")


def _show_measures(trial: contest.Trial) -> None:
    limits = trial.limits
    measures = table([f"At up to {counted(trial.tables or 1, 'table')}"], ["Measured", "Limit"])
    measures.add_row("Start-up", *map(duration_text, (trial.startup_time, limits.startup_time)))
    longest = duration_text(limits.move_time)
    if limits.has_time_bank:
        longest += f", and a bank of {time_bank_text(limits.time_bank, limits.time_increment)}"
    measures.add_row("Slowest move", duration_text(trial.slowest_move), longest)
    measures.add_row("Peak memory", *map(size_text, (trial.peak_memory, limits.memory)))
    say(measures)


@app.add("local")
def logs(
    options: Options,
    bot: Annotated[str, typer.Argument(help="A name, a label in rankings, or a hand-in.")],
    tournament: Annotated[str | None, typer.Option(metavar="T", help="Default: all.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=10_000, help="The most faults to show.")] = 10,
    build: Annotated[bool, typer.Option("--build", help="Show the build's log instead.")] = False,
) -> None:
    """Show a bot's faults, each with its position, its last output and how to replay it."""
    from arena.contest.reports.fault_logs import summaries

    server = options.server()
    logs_of = server.logs if server else partial(contest.logs, options.home)
    find_round = server.find_round if server else partial(contest.find_round, options.home)
    found = logs_of(bot, tournament, limit=limit)
    if build:
        say(found.build.rstrip() or f"{bot} needed no build of its own.")
        return
    if found.refusal:
        say(found.refusal)
    for fault in found.faults:
        where = f"in round {fault.round_id}" if fault.round_id else "that cost no round"
        say(f"A fault {where}: {fault.reason}", "bold")
        if fault.play_began_at:
            whose = f"By version {fault.version}, in" if fault.version else "In"
            began = f"{fault.play_began_at.astimezone():%Y-%m-%d %H:%M %Z}"
            say(f"  {whose} play that began at {began}.")
        if fault.round_id:
            try:
                show_position(find_round(fault.round_id), fault.move)
            except ArenaError as error:  # a server hides some rounds, even from those who played
                note(f"  Its position cannot be shown. {error}")
        say(textwrap.indent(fault.explanation, "  "))
        say(f"  See it with: {command('replay', fault.round_id)}\n" if fault.round_id else "")
    if found.faults or found.forfeits:
        say("\n".join(summaries(found, limit).values()))
    elif not found.refusal:
        say(f"{bot} has had no faults.")
    if len(found.faults) == limit:
        note("There may be more: raise --limit, or name one version.")
    is_clean = not any(fault.version == found.output_version for fault in found.faults)
    if is_clean and found.output.strip() and not found.refusal:
        whose = f", from version {found.output_version}" if found.output_version else ""
        say(f"Its last output{whose}:\n{textwrap.indent(found.output.rstrip(), '  ')}")


@app.add()
def doctor(options: Options) -> None:
    """Say what works on this machine, and how to get the rest."""
    findings = table(["", "Works", ""])
    for finding in contest.doctor(options.home):
        findings.add_row(finding.subject, "yes" if finding.works else "NO", finding.detail)
    say(findings)
