"""Takes a very long book through the real planner, store, encoder and muxer, and checks the result.

    python benchmarks/long_book.py war-and-peace.epub [--folder SCRATCH]

A quick stand-in takes the model's place. The conversion is stopped at 90% and resumed, as is one of
the book's first tenth, whose memory it is compared with. It needs ffmpeg, a POSIX system, and
about 150 MB of disk for each hour of audio.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import IO, TypeVar

import numpy as np
from hums import Hums

from audiobook.book import Chapter
from audiobook.conversion.edition import Edition
from audiobook.convert import convert
from audiobook.engines.kokoro.tokens import SAMPLE_RATE
from audiobook.errors import CancelledError
from audiobook.events import Event, WritingOutput, ignore
from audiobook.reading import read_book
from audiobook.settings import Settings
from audiobook.speech import Clip, Utterance

STOP_SHARE = 0.9
MOST_RESUME_SECONDS = 15
MOST_MARK_ERROR_SECONDS = 0.05
MOST_MEMORY_RATIO = 1.2

Value = TypeVar("Value")


class StoppingHums(Hums):
    """They last as long as speech would. It sets `cancel` at the utterance `last_key`."""

    def __init__(self, cancel: threading.Event, last_key: str | None) -> None:
        super().__init__([2, 3])  # 16 tokens a second
        self._cancel, self._last_key = cancel, last_key
        self.first_submitted = 0.0

    def submit(self, utterance: Utterance) -> Future[Clip]:
        self.first_submitted = self.first_submitted or time.time()
        if utterance.key == self._last_key:
            self._cancel.set()
        return super().submit(utterance)


@dataclass
class Run:
    outputs: tuple[Path, ...] = ()
    first_submitted: float = 0.0
    peak_mb_before_muxing: float = 0.0
    peak_mb: float = 0.0


def key_to_stop_at(book: Path, folder: Path) -> str:
    """Of the longest line, which no other repeats, in the chapter that lies at `STOP_SHARE`."""
    os.environ["AUDIOBOOK_HOME"] = str(folder / "probe")
    settings = Settings(chapters=(chapters_up_to(book, STOP_SHARE)[-1].number,))
    lines = Edition.prepare(book, settings, ignore).lines(ignore)
    return max(lines, key=lambda line: len(line.chunk.phonemes)).key


def chapters_up_to(book: Path, share: float) -> tuple[Chapter, ...]:
    chapters = read_book(book).chapters
    word_counts = np.cumsum([chapter.word_count for chapter in chapters])
    return chapters[: np.searchsorted(word_counts, share * word_counts[-1]) + 1]


def run(book: Path, folder: Path, last_key: str | None) -> Run:
    os.environ["AUDIOBOOK_HOME"] = str(folder / "home")
    cancel, outcome = threading.Event(), Run()
    stand_in = StoppingHums(cancel, last_key)

    def note_memory(event: Event) -> None:
        if isinstance(event, WritingOutput):
            outcome.peak_mb_before_muxing = peak_mb()

    try:
        outcome.outputs = convert(
            book, Settings(output=folder), listener=note_memory, cancel=cancel, synthesizer=stand_in
        ).outputs
    except CancelledError:
        outcome.peak_mb_before_muxing = peak_mb()
    outcome.first_submitted, outcome.peak_mb = stand_in.first_submitted, peak_mb()
    return outcome


def peak_mb() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def write_first_tenth(book: Path, path: Path) -> None:
    path.write_text("\n".join(f"# {one.text}\n" for one in chapters_up_to(book, 0.1)), "utf-8")


def in_new_process(function: Callable[..., Value], *arguments: object) -> Value:
    """So that its memory and its start-up are its own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def stop_and_resume(book: Path, folder: Path) -> tuple[Run, float]:
    """The resumed run, with the peak of both before muxing, and its seconds to new synthesis."""
    stopped = in_new_process(run, book, folder, in_new_process(key_to_stop_at, book, folder))
    print(f"{book.name}: stopped at {STOP_SHARE:.0%}", flush=True)
    started = time.time()
    resumed = in_new_process(run, book, folder, None)
    resume_seconds = resumed.first_submitted - started
    resumed.peak_mb_before_muxing = max(resumed.peak_mb_before_muxing, stopped.peak_mb)
    print(
        f"{book.name}: new synthesis after {resume_seconds:.1f} s, done after "
        f"{time.time() - started:.0f} s; peak {resumed.peak_mb_before_muxing:.0f} MB before "
        f"muxing, {resumed.peak_mb:.0f} MB with it",
        flush=True,
    )
    return resumed, resume_seconds


def plays_truly(part: Path) -> bool:
    """Decode all of it, and find the last mark by counting samples rather than by seeking."""
    probe = ["ffprobe", "-v", "error", "-of", "json", "-show_chapters", str(part)]
    marks = json.loads(subprocess.run(probe, capture_output=True, check=True).stdout)["chapters"]
    start, end = float(marks[-1]["start_time"]), float(marks[-1]["end_time"])
    decode = ["ffmpeg", "-v", "error", "-xerror", "-i", str(part), "-map", "0:a"]
    with subprocess.Popen([*decode, "-f", "s16le", "-"], stdout=subprocess.PIPE) as ffmpeg:
        assert ffmpeg.stdout
        before = skip_samples(ffmpeg.stdout, round((start - 1) * SAMPLE_RATE))
        around = np.frombuffer(ffmpeg.stdout.read(2 * 2 * SAMPLE_RATE), np.int16)
        seconds = (before + len(around) + skip_samples(ffmpeg.stdout, sys.maxsize)) / SAMPLE_RATE
    error = (before + int(np.argmax(np.abs(around) > 100))) / SAMPLE_RATE - start
    print(
        f"{part.name}: {seconds / 3600:.2f} h, {len(marks)} marks, the last {1000 * error:+.1f} ms "
        f"from its sound, the end {1000 * (seconds - end):+.1f} ms from its mark",
        flush=True,
    )
    is_whole = ffmpeg.returncode == 0 and abs(seconds - end) < 0.1
    return is_whole and seconds < 24 * 3600 and abs(error) < MOST_MARK_ERROR_SECONDS


def skip_samples(stream: IO[bytes], count: int) -> int:
    skipped = 0
    while block := stream.read(2 * min(max(count - skipped, 0), 2**20)):
        skipped += len(block) // 2
    return skipped


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("book", type=Path)
    parser.add_argument("--folder", type=Path, help="where the scratch files go")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=arguments.folder) as scratch:
        folder = Path(scratch)
        in_new_process(write_first_tenth, arguments.book, folder / "tenth.md")
        tenth, _ = stop_and_resume(folder / "tenth.md", folder / "tenth")
        whole, resume_seconds = stop_and_resume(arguments.book, folder / "whole")
        ratio = whole.peak_mb_before_muxing / tenth.peak_mb_before_muxing
        checks = {
            "every part plays to its end": all(list(map(plays_truly, whole.outputs))),
            f"memory is {ratio:.2f} times the tenth's": ratio <= MOST_MEMORY_RATIO,
            f"the resume took {resume_seconds:.1f} s": resume_seconds <= MOST_RESUME_SECONDS,
        }
    for check, holds in checks.items():
        print(f"{'ok' if holds else 'FAILED':7}{check}")
    sys.exit(not all(checks.values()))


if __name__ == "__main__":
    main()
