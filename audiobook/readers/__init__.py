"""The table of book formats. A format's reader, with its libraries, is imported on first use."""

from importlib import import_module
from pathlib import Path
from typing import BinaryIO, NamedTuple

from audiobook.errors import BookError
from audiobook.manuscript import Manuscript

ZIP_SIGNATURE = b"PK\x03\x04"
SIGNATURE_BYTES = 100  # Every signature lies within this much of a file's start.


class BookFormat(NamedTuple):
    name: str
    # The module with `read(path, file) -> Manuscript`. None for a format that is only recognised.
    reader: str | None
    suffixes: tuple[str, ...] = ()
    signature: bytes | None = None
    signature_offset: int = 0


EPUB = BookFormat("EPUB", "audiobook.readers.epub", (".epub",), ZIP_SIGNATURE)
# Where a folder holds one book in several formats, the first in this table is taken.
FORMATS = [
    EPUB,
    BookFormat("text", "audiobook.readers.plain", (".txt",)),
    BookFormat("Markdown", "audiobook.readers.markdown", (".md", ".markdown")),
    BookFormat("PDF", None, signature=b"%PDF"),
    BookFormat("Kindle book", None, signature=b"BOOKMOBI", signature_offset=60),
    BookFormat("Kindle book", None, signature=b"\xeaDRMION"),
]


def book_suffixes() -> list[str]:
    return [suffix for row in FORMATS if row.reader for suffix in row.suffixes]


def format_names() -> str:
    """The readable formats as a phrase, such as "EPUB, text or Markdown"."""
    *others, last = (row.name for row in FORMATS if row.reader)
    return f"{', '.join(others)} or {last}"


def format_by_suffix(path: Path) -> BookFormat | None:
    return next((row for row in FORMATS if path.suffix.lower() in row.suffixes), None)


def format_by_signature(start: bytes) -> BookFormat | None:
    for row in FORMATS:
        if row.signature and start.startswith(row.signature, row.signature_offset):
            return row
    return None


def format_of(path: Path) -> BookFormat:
    """Any file of no readable format counts as an EPUB, whose reader says what is wrong with it."""
    if not (found := format_by_suffix(path)):
        with open_book(path) as file:
            found = format_by_signature(file.read(SIGNATURE_BYTES))
    return found if found and found.reader else EPUB


def read_manuscript(path: Path) -> Manuscript:
    reader = import_module(str(format_of(path).reader))
    with open_book(path) as file:
        manuscript: Manuscript = reader.read(path, file)
    return manuscript


def open_book(path: Path) -> BinaryIO:
    if path.is_dir():
        raise BookError(f"{path} is a folder. Give a book's file; zip an unpacked EPUB first.")
    try:
        return path.open("rb")
    except FileNotFoundError as error:
        raise BookError(f"{path} does not exist. Check the name.") from error
    except OSError as error:
        raise BookError(f"{path} cannot be opened: {error.strerror}. Check the file.") from error
