"""Turns a command's options into settings."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Any

import typer

from arena.cli.lazy import contest
from arena.cli.remote import routing
from arena.cli.show.terminal import note
from arena.errors import ArenaError

_GUESSABLE_SEED_LENGTH = 32


def settings_from(base: contest.Settings | None = None, /, **options: Any) -> contest.Settings:
    """The home's settings, changed by those of a command's options that are named as they are."""

    def given(kind: type[Any]) -> dict[str, Any]:
        return {
            it.name: options[it.name] for it in fields(kind) if options.get(it.name) is not None
        }

    if options.get("as_contest"):
        server = routing.required_server()
        note(f"Using the rules and limits of {server.login.url}.", "dim")
        base = server.settings()
    base = base or contest.default_settings(contest.Home())
    try:
        limits = replace(base.limits, **given(contest.Limits))
        chosen = replace(base, limits=limits, **given(contest.Settings))
        if options.get("rules") and chosen.rules.players == 2:  # it says nothing of the table
            chosen = replace(
                chosen, rules=chosen.rules.seating(base.rules.players, base.rules.teams)
            )
        return replace(
            chosen, rules=chosen.rules.seating(options.get("players"), options.get("teams", False))
        )
    except (ArenaError, ValueError) as error:
        raise typer.BadParameter(str(error)) from None


def cautions(settings: contest.Settings) -> Iterator[str]:
    """What is worth saying of these settings once play begins."""
    if settings.series not in (None, whole := settings.whole_series):
        yield f"--series {settings.series} is rounded up to {whole}, to mirror every deal."
    if settings.seed is not None and len(settings.seed) < _GUESSABLE_SEED_LENGTH:
        yield "A short seed can be guessed, so these deals are not secret."
