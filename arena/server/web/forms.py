"""Reads the fields of a form, and sends a refused one back."""

from collections.abc import Callable, Iterator
from functools import partial, wraps
from typing import Any, TypeVar, cast

from fastapi.responses import Response
from starlette.datastructures import UploadFile

from arena.errors import ArenaError, DatabaseError
from arena.server.web.visit import Visit

Handler = TypeVar("Handler", bound=Callable[..., Response])


def shows_refusal_on(page: Callable[..., Response]) -> Callable[[Handler], Handler]:
    """Decorate a handler so that a refusal shows `page` again, with why and what was typed.

    The page takes the handler's arguments. Someone who may not see it is refused by it in turn.
    """

    def decorate(handler: Handler) -> Handler:
        @wraps(handler)
        def handle(visit: Visit, **arguments: Any) -> Response:
            try:
                return handler(visit, **arguments)
            except DatabaseError:
                raise
            except ArenaError as refusal:
                visit.refusal = refusal
                return page(visit, **arguments)

        return cast(Handler, handle)

    return decorate


def number(visit: Visit, name: str) -> int | None:
    """Return a field's whole number, or None if it is empty. Raise `ArenaError` for other text."""
    text = visit.field(name).strip()
    if text and not (text.isdecimal() and len(text) < 10):
        raise ArenaError(f"The {name} must be a whole number, not {text!r:.40}.")
    return int(text) if text else None


def switch(visit: Visit) -> bool:
    """Tell whether a button turns something on. It names the state, so a second click is safe."""
    if visit.field("turn") not in ("on", "off"):
        raise ArenaError("This form says neither on nor off. Load the page again.")
    return visit.field("turn") == "on"


def file(visit: Visit) -> tuple[str, Iterator[bytes]]:
    """Return the name and the bytes of the form's file, both empty if none was chosen."""
    sent = visit.form.get("file")
    if not isinstance(sent, UploadFile):
        return "", iter(())
    return sent.filename or "", iter(partial(sent.file.read, 2**20), b"")
