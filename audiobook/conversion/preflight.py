"""Finds before synthesis what would otherwise fail at the end of it."""

import shutil
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from audiobook.audio import aac
from audiobook.book import Chapter, Metadata, Skipped
from audiobook.conversion.destination import Destination, output_path
from audiobook.conversion.plan import choose_chapters, choose_narrator
from audiobook.epub import read_book
from audiobook.errors import OutputError
from audiobook.events import Listener, ignore
from audiobook.paths import state_folder, writing_in
from audiobook.settings import Settings
from audiobook.synthesis import store

# UTF-8 evens out the scripts: a Chinese character is three bytes, and takes three letters' time.
_TEXT_BYTES_PER_SECOND = 14
_SPARE_BYTES = 5_000_000  # for the cover, the tags and the manifest


@dataclass(frozen=True)
class Appraisal:
    metadata: Metadata  # with the title and author of the settings
    word_count: int
    audio_seconds: float
    skipped: tuple[Skipped, ...]
    output: Path
    output_bytes: int
    clip_bytes: int


def appraise(book_path: Path, settings: Settings, listener: Listener = ignore) -> Appraisal:
    """Make every check that needs no synthesis, and raise what `convert` would."""
    book = read_book(book_path, notes=settings.notes, include=settings.include)
    chapters = choose_chapters(book, settings.chapters)
    choose_narrator(book.metadata.language, settings, listener)
    seconds = estimate_seconds(chapters, settings.speed)
    destination = Destination(output_path(book_path, settings), settings.overwrite)
    check(destination, store.ClipStore(), seconds)
    return Appraisal(
        book.metadata,
        sum(chapter.word_count for chapter in chapters),
        seconds,
        book.skipped,
        destination.path,
        round(seconds * aac.BYTES_PER_SECOND),
        round(seconds * store.BYTES_PER_SECOND),
    )


def estimate_seconds(chapters: Iterable[Chapter], speed: float) -> float:
    text_bytes = sum(len(chapter.text.encode(errors="replace")) for chapter in chapters)
    return text_bytes / _TEXT_BYTES_PER_SECOND / speed


def check(destination: Destination, clips: store.ClipStore, audio_seconds: float) -> None:
    destination.check_writable()
    with writing_in(state_folder()):
        _check_disks(destination.path.parent, clips, audio_seconds)
    aac.check_encoder()


def _check_disks(output_folder: Path, clips: store.ClipStore, audio_seconds: float) -> None:
    clip_bytes = audio_seconds * store.BYTES_PER_SECOND
    encoded_bytes = audio_seconds * aac.BYTES_PER_SECOND + _SPARE_BYTES
    state_disk, output_disk = state_folder().stat().st_dev, output_folder.stat().st_dev
    needs = Counter({state_disk: round(clip_bytes + encoded_bytes)})  # the store and the spool
    needs[output_disk] += round(encoded_bytes)
    for disk, folder in {output_disk: output_folder, state_disk: state_folder()}.items():
        needed, free = needs[disk], shutil.disk_usage(folder).free
        if needed > free and disk == state_disk:
            # Which stored clips are this book's is not known yet. A resume must not be refused.
            needed -= min(round(clip_bytes), clips.size_bytes())
        if needed > free:
            move = "set AUDIOBOOK_HOME to a folder" if disk == state_disk else "name an output"
            raise OutputError(
                f"This book needs about {needed / 1e6:,.0f} MB on the disk that holds {folder}, "
                f"which has {free / 1e6:,.0f} MB free. Free some space, or {move} on another disk."
            )
