"""Shows a recorded seat's views to a Python bot in this process, so that its debugger works."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from arena.contest.roster.entrants import locate
from arena.contest.rounds.records import StoredRound
from arena.durak import Move, Round, View
from arena.durak.decks import turn_seed
from arena.errors import ArenaError
from arena.intake import open_upload
from arena.referee.manifest import MANIFEST, Manifest, read_manifest_file
from arena.store.home import Home


@dataclass(frozen=True, kw_only=True)
class RecordedTurn:
    """A recorded turn has the view that a seat was given, and the move that it made."""

    number: int
    """The moves of a round count from 1."""
    view: View
    move: Move | None
    """The move is None where the seat faulted."""


def recorded_turns(stored: StoredRound, seat: int) -> Iterator[RecordedTurn]:
    """Yield the turns that the seat was given, with the same random seeds if those are known."""
    record = stored.record
    if not 0 <= seat < record.rules.players:
        raise ArenaError(f"That round has seats 0 to {record.rules.players - 1}, not {seat}.")
    faulted_at = next((fault.move for fault in record.faults if fault.seat == seat), None)
    round_ = Round(record.deal, record.rules)
    for made, (mover, move) in enumerate([*record.moves, (None, None)]):
        if mover == seat or made == faulted_at:
            view = round_.view(seat)
            view.score, view.round_number = stored.score or view.score, stored.round
            view.seed = turn_seed(stored.seat_seeds.get(seat, 0), made)
            yield RecordedTurn(
                number=made + 1, view=view, move=None if made == faulted_at else move
            )
        if move is None or made == faulted_at:
            return
        round_.play(move)


def python_file(home: Home, bot: str) -> tuple[Path, dict[str, str]]:
    """Return a bot's entry file, where it lies so that breakpoints hold, and its parameters."""
    path, parameters = locate(home, bot)
    if path.is_file() and path.suffix.lower() == ".py":
        return path, parameters
    with open_upload(path) as upload:
        manifest = Manifest()
        if MANIFEST in upload.files:
            manifest = read_manifest_file(upload.files[MANIFEST], upload.files.__contains__)
        file = upload.files.get(manifest.python)
    if manifest.run or file is None or not file.exists():
        raise ArenaError(
            f"{bot} cannot be loaded here: give a Python bot's file or folder, or the folder of a"
            " bot that reads lines."
        )
    return file, parameters
