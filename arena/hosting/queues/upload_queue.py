"""Works through the queue of uploads, one at a time, in the order of receipt."""

import logging
import shutil
from pathlib import Path

from sqlmodel import col, select

from arena.contest.configuration import host_of
from arena.contest.reports.fault_logs import logs
from arena.contest.roster.submitted import REPAIRED, find_bot
from arena.contest.submission.submitting import FailedTrialError, submit
from arena.contest.submission.trials import check
from arena.errors import ArenaError, DatabaseError
from arena.hosting.contestant.uploads import WAITING, State, folder_of
from arena.referee.blame import HOST_FAULT_TRIES, HostFaultError
from arena.seals import hash_of_file
from arena.store.home import Home, database_of
from arena.store.hosting_tables import UploadRow
from arena.store.tables import VersionRow
from arena.text import printable
from arena.units import duration_text, size_text

MAX_LOG_CHARACTERS = 2**15
KEPT_LOGS = 50
"""Each entry keeps the logs of this many of its latest uploads."""


def judge_next(home: Home) -> bool:
    """Judge the oldest waiting upload, even one that a crash cut off. Return False if none."""
    query = select(UploadRow).where(col(UploadRow.state).in_(WAITING)).order_by(col(UploadRow.id))
    with database_of(home).reading() as session:
        if session.exec(query).first() is None:
            return False
    host_of(home, require_sandbox=True)  # without it the queue waits
    with database_of(home).writing() as session:
        row = session.exec(query.limit(1)).one()
        row.state, row.tries = State.RUNNING, row.tries + 1
    folder = folder_of(home, row)
    try:
        if row.tries > HOST_FAULT_TRIES:
            raise ArenaError("The server failed on this upload several times. Tell an organiser.")
        state, version, log = _judge(home, row, folder / row.file_name)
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


def _judge(home: Home, row: UploadRow, file: Path) -> tuple[State, int | None, str]:
    if not file.is_file() or hash_of_file(file) != row.sha256:
        raise ArenaError(
            "The server's copy of this upload was damaged in the queue. That is no fault of your"
            " bot. Send it again, or tell an organiser."
        )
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
    log = f"{build}{said} {row.bot}@{submission.version}." + f" {REPAIRED}" * submission.repaired
    return State.ACCEPTED, submission.version, log


def _for_its_owner(refusal: ArenaError) -> str:
    """Return a refusal with its log's text in place of the path, which the owner cannot open."""
    if not isinstance(refusal, FailedTrialError) or refusal.log is None:
        return str(refusal)
    lines = (line for line in str(refusal).splitlines() if str(refusal.log) not in line)
    return "\n".join([refusal.log.read_text(encoding="utf-8"), *lines])


def _finish(home: Home, upload_id: int, state: State, version: int | None, log: str) -> None:
    with database_of(home).writing() as session:
        row = session.get_one(UploadRow, upload_id)
        row.state, row.version, row.log = state, version, log
        if version and (bot := find_bot(session, row.bot)):
            bot.is_staff |= row.entry_id is None
            # Deadlines go by receipt: a wait in the queue must not make a version look late.
            stored = session.get_one(VersionRow, (bot.id, version))
            stored.submitted_at = min(stored.submitted_at, row.received_at)
        older = select(UploadRow).where(UploadRow.entry_id == row.entry_id, UploadRow.log != "")
        for each in session.exec(older.order_by(col(UploadRow.id).desc()).offset(KEPT_LOGS)):
            each.log = ""
