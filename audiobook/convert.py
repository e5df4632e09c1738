"""One book from start to end. The terminal, the window and the queue all call `convert`."""

import os
import threading
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from audiobook.catalog.source import Source
from audiobook.conversion.freshness import manifest_if_up_to_date
from audiobook.events import Listener, ignore
from audiobook.output.destination import Destination
from audiobook.settings import Settings
from audiobook.synthesis.pool import Pool
from audiobook.synthesis.synthesizer import Synthesizer

_DEFAULTS = Settings()


@dataclass(frozen=True)
class Result:
    book: Path
    outputs: tuple[Path, ...] = ()  # the audio in order, then any subtitles and read-along
    audio_seconds: float = 0.0
    synthesized_chunks: int = 0  # whose audio this call made
    reused_chunks: int = 0  # whose audio was there before
    wall_seconds: float = 0.0
    devices: tuple[str, ...] = ()  # none if nothing was synthesized
    up_to_date: bool = False  # the outputs were already right, and were left alone


def convert(
    book: str | os.PathLike[str],
    settings: Settings = _DEFAULTS,
    *,
    listener: Listener = ignore,
    cancel: threading.Event | None = None,
    synthesizer: Synthesizer | None = None,
    replace_own: bool = False,
) -> Result:
    """Convert a book to an audiobook, going on from the clips of any earlier run.

    `listener` hears the events of `audiobook.events`. Setting `cancel` from another thread stops
    the work with CancelledError. A `synthesizer`, such as a `Pool` that many books share, takes
    the place of `settings.device` and is left open. `replace_own` replaces, without
    `settings.overwrite`, an unchanged audiobook of the same book, unless that has more of it.
    Every expected failure is an AudiobookError.
    """
    started, book, cancel = time.monotonic(), Path(book), cancel or threading.Event()
    destination = Destination(Source(book), settings, replace_own)
    with destination.claimed(listener, cancel), ExitStack() as stack:
        manifest = manifest_if_up_to_date(destination, settings, listener)
        up_to_date, synthesized = manifest is not None, 0
        if manifest is None:
            destination.check_free()
            synthesizer = synthesizer or stack.enter_context(Pool(settings.device, listener))
            if isinstance(synthesizer, Pool):  # only a pool has a model of its own to load
                synthesizer.start()
            # Imported only now, so that the model loads meanwhile and a rerun never pays for it.
            from audiobook.conversion.production import produce

            manifest, synthesized = produce(destination, settings, synthesizer, listener, cancel)
        else:
            destination.remember(manifest)
        return Result(
            book=book,
            outputs=tuple(manifest.paths),
            audio_seconds=round(manifest.audio_seconds, 3),
            synthesized_chunks=synthesized,
            reused_chunks=manifest.chunk_count - synthesized,
            wall_seconds=round(time.monotonic() - started, 3),
            devices=synthesizer.devices if synthesizer and synthesized else (),
            up_to_date=up_to_date,
        )
