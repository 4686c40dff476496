"""Declares `serve`, `backup` and the `contest` commands, with which an organiser hosts."""

from __future__ import annotations

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.options import Commands, Encoding, Options
from arena.cli.show.asking import confirmed
from arena.cli.show.hand_ins import warn_of_open
from arena.cli.show.hints import command
from arena.cli.show.terminal import note, say
from arena.errors import ArenaError
from arena.text import counted

if TYPE_CHECKING:
    from arena.server.site import Serving

app = Commands()
contest_app = Commands(no_args_is_help=True, help="Act as an organiser, in the home itself.")
app.add_typer(contest_app, name="contest")

Url = Annotated[str, typer.Option(help="Where people reach the site, for the links.")]
Yes = Annotated[bool, typer.Option("--yes", help="Go on without asking.")]
DEFAULT_URL = "http://127.0.0.1:8000"


@app.add()
def serve(
    options: Options,
    port: Annotated[int, typer.Option(min=0, max=65535, help="For the site.")] = 8000,
    grpc_port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="Remote commands find it unaided. Default: the next."),
    ] = None,
    host: Annotated[
        str, typer.Option(help="Where to listen; 0.0.0.0 is everywhere.")
    ] = "127.0.0.1",
    public_url: Annotated[str | None, typer.Option(help="Its address behind a proxy.")] = None,
    certificate: Annotated[
        Path | None, typer.Option(help="A PEM file, for TLS on both ports.")
    ] = None,
    key: Annotated[Path | None, typer.Option(help="The certificate's key.")] = None,
    workers: Annotated[int | None, typer.Option(min=1, help="Default: all cores but one.")] = None,
    games: Annotated[int, typer.Option(min=0, max=64, help="The most guests' games at once.")] = 40,
) -> None:
    """Host a contest: a site where people sign in, submit, climb the ladder and watch."""
    from arena.server.serve import serve
    from arena.server.site import Serving

    if public_url is not None and not public_url.startswith(("http://", "https://")):
        raise typer.BadParameter("--public-url begins with https:// or http://")
    serving = Serving(
        host=host,
        port=port,
        grpc_port=(port and port + 1) if grpc_port is None else grpc_port,
        public_url=public_url,
        certificate=certificate,
        key=key,
        workers=workers,
        games=games,
    )
    serve(options.home, serving, _announce)


def _announce(serving: Serving, invitation: str | None, warnings: list[str]) -> None:
    for warning in warnings:
        note(f"Warning: {warning}", "yellow")
    if invitation:
        say(f"Choose the organiser's password at {invitation}")
    say(f"Serving {serving.url}, with gRPC on port {serving.grpc_port}. Ctrl-C stops it.")


@app.add()
def backup(
    options: Options, file: Annotated[Path, typer.Argument(help="The .tar.gz to write.")]
) -> None:
    """Copy the whole home into one archive. It may be in use."""
    from arena.hosting.organiser.backup import back_up

    back_up(options.home, file)
    say(f"Wrote {file}. To restore it, unpack it into an empty folder that only you can read.")


@contest_app.add()
def invite(
    options: Options,
    login: Annotated[str | None, typer.Argument(help="An email address or a number.")] = None,
    name: Annotated[str, typer.Option(help="Seen by organisers and team mates only.")] = "",
    team: Annotated[str, typer.Option(help="A team shares one entry. - means none.")] = "",
    organiser: Annotated[bool, typer.Option("--organiser", help="As an organiser.")] = False,
    class_list: Annotated[
        Path | None, typer.Option("--list", help="A class list (.xlsx or CSV), not one login.")
    ] = None,
    encoding: Encoding = None,
    url: Url = DEFAULT_URL,
    yes: Yes = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the changes.")] = False,
) -> None:
    """Print someone's link for joining, or a whole class's as CSV. It corrects names and teams."""
    from arena.hosting.access import CONSOLE
    from arena.hosting.identity import people
    from arena.hosting.identity.class_list import MAX_LIST_BYTES, read_class_list

    if class_list is not None and login is None and not (name or team or organiser):
        with class_list.open("rb") as file:
            listed = read_class_list(file.read(MAX_LIST_BYTES + 1), encoding)
        act = partial(people.invite, options.home, CONSOLE, listed.invitees, notes=listed.notes)
        write_csv(people.links_csv(confirmed(act, yes, dry_run), url))
    elif class_list is None and login is not None:
        invitee = people.Invitee(login=login, name=name, team=team, is_organiser=organiser)
        (one,) = confirmed(partial(people.invite, options.home, CONSOLE, [invitee]), yes, dry_run)
        if one.token:
            say(people.link(url, one.token))
        elif not (name or team):
            cure = command("contest", "reset", one.login)
            raise ArenaError(f"{one.login} has joined, or is revoked. For a new link: {cure}")
    else:
        raise typer.BadParameter("Give either one person's login and details, or --list.")


