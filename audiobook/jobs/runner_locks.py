"""Which runners are alive. Each holds a file lock, which the system frees however it ends."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from audiobook.files import writing_in
from audiobook.paths import state_folder


@contextmanager
def holding_lock() -> Iterator[str]:
    """Yield a new runner's name, for which `is_alive` holds until the block ends."""
    runner = uuid.uuid4().hex
    lock = FileLock(_lock_path(runner))
    with writing_in(_lock_path(runner).parent):
        lock.acquire()
    try:
        yield runner
    finally:
        lock.release()
        _forget(runner)


def is_alive(runner: str) -> bool:
    if not _lock_path(runner).exists():
        return False
    try:
        with FileLock(_lock_path(runner), blocking=False):
            pass
    except Timeout:
        return True
    _forget(runner)
    return False


def _forget(runner: str) -> None:
    with suppress(FileNotFoundError, PermissionError):  # another process is at it too
        _lock_path(runner).unlink()


def _lock_path(runner: str) -> Path:
    return state_folder() / "runners" / f"{runner}.lock"
