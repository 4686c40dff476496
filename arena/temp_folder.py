"""Makes temporary folders. One whose owner is killed is cleared away by the next owner."""

import contextlib
import secrets
import shutil
import stat
import sys
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def temp_folder(parent: Path, prefix: str) -> Iterator[Path]:
    """Yield a new folder in `parent`, and remove it afterwards. Abandoned ones are removed too.

    A lock beside the folder marks it as in use. The system frees a dead holder's lock.
    """
    folder = parent / f"{prefix}{secrets.token_hex(6)}"
    with _claimed(folder):
        folder.mkdir(mode=0o700)
        for other in parent.glob(f"{prefix}*"):
            with contextlib.suppress(OSError):  # as when its lock is held
                if other != folder and _is_same_users_folder(other, folder):
                    with _claimed(other):
                        pass
        yield folder


@contextlib.contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    """Hold the folder's lock, and then remove the folder and the lock."""
    import filelock

    mark = folder.with_name(f"{folder.name}.lock")
    lock = filelock.FileLock(mark, thread_local=False)
    lock.acquire(blocking=False)
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            _remove(folder)
        lock.release()
        with contextlib.suppress(OSError):
            if not folder.exists():  # or else the next owner tries again
                mark.unlink()


def _is_same_users_folder(other: Path, ours: Path) -> bool:
    """Return whether `other` is a temporary folder of the same user as `ours`."""
    found = other.lstat()
    has_lock = other.with_name(f"{other.name}.lock").exists()
    return has_lock and stat.S_ISDIR(found.st_mode) and found.st_uid == ours.stat().st_uid


def _remove(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        _flatten(folder)
        shutil.rmtree(folder)


def _flatten(folder: Path) -> None:
    """Unlock and move up all subfolders: a build can nest them deeper than a path can spell."""
    waiting = [folder]
    while waiting:
        for each in list(waiting.pop().iterdir()):
            if not each.is_symlink():
                if each.is_dir():
                    each.chmod(0o700)
                    waiting.append(each.rename(folder / secrets.token_hex(8)))
                elif sys.platform == "win32":  # which will not delete a read-only file
                    each.chmod(0o700)
