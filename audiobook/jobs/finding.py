"""The books among the files and folders that someone names or drops."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from audiobook.book import BOOK_SUFFIXES
from audiobook.errors import BookError

_HIDDEN = (".", "~$", "__MACOSX")


def find_books(paths: Iterable[Path]) -> list[Path]:
    """A file stands for itself, even a missing one, and a folder for the books under it."""
    books = []
    for path in paths:
        found = list(books_under(path)) if os.path.isdir(path) else [path]  # noqa: PTH112
        if not found:
            raise BookError(
                f"There are no books in {path}. Name a folder with EPUB, text or Markdown files."
            )
        books += found
    return books


def books_under(folder: Path) -> Iterator[Path]:
    """In the order of their names, and of one book in several formats only the best."""
    for parent, folders, files in os.walk(folder):
        folders[:] = _visible(folders)
        formats: dict[str, list[Path]] = {}
        for name in _visible(files):
            path = Path(parent, name)
            if path.suffix.lower() in BOOK_SUFFIXES and os.path.isfile(path):  # noqa: PTH113
                formats.setdefault(path.stem, []).append(path)
        for paths in formats.values():
            yield min(paths, key=lambda path: BOOK_SUFFIXES.index(path.suffix.lower()))


def _visible(names: Iterable[str]) -> list[str]:
    """Sorted so that volume 2 comes before volume 10."""
    shown = (name for name in names if not name.startswith(_HIDDEN))
    return sorted(shown, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(12), name.casefold()))
