"""Keeps the clip store within bounds.

Each conversion lists its clips in a ledger before it makes them. The ledgers tell which clips
belong to finished books, which go oldest first, and which to unfinished work, which stay.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from audiobook.disposable import lock_at, make_room_for_file, remove
from audiobook.files import writing_in
from audiobook.synthesis.store import ClipStore

_UNFINISHED, _FINISHED = ".unfinished", ".finished"


@dataclass(frozen=True)
class Usage:
    folder: Path
    finished_bytes: int
    unfinished_bytes: int


@contextmanager
def open_store(output_id: str, afresh: bool) -> Iterator[ClipStore]:
    """With `afresh`, it lacks every clip from before the first try at speaking this output afresh.

    So a run that was stopped goes on from its own clips.
    """
    first_try = _ledgers_folder(ClipStore()) / f"{output_id}.afresh"
    if afresh and not first_try.exists():
        with writing_in(first_try.parent):
            first_try.touch()
    yield ClipStore(first_try.stat().st_mtime_ns if afresh else 0)
    first_try.unlink(missing_ok=True)


@contextmanager
def keeping_ledger(store: ClipStore, output_id: str) -> Iterator[Callable[[str], None]]:
    """Yield a function that notes a clip's key. The book is finished if the block succeeds."""
    path = _ledgers_folder(store) / f"{output_id}{_UNFINISHED}"
    with writing_in(path.parent):
        make_room_for_file(path)
        running = _running_lock(path).acquire()
    with running:
        noted = _keys(path)

        def note(key: str) -> None:
            if key not in noted:
                noted.add(key)
                with writing_in(path.parent), path.open("a", encoding="ascii") as file:
                    file.write(f"\n{key}")  # the newline first, in case a kill tore the last key

        yield note
        with writing_in(path.parent), _tidying_lock(store):
            path.touch()
            path.replace(path.with_name(f"{time.time_ns():020}-{output_id}{_FINISHED}"))


def usage() -> Usage:
    store = ClipStore()
    sizes = store.sizes()
    finished = _all_keys(_ledgers(store, _FINISHED)) - _all_keys(_ledgers(store, _UNFINISHED))
    finished_bytes = sum(sizes.get(key, 0) for key in finished)
    return Usage(store.folder, finished_bytes, sum(sizes.values()) - finished_bytes)


def evict(limit_bytes: int) -> int:
    """Remove finished books' clips, oldest first, down to the limit. Returns the bytes freed."""
    store = ClipStore()
    with writing_in(_ledgers_folder(store)), _tidying_lock(store):
        sizes = store.sizes()
        excess, freed = sum(sizes.values()) - limit_bytes, 0
        if excess <= 0:
            return 0
        finished = _ledgers(store, _FINISHED)
        in_use = _all_keys(_ledgers(store, _UNFINISHED))
        last_users = {key: ledger for ledger in finished for key in _keys(ledger)}
        for ledger in finished:
            if freed >= excess:
                break
            for key in _keys(ledger) - in_use:
                if last_users[key] == ledger:
                    store.remove(key)
                    freed += sizes.get(key, 0)
            remove(ledger)
        return freed


def abandon_unfinished() -> int:
    """Remove the clips of stopped conversions, not of running ones. Returns the bytes freed."""
    store = ClipStore()
    with writing_in(_ledgers_folder(store)), _tidying_lock(store):
        sizes = store.sizes()  # first, since a running conversion notes a clip before making it
        for ledger in _ledgers(store, _UNFINISHED):
            with suppress(Timeout), _running_lock(ledger).acquire(timeout=0):
                remove(ledger)
        noted = _all_keys([*_ledgers(store, _UNFINISHED), *_ledgers(store, _FINISHED)])
        for key in sizes.keys() - noted:
            store.remove(key)
        return sum(sizes[key] for key in sizes.keys() - noted)


def _ledgers_folder(store: ClipStore) -> Path:
    return store.folder / "ledgers"


def _ledgers(store: ClipStore, suffix: str) -> list[Path]:
    """The finished ones sort oldest first."""
    return sorted(_ledgers_folder(store).glob(f"*{suffix}"))


def _running_lock(ledger: Path) -> FileLock:
    return lock_at(ledger.with_suffix(".lock"))


def _tidying_lock(store: ClipStore) -> FileLock:
    return lock_at(_ledgers_folder(store) / "tidying.lock")


def _keys(ledger: Path) -> set[str]:
    try:
        return set(filter(str.isalnum, ledger.read_text("ascii", errors="replace").split()))
    except OSError:  # it is missing, or damaged
        return set()


def _all_keys(ledgers: Iterable[Path]) -> set[str]:
    return {key for ledger in ledgers for key in _keys(ledger)}
