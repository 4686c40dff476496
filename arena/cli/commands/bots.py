"""Declares `submit`, `withdraw`, `restore` and `bots`, which look after the submitted bots."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from arena import contest
from arena.cli.options import Commands, Json, Options
from arena.cli.show.hand_ins import remarks, warn_of_open
from arena.cli.show.hints import command
from arena.cli.show.progress import waiting
from arena.cli.show.terminal import note, say, say_json, table
from arena.errors import ArenaError
from arena.names import key_of
from arena.text import counted, printable, typed_path

app = Commands()

Name = Annotated[str, typer.Argument(help="A submitted bot's name.")]


@app.add("move_time", "time_bank", "startup_time", "memory", "rules", "require_sandbox", "local")
def submit(
    options: Options,
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH", help="A file, a folder, a zip or a tarball.")
    ],
    name: Annotated[str | None, typer.Option(help="Default: the file's or folder's name.")] = None,
    many: Annotated[
        bool, typer.Option("--all", help="PATH is a folder of hand-ins: submit each.")
    ] = False,
) -> None:
    """Build a bot, play its trial and, if it passes, store it as the version that plays."""
    settings = options.settings()
    if server := options.server(all=many):
        from arena.cli.remote import uploading

        if len(paths) > 1:
            raise typer.BadParameter("A contest takes one bot at a time. Name one, or add --local.")
        _say_submitted(uploading.submit(server, paths[0], name), server.bots())
        return
    if many or len(paths) > 1:
        if name is not None:
            raise typer.BadParameter("--name is for one bot, and there are several.")
        hand_ins = (each for path in paths for each in contest.hand_ins(typed_path(path)))
        _submit_all(options.home, list(hand_ins) if many else paths, settings)
        return
    with waiting("Building and trying it"):
        submission = contest.submit(options.home, paths[0], name, settings=settings)
    _log(options.home, f"submitted {submission.name}@{submission.version}")
    _say_submitted(submission, contest.bots(options.home))


def _log(home: contest.Home, what: str) -> None:
    from arena.contest.roster.console_log import log_command

    log_command(home, what)


def _say_submitted(submission: contest.Submission, known: Sequence[contest.Bot]) -> None:
    version = f"{submission.name}@{submission.version}"
    reason = _why_not_playing(submission.name, known)
    if submission.withdrawn:
        cure = command("restore", submission.name)
        say(f"These files are already {version}, which is withdrawn. Bring it back with: {cure}")
    elif submission.is_new:
        say(f"Submitted {version}. {reason}".rstrip())
    elif reason:
        say(f"These files are already {version}. {reason}")
    else:
        say(f"These files are already {version}, which is the version that plays.")
    if submission.repaired:
        say("The stored copy was damaged, and is now repaired.")


def _why_not_playing(name: str, known: Sequence[contest.Bot]) -> str:
    return "".join(bot.status_reason for bot in known if key_of(bot.name) == key_of(name))


def _submit_all(
    home: contest.Home, paths: Sequence[str | Path], settings: contest.Settings
) -> None:
    from arena.contest.submission.hand_ins import place_of
    from arena.hosting.access import CONSOLE
    from arena.hosting.organiser import settling

    results, refusals = [], []
    with (
        waiting(f"Building and trying {counted(len(paths), 'hand-in')}") as tell,
        closing(contest.submit_all(home, paths, settings=settings)) as judged,
    ):
        for result in judged:
            results.append(result)
            tell(f"{len(results)} of {len(paths)} hand-ins")
    _log(
        home, f"submitted {counted(len(paths), 'hand-in')} from {place_of(typed_path(paths[0]))[0]}"
    )
    known = settling.hand_ins(home, CONSOLE)
    by_place = {(it.hand_in.download, it.hand_in.file_name): it for it in known}
    has_class = any(it.logins or it.is_open for it in known)
    listing = table(["Hand-in", "Result", *["Belongs to"] * has_class, "Why"])
    for path, result in zip(paths, results, strict=True):
        shown, owned = printable(Path(path).name), by_place.get(place_of(typed_path(path)))
        if isinstance(result, contest.Refusal):
            refusals.append((shown, result.reason))
            outcome, why = "refused", result.summary
        else:
            same = "the same files" + ", still withdrawn" * result.withdrawn
            same += ", which repair the stored copy" * result.repaired
            # Filing may have moved it since it was judged.
            bot = (
                (owned.hand_in.bot, owned.hand_in.version)
                if owned
                else (result.name, result.version)
            )
            outcome, why = "accepted as {}@{}".format(*bot), same * (not result.is_new)
        logins = ", ".join(owned.logins if owned else [])
        if owned and owned.hand_in.match.by in ("name", "alias"):
            logins += f" (by {owned.hand_in.match.by})"
        why = "; ".join(filter(None, [why, *(remarks(owned) if owned else [])]))
        listing.add_row(shown, outcome, *[logins] * has_class, printable(why))
    for shown, reason in refusals:
        if "\n" in reason:
            note(f"{shown}:\n{textwrap.indent(reason, '  ')}\n")
    say(listing)
    warn_of_open(known)
    if refusals:
        raise ArenaError(f"{len(refusals)} of {counted(len(paths), 'hand-in')} refused.")


@app.add()
def withdraw(options: Options, name: Name) -> None:
    """Leave a bot out of tournaments that do not name it. Its history stays."""
    contest.withdraw(options.home, name)
    _log(options.home, f"withdrew {name}")
    say(f"Withdrew {name}. Bring it back with: {command('restore', name)}")


@app.add()
def restore(options: Options, name: Name) -> None:
    """Bring back a withdrawn bot."""
    contest.restore(options.home, name)
    _log(options.home, f"restored {name}")
    reason = _why_not_playing(name, contest.bots(options.home))
    say(f"Restored {name}. {reason}" if reason else f"{name} plays again.")


@app.add("local")
def bots(options: Options, as_json: Json = False) -> None:
    """List the submitted bots."""
    server = options.server()
    found = server.bots() if server else contest.bots(options.home)
    if as_json:
        say_json([asdict(bot) for bot in found])
    elif not found:
        note(f"No bots yet. Add one with: {command('submit', 'bot.py')}")
    else:
        listing = table(["Bot", "Version", "Submitted", "Hash", "Status"])
        for bot in found:
            when = f"{bot.submitted_at.astimezone():%Y-%m-%d %H:%M}"
            listing.add_row(bot.name, str(bot.version), when, bot.digest[:12], bot.status)
        say(listing)
        for bot in found:
            if bot.status_reason and not (bot.withdrawn or bot.disqualified):
                say(f"{bot.name}: {bot.status_reason}")
