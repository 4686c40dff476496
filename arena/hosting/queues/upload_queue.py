"""Judges the uploads of the queue as their turns come. Several threads may do so at once."""

import logging
import shutil
import threading
import time
from pathlib import Path

from sqlmodel import col, select

from arena.contest.configuration import host_of
from arena.contest.reports.fault_logs import logs
from arena.contest.roster.status import status_of
from arena.contest.roster.submitted import REPAIRED, find_bot
from arena.contest.submission.submitting import FailedTrialError, submit
from arena.contest.submission.trials import check
from arena.errors import ArenaError, DatabaseError
from arena.hosting.contestant import turns
from arena.hosting.contestant.uploads import State, folder_of, queue_of
from arena.intake import open_upload
from arena.referee.blame import HOST_FAULT_TRIES, HostFaultError
from arena.referee.building.bots import needs_build
from arena.referee.building.step import SHOWN_WIDTH
from arena.seals import hash_of_file
from arena.store.home import Home, database_of
from arena.store.hosting_tables import UploadRow
from arena.store.tables import VersionRow
from arena.text import printable
from arena.units import duration_text, size_text

MAX_LOG_CHARACTERS = 2**15
KEPT_LOGS = 50
"""Each entry keeps the logs of this many of its latest uploads."""
JUDGES = turns.BUILDS_AT_ONCE + 1
"""The number of threads that judge: one for each build, and one for uploads that need none."""

_TAKING = threading.Lock()


def judge_next(home: Home, in_hand: dict[int, int] | None = None) -> bool:
    """Judge the upload whose turn it is, even one that a crash cut off. Return False if none.

    Threads that judge side by side share `in_hand`, which holds the upload that each took last.
    """
    while row := _take(home, {} if in_hand is None else in_hand):
        if _settle(home, row):
            return True
    return False


def _take(home: Home, in_hand: dict[int, int]) -> UploadRow | None:
    """Mark the next upload as running and return it, or return None if none may begin."""
    with _TAKING:
        # A thread holds its last upload until now, so that after a host fault no other thread
        # takes that upload and uses up its tries without a pause.
        in_hand.pop(threading.get_ident(), None)
        with database_of(home).reading() as session:
            row = turns.next_up(queue_of(session), in_hand.values())
        if row is None:
            return None
        host_of(home, require_sandbox=True)  # without it the queue waits
        with database_of(home).writing() as session:
            row = session.get_one(UploadRow, row.id)
            row.state, row.tries = State.RUNNING, row.tries + 1
        in_hand[threading.get_ident()] = row.id
    return row


def _settle(home: Home, row: UploadRow) -> bool:
    """Accept or refuse an upload, or else move it to the line for builds and return False."""
    folder = folder_of(home, row)
    file = folder / row.file_name
    try:
        _require_fit(row, file)
        if not row.needs_build and _needs_build(file):
            with database_of(home).writing() as session:
                row = session.get_one(UploadRow, row.id)
                row.state, row.tries, row.needs_build = State.QUEUED, row.tries - 1, True
            return False
        state, version, log = _judge(home, row, file)
    except (HostFaultError, DatabaseError):
        raise
    except ArenaError as error:
        state, version, log = State.REFUSED, None, _for_its_owner(error)
    except Exception:
        logging.getLogger(__name__).exception("Upload %d could not be judged.", row.id)
        state, version, log = State.REFUSED, None, "The server could not handle this upload."
    log = log.replace(f"{folder}/", "").replace(str(home.path), "")
    _finish(home, row.id, state, version, printable(log)[-MAX_LOG_CHARACTERS:])
    shutil.rmtree(folder, ignore_errors=True)
    return True


def _require_fit(row: UploadRow, file: Path) -> None:
    if row.tries > HOST_FAULT_TRIES:
        raise ArenaError("The server failed on this upload several times. Tell an organiser.")
    if not file.is_file() or hash_of_file(file) != row.sha256:
        raise ArenaError(
            "The server's copy of this upload was damaged in the queue. That is no fault of your"
            " bot. Send it again, or tell an organiser."
        )


def _needs_build(file: Path) -> bool:
    with open_upload(file) as upload:
        return needs_build(upload.files)


def _judge(home: Home, row: UploadRow, file: Path) -> tuple[State, int | None, str]:
    if row.only_check:
        trial = check(home, file)
        if not trial.passed:
            return State.REFUSED, None, f"It would not be accepted. {trial.failure}"
        startup, move = duration_text(trial.startup_time), duration_text(trial.slowest_move)
        log = f"It passed. Start-up {startup}, slowest move {move},"
        return State.ACCEPTED, None, f"{log} peak memory {size_text(trial.peak_memory)}."
    submission = submit(home, file, row.bot)
    said = "Accepted as" if submission.is_new else "These files were already"
    build = logs(home, f"{row.bot}@{submission.version}").build
    log = f"{build}{said} {row.bot}@{submission.version}. {status_of(home, row.bot).reason}"
    log = log.rstrip() + f" {REPAIRED}" * submission.repaired
    return State.ACCEPTED, submission.version, log


def _for_its_owner(refusal: ArenaError) -> str:
    """Return a refusal with its log's text in place of the path, which the owner cannot open."""
    if not isinstance(refusal, FailedTrialError) or refusal.log is None:
        return str(refusal)
    log = refusal.log.read_text(encoding="utf-8")
    # The refusal quotes the end of the log, which need not be read twice.
    logged = {line[:SHOWN_WIDTH].strip() for line in log.splitlines()}
    lines = (line for line in str(refusal).splitlines() if str(refusal.log) not in line)
    return "\n".join([log.rstrip(), *(line for line in lines if line.strip() not in logged)])


def _finish(home: Home, upload_id: int, state: State, version: int | None, log: str) -> None:
    with database_of(home).writing() as session:
        row = session.get_one(UploadRow, upload_id)
        row.state, row.version, row.log = state, version, log
        if version and (bot := find_bot(session, row.bot)):
            bot.is_staff |= row.entry_id is None
            # Deadlines go by receipt: a wait in the queue must not make a version look late.
            stored = session.get_one(VersionRow, (bot.id, version))
            stored.submitted_at = min(stored.submitted_at, row.received_at)
        for later in queue_of(session):
            if later.entry_id == row.entry_id:
                later.queued_at = time.time()
        older = select(UploadRow).where(UploadRow.entry_id == row.entry_id, UploadRow.log != "")
        for each in session.exec(older.order_by(col(UploadRow.id).desc()).offset(KEPT_LOGS)):
            each.log = ""
