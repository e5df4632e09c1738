"""Whether an audiobook is already what a conversion would make."""

from contextlib import closing
from itertools import zip_longest

from audiobook.catalog.manifest import Manifest
from audiobook.engines import load_voice
from audiobook.events import Listener, ignore
from audiobook.output.destination import Destination
from audiobook.settings import Settings


def manifest_if_up_to_date(
    destination: Destination, settings: Settings, listener: Listener
) -> Manifest | None:
    if settings.afresh or not (manifest := destination.same_audiobook):
        return None
    if manifest.recipe != destination.recipe:
        return manifest if _has_the_same_lines(manifest, destination, settings) else None
    voices = {name: load_voice(name, listener).digest for name in manifest.voices}
    return manifest if voices == manifest.voices else None


def _has_the_same_lines(manifest: Manifest, destination: Destination, settings: Settings) -> bool:
    """A word that is corrected for one book must not outdate the books that lack it."""
    from audiobook.conversion.revision import Revision, edition_for

    edition = edition_for(destination, settings, ignore)
    if isinstance(edition, Revision):
        return not edition.chapters_to_speak
    chunks = (chunk for chapter in manifest.chapters for chunk in chapter.chunks)
    with closing(edition.lines(ignore)) as lines:
        return all(
            line and chunk and line.signature(edition.codec) == chunk.signature
            for line, chunk in zip_longest(lines, chunks)
        )