@contest_app.add()
def reset(options: Options, login: str, url: Url = DEFAULT_URL) -> None:
    """Sign someone out everywhere, and print a link at which they choose a new password."""
    from arena.hosting.access import CONSOLE
    from arena.hosting.identity import people

    say(people.link(url, people.reset(options.home, CONSOLE, login)))


@contest_app.add()
def correct(
    options: Options, login: str, new_login: str, url: Url = DEFAULT_URL, yes: Yes = False
) -> None:
    """Correct someone's login. They keep their entry, and get a new link if they need one."""
    from arena.hosting.access import CONSOLE
    from arena.hosting.identity import people

    one = confirmed(partial(people.correct_login, options.home, CONSOLE, login, new_login), yes)
    if one.token:
        say(people.link(url, one.token))


@contest_app.add()
def remove(options: Options, logins: list[str], yes: Yes = False) -> None:
    """Take contestants off the list and out of the grades. Their entries' work is kept."""
    from arena.hosting.access import CONSOLE
    from arena.hosting.identity import people

    confirmed(partial(people.remove, options.home, CONSOLE, logins), yes)


@contest_app.add()
def log(options: Options) -> None:
    """Print what organisers have done, oldest first. A * marks what can be undone."""
    from arena.hosting.access import CONSOLE
    from arena.hosting.organiser.log import acts
    from arena.hosting.terms import terms

    local = terms(options.home).local
    for act in reversed(acts(options.home, CONSOLE, limit=None)):
        said = f"{act.number}{'*' * act.can_be_undone} {local(act.at)} {act.who} {act.what}"
        say("\n    ".join([said, *act.effects]))


@contest_app.add()
def undo(
    options: Options,
    act: Annotated[int, typer.Argument(help="Its number in `arena contest log`.")],
    yes: Yes = False,
) -> None:
    """Put back what an organiser's act changed, such as a class list or a second final."""
    from arena.hosting.access import CONSOLE
    from arena.hosting.organiser import log

    confirmed(partial(log.undo, options.home, CONSOLE, act), yes)


@contest_app.add()
def grades(options: Options) -> None:
    """Print a CSV row for each contestant: version, time, place, and share against benchmarks."""
    from arena.hosting.access import CONSOLE
    from arena.hosting.course.milestones_file import milestones
    from arena.hosting.organiser import grading, settling

    write_csv(grading.grades_csv(grading.grades(options.home, CONSOLE)))
    warn_of_open(settling.hand_ins(options.home, CONSOLE))
    if known := milestones(options.home):
        note(f"For a milestone's grades: {command('contest', 'gradebook', known[0].name)}")


@contest_app.add()
def sources(
    options: Options,
    file: Annotated[Path, typer.Argument(help="The .zip to write. It must be new.")],
) -> None:
    """Write the final version of every entry, and the grades, into one archive."""
    from arena.hosting.access import CONSOLE
    from arena.hosting.organiser import grading

    with file.open("xb") as archive:
        try:
            count = grading.write_final_sources(options.home, CONSOLE, archive)
        except BaseException:
            archive.close()
            file.unlink()
            raise
    say(f"Wrote {counted(count, 'bot')} to {file}.")


def write_csv(text: str) -> None:
    """Print CSV in UTF-8 everywhere, with the mark that Excel needs if it goes beyond ASCII."""
    is_plain = text.isascii() or sys.stdout.isatty()
    sys.stdout.buffer.write(text.encode("utf-8" if is_plain else "utf-8-sig"))
