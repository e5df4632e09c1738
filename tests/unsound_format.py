"""A reader whose library fails in the way that the file names."""

import ctypes
import os
import tempfile
import time
from pathlib import Path

from audiobook.errors import BookError
from audiobook.events import ReadingPages
from audiobook.manuscript import Manuscript
from audiobook.readers import BookFormat
from audiobook.readers.builder import Context, PassageBuilder

ROW = BookFormat("Unsound", __name__, (".unsound",), is_isolated=True, reports_progress=True)
SLOW_PAGES = 25


def read(path, file, listener):
    path.with_suffix(".trace").write_text(f"{os.getpid()}\n{tempfile.mkdtemp()}")
    listener(ReadingPages(path, 0, SLOW_PAGES))
    match file.read().decode():
        case "crash":
            ctypes.string_at(0)
        case "abort":
            os.abort()
        case "hang":
            sum(range(10**18))  # It holds the interpreter's lock, as native code may.
        case "raise":
            raise MemoryError
        case "refuse":
            raise BookError("It is locked.")
        case "crawl":
            for page in range(SLOW_PAGES):
                time.sleep(0.2)
                listener(ReadingPages(path, page + 1, SLOW_PAGES))
    print("Libraries chatter.")
    manuscript = Manuscript.titled(path.stem)
    PassageBuilder(manuscript).add_paragraph("The boats came home in the evening.", Context())
    return manuscript


def trace_of(path):
    """The reader's process, and the temporary folder that it made."""
    pid, folder = path.with_suffix(".trace").read_text().split("\n")
    return int(pid), Path(folder)
