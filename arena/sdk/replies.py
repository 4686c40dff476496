"""Writes what a bot sends: its hello, and each choice or error as an answer in a reply."""

import os
import sys
import traceback
from typing import Any

from arena.compiled import ROOT
from arena.durak import Move
from arena.sdk.message import written
from arena.sdk.values import MOVES_BY_MESSAGE
from arena.v1 import PROTOCOL_VERSION

MAX_ERROR_CHARACTERS = 2000
# A compiled module's frames name its source from the root.
_OUR_FILES = ("<frozen", f"{ROOT}{os.sep}arena{os.sep}", "arena/sdk/", f"arena{os.sep}sdk{os.sep}")
_MOVE, _ERROR, _NOT_A_MOVE, _NOTE = 1, 2, 3, 4


def hello(max_tables: int, token: str) -> bytes:
    """Return the serialized BotMessage that opens a stream."""
    fields = written(1, PROTOCOL_VERSION), written(2, max_tables), written(3, token.encode())
    return written(1, b"".join(fields))


def reply(request_id: int, answers: list[bytes]) -> bytes:
    """Return the serialized BotMessage that gives these answers."""
    return written(2, written(1, request_id) + b"".join(answers))


def _answer(kind: int, body: bytes) -> bytes:
    return written(2, written(kind, body))


_MESSAGES = {move: message for message, move in MOVES_BY_MESSAGE.items()}
ANSWERS = {move: _answer(_MOVE, message) for move, message in _MESSAGES.items()}


def answer(choice: Any, note: str) -> bytes:
    """Return the answer for whatever a bot has returned, with any note that it gave."""
    try:
        move = Move(choice)
    except ValueError:
        text = f"play returned {choice!r:.80}, which is not a move: return one of view.legal_moves"
        return _answer(_NOT_A_MOVE, _encodable(text).encode())
    if not note:
        return ANSWERS[move]
    return written(2, written(_MOVE, _MESSAGES[move]) + written(_NOTE, _encodable(note).encode()))


def failure(error: Exception) -> bytes:
    """Report an error of the bot's, and return the answer that tells the arena of it."""
    return _answer(_ERROR, report(error).encode())


def report(error: BaseException) -> str:
    """Print the bot's own part of a traceback, and return its end."""
    details = traceback.TracebackException.from_exception(error)
    while details.stack and details.stack[0].filename.startswith(_OUR_FILES):
        del details.stack[0]
    text = _encodable("".join(details.format()))
    sys.stderr.write(text)
    return text[-MAX_ERROR_CHARACTERS:].rstrip()


def _encodable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
