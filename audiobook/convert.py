"""One book from start to end. The terminal, the window and the queue all call `convert`."""

import os
import threading
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from audiobook.conversion.destination import Destination, output_path
from audiobook.conversion.manifest import Manifest, Recipe, recipe_for, voice_digest
from audiobook.events import Listener, ignore
from audiobook.kokoro.voices import load_voice
from audiobook.settings import Settings
from audiobook.synthesis.pool import Pool
from audiobook.synthesis.synthesizer import Synthesizer

_DEFAULTS = Settings()


@dataclass(frozen=True)
class Result:
    book: Path
    outputs: tuple[Path, ...] = ()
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
) -> Result:
    """Convert a book to an audiobook, going on from the clips of any earlier run.

    `listener` hears the events of `audiobook.events`. Setting `cancel` from another thread stops
    the work with CancelledError. A `synthesizer`, such as a `Pool` that many books share, takes
    the place of `settings.device` and is left open. Every expected failure is an AudiobookError.
    """
    started, book, cancel = time.monotonic(), Path(book), cancel or threading.Event()
    recipe = recipe_for(book, settings)
    destination = Destination(output_path(book, settings), settings.overwrite)
    with destination.claimed(listener, cancel), ExitStack() as stack:
        manifest = _manifest_if_up_to_date(destination, recipe, listener)
        up_to_date, synthesized = manifest is not None, 0
        if manifest is None:
            destination.check_free()
            if synthesizer is None:
                synthesizer = pool = stack.enter_context(Pool(settings.device, listener))
                pool.start()
            # Imported only now, so that the model loads meanwhile and a rerun never pays for it.
            from audiobook.conversion.production import Production

            production = Production(book, settings, recipe, destination, listener, cancel)
            manifest, synthesized = production.run(synthesizer)
        return Result(
            book=book,
            outputs=(destination.path,),
            audio_seconds=round(manifest.audio_seconds, 3),
            synthesized_chunks=synthesized,
            reused_chunks=manifest.chunk_count - synthesized,
            wall_seconds=round(time.monotonic() - started, 3),
            devices=synthesizer.devices if synthesizer and synthesized else (),
            up_to_date=up_to_date,
        )


def _manifest_if_up_to_date(
    destination: Destination, recipe: Recipe, listener: Listener
) -> Manifest | None:
    manifest = Manifest.load(destination.manifest_path)
    if not (manifest and manifest.recipe == recipe and manifest.file.matches(destination.path)):
        return None
    voices = {name: voice_digest(load_voice(name, listener)) for name in manifest.voices}
    return manifest if voices == manifest.voices else None
