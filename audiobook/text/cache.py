"""Each paragraph's phonemes, kept so that a rerun need not load the phonemiser at all."""

import hashlib
import json
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock

from audiobook.errors import OutputError
from audiobook.files import lock_at, make_room_for_file, remove, writing_in
from audiobook.paths import state_folder
from audiobook.text import RULES_VERSION
from audiobook.text.chunking import BareChunk
from audiobook.text.paragraph import Paragraph

_WAIT_SECONDS = 60
_FILE_SUFFIXES = ("-wal", "-shm", "-journal", "")
# These tell of the machine. Any other error means that the file is not what we wrote.
_MACHINE_CODES = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


def cache_key(paragraph: Paragraph) -> bytes:
    return hashlib.sha256(json.dumps(paragraph).encode()).digest()[:16]


def cache_bytes() -> int:
    return sum(map(_size, _files()))


def prune_cache() -> int:
    """Drop all the phonemes, those of other rules too. Returns the bytes freed."""
    before = cache_bytes()
    with closing(PhonemeCache()) as cache:
        for path in _files():
            if path == cache.path:
                cache.clear()  # not deleted, since a conversion may have it open
            elif not path.name.startswith(cache.path.name):
                with writing_in(path.parent):
                    remove(path)
    return max(0, before - cache_bytes())


def _files() -> list[Path]:
    return list(state_folder().glob("phonemes-*.sqlite*"))


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:  # a journal goes when its last user closes
        return 0


class PhonemeCache:
    """Each entry is a transaction, so processes can share the file and be killed at any time."""

    def __init__(self) -> None:
        self.path = state_folder() / f"phonemes-{RULES_VERSION}.sqlite"
        self._connection: sqlite3.Connection | None = None

    def get(self, key: bytes) -> list[BareChunk] | None:
        """None if it is missing or damaged. SQLite itself notices no damage inside a value."""
        row = self._execute("SELECT chunks, checksum FROM entries WHERE key = ?", key)
        if not (row and isinstance(row[0], bytes) and row[1] == zlib.crc32(key + row[0])):
            return None
        try:
            return msgspec.json.decode(row[0], type=list[BareChunk])
        except msgspec.ValidationError:  # it was stored when chunks had other fields
            return None

    def put(self, key: bytes, chunks: list[BareChunk]) -> None:
        stored = msgspec.json.encode(chunks)
        checksum = zlib.crc32(key + stored)
        self._execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", key, stored, checksum)

    def clear(self) -> None:
        self._execute("DELETE FROM entries")
        self._execute("VACUUM")
        self._execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def check(self) -> None:
        self._execute("SELECT 1 FROM entries LIMIT 1")

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _execute(self, statement: str, *values: object) -> Any:
        try:
            try:
                return self._first_row(statement, values)
            except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF in _MACHINE_CODES:
                    raise
                self._discard()  # all of it can be made again
                return self._first_row(statement, values)
        except (sqlite3.Error, OSError) as error:
            raise OutputError(
                f"Cannot keep phonemes in {self.path}: {error}. "
                "Free some space there, or set AUDIOBOOK_HOME to a folder that can be written."
            ) from error

    def _first_row(self, statement: str, values: tuple[object, ...]) -> Any:
        with closing((self._connection or self._open()).execute(statement, values)) as rows:
            return rows.fetchone()

    def _open(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._lock():  # SQLite does not wait its turn to change the journal mode
            for path in self._own_files():
                make_room_for_file(path)
            self._connection = sqlite3.connect(
                self.path, _WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
            self._connection.executescript("""
                PRAGMA journal_mode = WAL;
                PRAGMA synchronous = NORMAL;
                CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, chunks BLOB, checksum);
            """)
        return self._connection

    def _discard(self) -> None:
        self.close()
        with self._lock():
            for path in self._own_files():
                remove(path)

    def _own_files(self) -> list[Path]:
        return [self.path.with_name(self.path.name + suffix) for suffix in _FILE_SUFFIXES]

    def _lock(self) -> FileLock:
        return lock_at(self.path.with_suffix(".lock"))
