"""Reads a PDF: its pages become lines, then columns, then paragraphs."""

from pathlib import Path
from typing import BinaryIO

from audiobook.events import Listener
from audiobook.manuscript import Manuscript
from audiobook.readers.pdf.columns import columns_of
from audiobook.readers.pdf.document import bookmarks_of, metadata_of, opened, pages_of
from audiobook.readers.pdf.footnotes import take_footnotes
from audiobook.readers.pdf.margins import leave_out_margins
from audiobook.readers.pdf.misreadings import mend_misreadings
from audiobook.readers.pdf.page import body_type
from audiobook.readers.pdf.paragraphs import paragraphs_of
from audiobook.readers.pdf.passages import write_passages
from audiobook.readers.pdf.scans import even_out_sizes, read_scanned_pages


def read(path: Path, file: BinaryIO, listener: Listener) -> Manuscript:
    with opened(path, file) as document:
        pages = pages_of(path, document, listener)
        read_scanned_pages(path, document, pages, listener)
        manuscript = Manuscript(metadata_of(path, document))
        bookmarks = bookmarks_of(document)
    even_out_sizes(pages)
    mend_misreadings(pages)
    body = body_type(pages)
    leave_out_margins(pages, body)
    columns = [column for page in pages for column in columns_of(page)]
    footnotes = take_footnotes(columns, body)
    write_passages(manuscript, pages, paragraphs_of(columns, body), footnotes, bookmarks, body)
    return manuscript
