"""Shows what an organiser's act will change, and asks before it does."""

import sys
from collections.abc import Callable
from typing import TypeVar

import typer

from arena.cli.show.terminal import note
from arena.errors import ArenaError
from arena.hosting.changes.questions import Consent, Question, UnconfirmedError, Weight, unattended

T = TypeVar("T")

_STYLES = {Weight.PLAIN: None, Weight.NOTABLE: "yellow", Weight.GRAVE: "red"}


def confirmed(act: Callable[[Consent], T], yes: bool, dry_run: bool = False) -> T:
    """Print the act's effects, and carry it out once the user, `--yes` or their weight allows."""
    agreed: list[Question] = []
    while True:  # it asks again if the effects have changed meanwhile
        try:
            return act(agreed.__contains__)
        except UnconfirmedError as unconfirmed:
            question = unconfirmed.question
        for weight, style in _STYLES.items():
            if lines := [it.words for it in question.effects if it.weight == weight]:
                note("\n".join(lines), style)
        if dry_run:
            note("Nothing was changed, since this is a dry run.")
            raise typer.Exit
        if not yes and question.weight > Weight.PLAIN:
            _ask(question)
        agreed.append(question)


def _ask(question: Question) -> None:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        if not unattended(question):
            raise ArenaError(
                "Nothing was changed, since that moves a source or a grade. If it is right, add"
                " --yes."
            )
        return
    print("Go on? [y/N] ", end="", file=sys.stderr, flush=True)  # standard output may be a file
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise ArenaError("Nothing was changed.")
