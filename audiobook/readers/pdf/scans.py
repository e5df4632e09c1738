"""Decides what becomes of the pages that have no text layer."""

from pathlib import Path

import pypdfium2 as pdfium

from audiobook.errors import BookError
from audiobook.manuscript import Reason
from audiobook.readers.pdf.page import Page, usual_size

_LEAST_SCANNED_SHARE = 0.8  # of the pages that are not blank, in a file that counts as a scan
_MISJUDGED_SIZE_RATIO = 1.4  # by which OCR may be wrong about a line of the body
_SMALL_TYPE_RATIO = 0.88


def read_scanned_pages(path: Path, document: pdfium.PdfDocument, pages: list[Page]) -> None:
    pictures = [page for page in pages if page.is_picture]
    printed = sum(bool(page.lines or page.is_picture) for page in pages)
    if pictures and len(pictures) >= _LEAST_SCANNED_SHARE * printed:
        raise BookError(f"{path} is a scan. Run its pages through OCR first.")
    for page in pictures:
        if page.index:  # the first is the cover
            page.left_out.append((Reason.SCANNED_PAGES, f"Page {page.index + 1}."))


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
            is_large = line.size > _MISJUDGED_SIZE_RATIO * usual and len(line.text) < 40
            width = (line.right - line.left) / len(line.text)
            is_narrow = width < _SMALL_TYPE_RATIO * widths[len(widths) // 2] and len(line.text) > 20
            is_small = is_narrow and line.size < _SMALL_TYPE_RATIO * usual
            line.size = size * (2 if is_large else 0.8 if is_small else 1)
