"""Time `audiobook inspect` as a whole process, and show how it grows with the book.

    python benchmarks/reading.py [BOOK ...]

It reads the books given, then generated novels of one and of ten times the usual length.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from ebooklib import epub

NOVEL_CHAPTERS = 40
PARAGRAPHS_A_CHAPTER = 50
WORDS_A_PARAGRAPH = 50
RUNS = 3
SENTENCE = "the boats came <i>home</i> when tide had turned and nobody slept that night"
INSPECT = [sys.executable, "-m", "audiobook", "inspect", "--json"]


def write_novel(path: Path, chapter_count: int) -> Path:
    words = random.Random(0)
    book = epub.EpubBook()
    book.set_title(path.stem)
    book.set_language("en")
    for number in range(1, chapter_count + 1):
        chapter = epub.EpubHtml(title=f"Chapter {number}", file_name=f"{number}.xhtml")
        chapter.content = f"<h1>{chapter.title}</h1>" + "".join(
            f"<p>{' '.join(words.choices(SENTENCE.split(), k=WORDS_A_PARAGRAPH))}.</p>"
            for _ in range(PARAGRAPHS_A_CHAPTER)
        )
        book.spine.append(book.add_item(chapter))
    book.toc = book.spine
    book.add_item(epub.EpubNcx())
    epub.write_epub(path, book, {"raise_exceptions": True})
    return path


def measure(book: Path) -> tuple[float, int]:
    """The seconds and the peak bytes of one run."""
    started, peak_bytes = time.perf_counter(), 0
    process = psutil.Popen([*INSPECT, str(book)], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak_bytes = max(peak_bytes, process.memory_info().rss)
        time.sleep(0.005)
    if process.returncode:
        raise SystemExit(f"inspect failed on {book}")
    return time.perf_counter() - started, peak_bytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("books", nargs="*", type=Path)
    books = parser.parse_args().books
    with tempfile.TemporaryDirectory() as folder:
        for scale in (1, 10):
            chapter_count = scale * NOVEL_CHAPTERS
            words = chapter_count * PARAGRAPHS_A_CHAPTER * WORDS_A_PARAGRAPH
            books.append(write_novel(Path(folder, f"{words:,} words.epub"), chapter_count))
        for book in books:
            seconds, peak_bytes = min(measure(book) for _ in range(RUNS))
            print(f"{book.stem:<40} {seconds:6.2f} s {peak_bytes / 2**20:6.0f} MiB")


if __name__ == "__main__":
    main()
