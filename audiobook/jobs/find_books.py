"""The books among the files and folders that someone names or drops."""

import os
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from audiobook.errors import BookError
from audiobook.events import Listener, ignore
from audiobook.jobs.events import PassedOver
from audiobook.readers import book_suffixes, format_names

_HIDDEN = (".", "~$", "__MACOSX")
# The endings of books, and of archives that may hold books, in formats that are not read.
_UNREAD_SUFFIX = re.compile(
    r"\.(?:7z|acsm|azw[34]?|cb[7rz]|chm|djvu?|docx?|fb[23z]|gz|html?|htmlz|ibooks|kepub|kfx|lit|lrf"
    r"|mht|mhtml|mobi|odt|o?xps|pages|pdb|pdf|prc|ps|rar|rst|rtf|tex|text|txtz|wpd|xhtml|zip)",
    re.IGNORECASE,
)
_READ_ALONG_MEMBER = re.compile(r"(?:.*/)?read-along(?:-\d+)?/highlight\.css")


def find_books(paths: Iterable[Path], listener: Listener = ignore) -> list[Path]:
    """A file stands for itself, even a missing one, and a folder for the books under it."""
    books = []
    for path in paths:
        found = [path]
        if os.path.isdir(path):  # noqa: PTH112
            found = [book for book in books_under(path, listener) if is_original(book, listener)]
        if not found:
            raise BookError(
                f"There are no books in {path}. Name a folder with {format_names()} files."
            )
        books += found
    return books


def books_under(folder: Path, listener: Listener = ignore) -> Iterator[Path]:
    """In the order of their names, and of one book in several formats only the best.

    `listener` hears of each book, or folder, that cannot be read.
    """

    def report(error: OSError) -> None:
        listener(PassedOver(Path(error.filename), f"it cannot be opened: {error.strerror}"))

    for parent, folders, files in os.walk(folder, onerror=report):
        folders[:] = _visible(folders)
        for link in filter(Path.is_symlink, (Path(parent, name) for name in folders)):
            listener(PassedOver(link, "it is a link to a folder, which must be named by itself"))
        formats: dict[str, list[Path]] = {}
        for path in (Path(parent, name) for name in _visible(files)):
            if path.suffix.lower() in book_suffixes() or _UNREAD_SUFFIX.fullmatch(path.suffix):
                formats.setdefault(path.stem, []).append(path)
        for paths in formats.values():
            if readable := [path for path in paths if not _why_unread(path)]:
                yield min(readable, key=lambda path: book_suffixes().index(path.suffix.lower()))
            else:
                for path in paths:
                    listener(PassedOver(path, _why_unread(path)))


def is_original(book: Path, listener: Listener = ignore) -> bool:
    """False for a read-along that we wrote, under whatever name, which would be narrated again."""
    try:
        with zipfile.ZipFile(book) as archive:
            is_ours = any(map(_READ_ALONG_MEMBER.fullmatch, archive.namelist()))
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return True  # it is plain text, or its conversion will name the fault
    if is_ours:
        listener(PassedOver(book, "it is a read-along that this program made"))
    return not is_ours


def _why_unread(path: Path) -> str:
    if path.suffix.lower() not in book_suffixes():
        return f"{path.suffix.lower()} files cannot be read; save it as EPUB or text"
    return "" if os.path.isfile(path) else "it is no file, or a link that leads nowhere"  # noqa: PTH113


def _visible(names: Iterable[str]) -> list[str]:
    """Sorted so that volume 2 comes before volume 10."""
    shown = (name for name in names if not name.startswith(_HIDDEN))
    return sorted(shown, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(12), name.casefold()))
