"""The text that OCR has found on each page, kept so that no page is read twice."""

import zlib
from dataclasses import dataclass
from pathlib import Path

from audiobook.files import make_folder, remove, writing_in
from audiobook.paths import state_folder
from audiobook.serialization import read_record, to_json, write_record

_VERSION = 1  # Raise it when the same page would be read differently.


@dataclass(frozen=True)
class FoundText:
    """A line and its box, in points from the page's top left corner."""

    text: str
    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True)
class _Record:
    lines: list[FoundText]
    checksum: int


class OcrCache:
    """One file's pages. Each has a record of its own, so a stop loses only the page in hand."""

    def __init__(self, file_sha256: str) -> None:
        self._folder = _root() / f"{file_sha256}-{_VERSION}"

    def get(self, page_index: int) -> list[FoundText] | None:
        """None if it is missing or damaged."""
        record = read_record(self._path(page_index), _Record)
        is_whole = record and record.checksum == _checksum(page_index, record.lines)
        return record.lines if record and is_whole else None

    def put(self, page_index: int, lines: list[FoundText]) -> None:
        with writing_in(state_folder()):
            make_folder(state_folder(), self._folder)
        write_record(self._path(page_index), _Record(lines, _checksum(page_index, lines)))

    def _path(self, page_index: int) -> Path:
        return self._folder / f"{page_index + 1}.json"


def cache_bytes() -> int:
    return sum(path.stat().st_size for path in _root().glob("*/*.json"))


def prune_cache() -> int:
    """Returns the bytes freed."""
    byte_count = cache_bytes()
    with writing_in(state_folder()):
        remove(_root())
    return byte_count


def _root() -> Path:
    return state_folder() / "scanned-pages"


def _checksum(page_index: int, lines: list[FoundText]) -> int:
    return zlib.crc32(to_json([page_index, lines]).encode())
