"""Opens a PDF, and reads what it says of itself: its title, its cover and its outline."""

import io
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL.Image import Image

from audiobook.book import Cover, Metadata
from audiobook.errors import BookError
from audiobook.events import Listener, ReadingPages
from audiobook.readers.pdf.page import Page
from audiobook.readers.pdf.text_layer import read_page
from audiobook.readers.properties import real_authors, real_title

MOST_PAGES = 10_000
MOST_CHARACTERS = 50_000_000

_TAIL_BYTES = 1 << 20  # some servers pad a file after its end
_PAGES_A_REPORT = 20
_COVER_PIXELS = 1400  # on the longer side

# A file that is laid out for the web also has an end mark near its start, with the offset 0.
_END_MARK = re.compile(rb"startxref\s+0*[1-9]\d*\s*%%EOF")


@dataclass(frozen=True)
class Bookmark:
    title: str
    depth: int
    page_index: int | None
    height: float | None  # in the file's own coordinates


@contextmanager
def opened(path: Path, file: BinaryIO) -> Iterator[pdfium.PdfDocument]:
    _require_end_mark(path, file)
    try:
        with closing(pdfium.PdfDocument(file)) as document:
            yield document
    except pdfium.PdfiumError as error:
        raise BookError(f"{path} {_cause_of(error)}") from error


def _require_end_mark(path: Path, file: BinaryIO) -> None:
    """PDFium would open what is left of a cut-off file, and the book would end early."""
    file.seek(0)
    if b"%PDF" not in file.read(1024):
        raise BookError(f"{path} is not a PDF. Check the file, or download it again.")
    file.seek(max(0, file.seek(0, io.SEEK_END) - _TAIL_BYTES))
    tail = file.read()
    last_object = tail.rfind(b"endobj")
    if not _END_MARK.search(tail, max(0, last_object)):
        raise BookError(f"{path} is cut off before its end. Download or copy it again.")


def _cause_of(error: pdfium.PdfiumError) -> str:
    if error.err_code == raw.FPDF_ERR_PASSWORD:
        return "needs a password. Open it with the password, and save a copy that has none."
    if error.err_code == raw.FPDF_ERR_SECURITY:
        return "is protected by DRM, which this program does not remove. Use a copy without DRM."
    return "is a damaged PDF. Download or copy it again."


def pages_of(path: Path, document: pdfium.PdfDocument, listener: Listener) -> list[Page]:
    if len(document) > MOST_PAGES:
        raise BookError(f"{path} has over {MOST_PAGES:,} pages. Split it into volumes.")
    pages, characters = [], 0
    for index in range(len(document)):
        if index % _PAGES_A_REPORT == 0:
            listener(ReadingPages(path, index, len(document)))
        with closing(document[index]) as source:
            pages.append(read_page(source, index))
        characters += sum(len(line.text) for line in pages[-1].lines)
        if characters > MOST_CHARACTERS:
            raise BookError(f"{path} has over {MOST_CHARACTERS:,} characters. Split it up.")
    return pages


def picture_of(document: pdfium.PdfDocument, index: int, longer_side_pixels: int) -> Image:
    with closing(document[index]) as source:
        scale = longer_side_pixels / max(source.get_size())
        picture: Image = source.render(scale=scale).to_pil().convert("RGB")
    return picture


def metadata_of(path: Path, document: pdfium.PdfDocument) -> Metadata:
    title, author = (
        " ".join(document.get_metadata_value(key).split()) for key in ("Title", "Author")
    )
    cover = io.BytesIO()
    picture_of(document, 0, _COVER_PIXELS).save(cover, "JPEG", quality=90)
    return Metadata(
        title=real_title(title) or path.stem,
        authors=real_authors(author),
        language="",  # a PDF's own is usually that of the program which made it
        cover=Cover(cover.getvalue(), "image/jpeg"),
    )


def bookmarks_of(document: pdfium.PdfDocument) -> list[Bookmark]:
    bookmarks = []
    for item in document.get_toc():
        place = item.get_dest()
        index, height = (place.get_index(), _height_of(place)) if place else (None, None)
        bookmarks.append(Bookmark(" ".join(item.get_title().split()), item.level, index, height))
    return bookmarks


def _height_of(place: pdfium.PdfDest) -> float | None:
    view, numbers = place.get_view()
    position = {
        raw.PDFDEST_VIEW_XYZ: 1,
        raw.PDFDEST_VIEW_FITH: 0,
        raw.PDFDEST_VIEW_FITBH: 0,
        raw.PDFDEST_VIEW_FITR: 3,
    }.get(view, len(numbers))
    return (numbers[position] or None) if position < len(numbers) else None
