"""Time the window's opening, and the longest stall of its event loop under load.

    python benchmarks/window.py LONG_BOOK [BOOK ...]

It drops 200 copies of the books (by default, the sample), opens LONG_BOOK's page, and converts.
It needs a display; `xvfb-run` gives one. Its queue and files are temporary.
"""

import argparse
import itertools
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEventLoop, QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QAbstractScrollArea

from audiobook_gui.application import Application, open_window

BOOK_COUNT = 200
OPENINGS = 5
CONVERTING_SECONDS = 15
TICK_MILLISECONDS = 5
SAMPLE = Path(__file__).parents[1] / "assets" / "sample.epub"
# The real command, which prints a line and closes once the page of books has been drawn.
OPEN_AND_CLOSE = """
from PySide6.QtCore import QTimer
from audiobook.cli import main
from audiobook_gui.queue.page import QueuePage

def drawn(page, event):
    if page.currentIndex():
        print(flush=True)
        QTimer.singleShot(0, page.window().close)

QueuePage.paintEvent = drawn
main()
"""


def opening_seconds() -> float:
    started = time.perf_counter()
    command = [sys.executable, "-c", OPEN_AND_CLOSE, "gui"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout and process.stdout.readline()
        return time.perf_counter() - started


def report_opening(what: str) -> None:
    times = [opening_seconds() for _ in range(OPENINGS)]
    print(f"{what:44} median {statistics.median(times):.2f} s, longest {max(times):.2f} s")


class Bench:
    def __init__(self) -> None:
        self.application = Application([])
        self.window = open_window(self.application)
        self.wait(lambda: self.window.link.forecast)

    def wait(self, holds: Callable[[], object] = lambda: False, seconds: float = 600) -> None:
        loop, timer, end = QEventLoop(), QTimer(interval=20), time.monotonic() + seconds
        timer.timeout.connect(lambda: loop.quit() if holds() or time.monotonic() > end else None)
        timer.start()
        loop.exec()

    @contextmanager
    def watching(self, what: str) -> Iterator[None]:
        """A stall is the time between two ticks of a quick timer."""
        ticks = [time.perf_counter()]
        timer = QTimer(interval=TICK_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
        timer.start()
        yield
        self.wait(seconds=0.1)
        timer.stop()
        stall = max(later - earlier for earlier, later in itertools.pairwise(ticks))
        print(f"{what:44} {ticks[-1] - ticks[0]:5.1f} s, longest stall {stall * 1000:3.0f} ms")

    def drop(self, paths: list[Path]) -> None:
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        self.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *buttons))

    def scroll(self, view: QAbstractScrollArea, seconds: float) -> None:
        bar = view.verticalScrollBar()
        self.wait(
            lambda: bar.setValue((bar.value() + bar.pageStep()) % (bar.maximum() + 1)), seconds
        )

    def run(self, paths: list[Path]) -> None:
        window, link = self.window, self.window.link
        with self.watching(f"{len(paths)} books dropped, until listed"):
            self.drop(paths)
            self.wait(lambda: link.jobs)
        with self.watching("... until all are read"):
            self.wait(lambda: all(job.summary or job.error for job in link.jobs))
        with self.watching("... scrolled through"):
            self.scroll(window.books.list, 2)
        with self.watching("The long book opened"):
            window.open_book(link.jobs[0])
            self.wait(lambda: window.book.chapters.reader.toPlainText())
        with self.watching("... its names listed"):
            window.book.tabs.setCurrentIndex(2)
            self.wait(lambda: window.book.names.table.records)
        with self.watching("... its other tabs shown"):
            for tab in (1, 3, 4, 0):
                window.book.tabs.setCurrentIndex(tab)
                self.wait(seconds=0.2)
        with self.watching("A conversion, with the list scrolling"):
            window.go_to("books")
            window.books.start_button.click()
            self.wait(lambda: link.jobs[0].speed)
            self.scroll(window.books.list, CONVERTING_SECONDS)
        link.pause(*(job.id for job in link.jobs))
        self.wait(lambda: not any(job.runner for job in link.jobs), 30)
        self.wait(seconds=1)
        window.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("long_book", type=Path)
    parser.add_argument("books", type=Path, nargs="*", default=[SAMPLE])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["AUDIOBOOK_HOME"] = str(folder / "home")
        sources = itertools.chain([arguments.long_book], itertools.cycle(arguments.books))
        paths = [
            shutil.copyfile(source, folder / f"{number}{source.suffix}")
            for number, source in zip(range(BOOK_COUNT), sources, strict=False)
        ]
        report_opening("Opening, with no books")
        Bench().run(paths)
        report_opening(f"Opening, with {BOOK_COUNT} books")


if __name__ == "__main__":
    main()
