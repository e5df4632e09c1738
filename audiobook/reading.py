"""Reads a file of any format into a Book."""

import threading
from collections.abc import Collection
from pathlib import Path

from audiobook.book import Book, Notes
from audiobook.events import Listener, ignore
from audiobook.kinds import Selection
from audiobook.readers.running import read_manuscript
from audiobook.structure import make_book


def read_book(
    path: Path,
    *,
    notes: Notes = Notes.SKIP,
    include: Collection[int] = (),
    include_kinds: Collection[str] = (),
    exclude_kinds: Collection[str] = (),
    language: str | None = None,
    listener: Listener = ignore,
    cancel: threading.Event | None = None,
) -> Book:
    """Read a book as it will be narrated. `include` puts back the skipped pieces so numbered.

    `include_kinds` puts back whole kinds, and `exclude_kinds` leaves out kinds that are read.
    `language` stands in where the book names none, and spares judging the language by the text.
    `listener` hears how the reading of a PDF goes, and setting `cancel` stops it.
    Raises BookError for a file that cannot be narrated, and UsageError for an unknown choice.
    """
    selection = Selection.of(notes, include, include_kinds, exclude_kinds)
    return make_book(path, read_manuscript(path, listener, cancel), selection, language)
