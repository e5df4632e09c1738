"""Reads the pages that have no text layer by OCR, or else lists them."""

from importlib.util import find_spec
from pathlib import Path

import pypdfium2 as pdfium

from audiobook import remedies
from audiobook.book import count_words
from audiobook.errors import BookError
from audiobook.events import Listener, PagesLeftOut, ReadingPages
from audiobook.files import file_sha256
from audiobook.manuscript import Reason
from audiobook.ocr_cache import FoundText, OcrCache
from audiobook.readers.pdf.document import picture_of
from audiobook.readers.pdf.page import Line, Page, unmarked, usual_size

_LEAST_SCANNED_SHARE = 0.8  # of the pages that are not blank, in a file that counts as a scan
_MOST_PICTURE_WORDS = 15  # of the labels in a picture among pages of text
_TYPE_SHARE = 0.75  # of the height of a line's box, above the baseline
_MISJUDGED_SIZE_RATIO = 1.4  # by which OCR may be wrong about a line of the body
_SMALL_TYPE_RATIO = 0.88
_LARGE_SIZE, _SMALL_SIZE = 2, 0.8  # against the body's, given to the lines that plainly differ
_LONGEST_HEADING, _SHORTEST_MEASURED_LINE = 40, 20  # characters


def read_scanned_pages(
    path: Path, document: pdfium.PdfDocument, pages: list[Page], listener: Listener
) -> None:
    printed = sum(bool(page.lines or page.is_picture) for page in pages)
    is_scan = sum(page.is_picture for page in pages) >= _LEAST_SCANNED_SHARE * printed
    # A picture at the front of a book of text is its cover.
    pictures = [page for page in pages if page.is_picture and (is_scan or page.index)]
    if not pictures:
        return
    if find_spec("rapidocr"):
        found = _recognised(path, document, pictures, listener)
        for page, texts in zip(pictures, found, strict=True):
            _fill(page, texts, is_scan=is_scan)
    elif is_scan:
        raise BookError(f"{path} is a scan: its pages have no text layer.", remedies.INSTALL_OCR)
    else:
        listener(PagesLeftOut(path, tuple(page.index + 1 for page in pictures)))
        for page in pictures:
            page.left_out.append((Reason.SCANNED_PAGES, f"Page {page.index + 1}."))


def _recognised(
    path: Path, document: pdfium.PdfDocument, pages: list[Page], listener: Listener
) -> list[list[FoundText]]:
    cache = OcrCache(file_sha256(path))
    found = {page.index: texts for page in pages if (texts := cache.get(page.index)) is not None}
    if unread := [page.index for page in pages if page.index not in found]:
        listener(ReadingPages(path, len(found), len(pages), is_scan=True))
        from audiobook.readers.pdf import ocr  # which takes seconds to load

        recogniser = ocr.Recogniser()
        for index in unread:
            points_a_pixel = max(document.get_page_size(index)) / ocr.PAGE_PIXELS
            picture = picture_of(document, index, ocr.PAGE_PIXELS)
            found[index] = recogniser.read(picture, points_a_pixel)
            cache.put(index, found[index])
            listener(ReadingPages(path, len(found), len(pages), is_scan=True))
    return [found[page.index] for page in pages]


def _fill(page: Page, texts: list[FoundText], *, is_scan: bool) -> None:
    """The picture shows any stamp or caption too, so what OCR found replaces the text layer."""
    if not is_scan and sum(count_words(found.text) for found in texts) <= _MOST_PICTURE_WORDS:
        printed = " ".join(unmarked(line.text) for line in page.lines)
        page.left_out += (
            (Reason.PICTURES, each.text) for each in texts if each.text not in printed
        )
    elif texts:
        page.lines, page.turned, page.is_recognised = [*map(_line_of, texts)], [], True


def _line_of(found: FoundText) -> Line:
    size = max(1, round(_TYPE_SHARE * (found.bottom - found.top)))
    return Line(found.text, found.left, found.right, found.top + size, size)


def even_out_sizes(pages: list[Page]) -> None:
    """OCR gives each line a size of its own. Type that is really small has narrow letters too."""
    recognised = [page for page in pages if page.is_recognised]
    typeset = [line for page in pages if not page.is_recognised for line in page.lines]
    lines = [line for page in recognised for line in page.lines]
    size = usual_size(typeset if len(typeset) > len(lines) else lines)
    for page in recognised:
        usual = usual_size(page.lines)
        widths = sorted((line.right - line.left) / len(line.text) for line in page.lines)
        for line in page.lines:
            is_large = (
                line.size > _MISJUDGED_SIZE_RATIO * usual and len(line.text) < _LONGEST_HEADING
            )
            width = (line.right - line.left) / len(line.text)
            is_narrow = (
                width < _SMALL_TYPE_RATIO * widths[len(widths) // 2]
                and len(line.text) > _SHORTEST_MEASURED_LINE
            )
            is_small = is_narrow and line.size < _SMALL_TYPE_RATIO * usual
            line.size = size * (_LARGE_SIZE if is_large else _SMALL_SIZE if is_small else 1)
