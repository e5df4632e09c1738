"""The queue's SQLite file, which any number of threads and processes share."""

import sqlite3
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock

from audiobook.errors import AudiobookError
from audiobook.files import writing_in

FORMAT_VERSION = 2

_SCHEMA = f"""
    PRAGMA journal_mode = WAL;
    BEGIN;
    CREATE TABLE jobs (id INTEGER PRIMARY KEY AUTOINCREMENT, position INTEGER, record TEXT);
    CREATE INDEX jobs_in_order ON jobs (position);
    CREATE TABLE covers (job INTEGER PRIMARY KEY REFERENCES jobs ON DELETE CASCADE, jpeg BLOB);
    CREATE TABLE shelved (
        library BLOB, sha256 TEXT, job INTEGER, book BLOB, stamp TEXT, name TEXT, folder BLOB,
        is_wanted INTEGER, PRIMARY KEY (library, sha256)
    );
    PRAGMA user_version = {FORMAT_VERSION};
    COMMIT;
"""
_FROM_VERSION_1 = """
    BEGIN;
    ALTER TABLE shelved ADD COLUMN is_wanted INTEGER;
    PRAGMA user_version = 2;
    COMMIT;
"""
_WAIT_SECONDS = 300
# A full disk must not keep the queue from noting that the disk is full. So a file holds room in
# reserve, and the write-ahead log is kept short enough to fit in it.
_RESERVE_BYTES = 1 << 20
_LOG_PAGES = 100
_NO_ROOM_CODES = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

_Value = TypeVar("_Value")


class QueueError(AudiobookError):
    """The queue's own file cannot be read or written."""


class Database:
    """With no path it lives in memory."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self.lock = threading.RLock()
        self._in_transaction = False
        self._transactions = 0  # counted, since SQLite's own counts miss a rollback
        self._connection = self._guarded(self._open)

    def close(self) -> None:
        with self.lock:
            self._connection.close()

    def execute(self, statement: str, *values: object) -> list[Any]:
        return self._guarded(lambda: self._connection.execute(statement, values).fetchall())

    def atomically(self, work: Callable[[], _Value]) -> _Value:
        """Run `work` as one transaction, with other writers shut out. It may be run twice."""

        def transaction() -> _Value:
            self._in_transaction = True
            try:
                with self._connection:
                    self._connection.execute("BEGIN IMMEDIATE")
                    return work()
            finally:
                self._in_transaction = False
                self._transactions += 1

        with self.lock:
            return work() if self._in_transaction else self._guarded(transaction)

    def revision(self) -> object:
        """Differs after any change, by whichever process."""
        others = self.execute("PRAGMA data_version")
        return others, self._connection.total_changes, self._transactions

    def _guarded(self, action: Callable[[], _Value]) -> _Value:
        with self.lock:
            if self._in_transaction:
                return action()  # a failure undoes the whole transaction, so that is what to retry
            try:
                try:
                    return action()
                except sqlite3.OperationalError as error:
                    if not (self._path and _code_of(error) in _NO_ROOM_CODES):
                        raise
                    self._path.with_suffix(".reserve").unlink(missing_ok=True)
                    return action()
            except sqlite3.DatabaseError as error:
                remedy = (
                    "Delete that file and add the books again; their finished audio is kept."
                    if _code_of(error) in _DAMAGE_CODES
                    else "Free some space there, and check that you may write to it."
                )
                message = f"Cannot use the queue in {self._path}: {error}. {remedy}"
                raise QueueError(message) from error

    def _open(self) -> sqlite3.Connection:
        if self._path is None:
            return _connect(":memory:")
        # SQLite does not wait its turn to change the journal mode.
        with writing_in(self._path.parent), FileLock(self._path.with_suffix(".lock")):
            connection = _connect(self._path)
            _hold_reserve(self._path.with_suffix(".reserve"))
        return connection


def _connect(path: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(path, _WAIT_SECONDS, isolation_level=None, check_same_thread=False)
    connection.executescript(f"PRAGMA foreign_keys = ON; PRAGMA wal_autocheckpoint = {_LOG_PAGES}")
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version == 0:
        connection.executescript(_SCHEMA)
    elif version == 1:
        connection.executescript(_FROM_VERSION_1)
    elif version != FORMAT_VERSION:
        connection.close()
        raise QueueError(
            f"The queue in {path} belongs to another version of this program. "
            "Finish it with that version, or delete the file."
        )
    return connection


def _hold_reserve(path: Path) -> None:
    with suppress(OSError):  # the disk is full already, and a later opening will try again
        if not path.exists() or path.stat().st_size < _RESERVE_BYTES:
            path.write_bytes(bytes(_RESERVE_BYTES))


def _code_of(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
