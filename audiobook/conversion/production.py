"""Makes the audiobook, once it is known that there is one to make."""

import threading
from collections.abc import Callable, Iterator
from contextlib import closing

from audiobook.audio.spool import open_spool
from audiobook.catalog.manifest import Manifest
from audiobook.conversion import cache, preflight
from audiobook.conversion.assembly import Assembly
from audiobook.conversion.edition import Edition
from audiobook.conversion.packet_reuse import Salvage
from audiobook.conversion.plan import Line
from audiobook.conversion.preferences import load_preferences
from audiobook.conversion.progress import ProgressMeter
from audiobook.conversion.publication import Publication
from audiobook.conversion.recording import Recorder
from audiobook.events import Listener, WritingOutput
from audiobook.output.destination import Destination
from audiobook.paths import state_folder
from audiobook.settings import Settings
from audiobook.synthesis.synthesizer import Synthesizer


def produce(
    destination: Destination,
    settings: Settings,
    synthesizer: Synthesizer,
    listener: Listener,
    cancel: threading.Event,
) -> tuple[Manifest, int]:
    """The new audiobook's manifest, and how many of its chunks were synthesized for it."""
    cache_limit_bytes = load_preferences().cache_limit_bytes
    edition = Edition.of(destination.source, settings, listener)
    preflight.check(edition, destination, settings, listener)
    tags, meter = edition.tags(listener), ProgressMeter(edition.book.chapters, listener)
    with (
        cache.open_store(destination.id, settings.afresh) as store,
        cache.keeping_ledger(store, destination.id) as note,
        open_spool(state_folder(), edition.codec) as spool,
    ):
        assembly = Assembly(spool, settings)
        with open_spool(state_folder(), edition.codec) as old_spool:
            salvage = None if settings.afresh else Salvage(destination, old_spool, cancel)
            recorder = Recorder(synthesizer, store, edition.codec, meter, salvage)
            with (
                closing(edition.lines(listener)) as lines,
                closing(recorder.record(_noting(lines, note), cancel)) as recordings,
            ):
                assembly.lay(recordings)
        listener(WritingOutput(destination.path))
        manifest = Publication(edition, assembly, destination, cancel).publish(tags)
    cache.evict(cache_limit_bytes)
    return manifest, assembly.synthesized_chunks


def _noting(lines: Iterator[Line], note: Callable[[str], None]) -> Iterator[Line]:
    for line in lines:
        note(line.key)
        yield line
