"""Finds what an audiobook says at some time, and keeps the corrections for its words."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from audiobook.book import Block, BlockKind, Pronunciation
from audiobook.conversion.destination import Destination
from audiobook.conversion.lexicons import corrections_path
from audiobook.conversion.manifest import Manifest, all_headers
from audiobook.conversion.naming import Names
from audiobook.errors import OutputError, UsageError
from audiobook.settings import Settings
from audiobook.text.lexicon import Lexicon
from audiobook.text.lexicon_file import save_entry


@dataclass(frozen=True)
class Moment:
    """What is heard at some time. A listener stops late, so the sentence before matters too."""

    file: Path
    chapter_title: str
    before: str | None
    sentence: str
    after: str | None


def find_audiobook(path: Path) -> Manifest:
    """The manifest of the audiobook that `path` is the book of, or a file or the folder of."""
    place = path.resolve()
    found = {
        manifest_path: header
        for manifest_path, header in all_headers()
        if place in map(Path.resolve, _places(header))
    }
    # Where there are several, a whole audiobook that is still there is the one that is meant.
    ranks = {key: (_is_there(header), not header.settings.sample) for key, header in found.items()}
    best = [key for key, rank in ranks.items() if rank == max(ranks.values())]
    if best[1:]:
        names = ", ".join(sorted(str(found[key].paths(found[key].output)[0]) for key in best))
        raise UsageError(f"{path} has several audiobooks. Name one in its place: {names}")
    if not (best and (manifest := Manifest.load(best[0]))):
        raise OutputError(
            f"No audiobook is known for {path}. Give the book or the audiobook by the path that it "
            "had when it was converted, or convert it first."
        )
    return manifest


def moment_at(manifest: Manifest, seconds: float, file: Path | None = None) -> Moment:
    """`seconds` count from the start of `file` if that is one of the parts, or else of them all."""
    paths = {part: manifest.output.parent / part.name for part in manifest.parts}
    named = [part for part, path in paths.items() if file and path.resolve() == file.resolve()]
    parts = named or manifest.parts
    length = parts[-1].end_seconds - parts[0].start_seconds
    if not 0 <= seconds <= length:
        raise UsageError(
            f"{file.name if file and named else 'The audiobook'} is {length / 60:,.1f} minutes "
            "long, and that time is past its end. Give one such as 1:23:45 or 23:45."
        )
    # Times are stored to the millisecond.
    seconds = min(parts[0].start_seconds + seconds + 0.001, parts[-1].end_seconds - 0.001)
    said = [(chapter, one) for chapter in manifest.chapters for one in chapter.sentences]
    index = max(bisect_right(said, seconds, key=lambda pair: pair[1].start_seconds) - 1, 0)
    before, sentence, after = (
        said[at][1].text if 0 <= at < len(said) else None for at in (index - 1, index, index + 1)
    )
    part = next(part for part in parts if seconds < part.end_seconds)
    return Moment(paths[part], said[index][0].title, before, sentence or "", after)


def check_correction(manifest: Manifest, entry: Pronunciation) -> None:
    """Raise if it would change nothing, as a misspelt word would."""
    lexicon = Lexicon(((entry,),))
    texts = (sentence.text for chapter in manifest.chapters for sentence in chapter.sentences)
    blocks = (Block(BlockKind.PARAGRAPH, text) for text in texts)
    if not any(lexicon.occurrences(block, manifest.language) for block in blocks):
        raise UsageError(f"The book never says `{entry.word}`. Spell it as it is printed.")


def save_corrections(
    manifest: Manifest, entries: Sequence[Pronunciation], overwrite: bool = False
) -> Settings:
    """Returns the settings with which `convert(..., replace_own=True)` applies them."""
    settings = replace(manifest.settings, output=manifest.output, overwrite=overwrite)
    for entry in entries:
        check_correction(manifest, entry)
    Destination(manifest.source, settings, replace_own=True).check_free()
    for entry in entries:
        save_entry(corrections_path(manifest.source, settings), entry)
    return settings


def _places(manifest: Manifest) -> list[Path]:
    names = Names(manifest.output, manifest.settings)
    own_folder = [names.folder] if names.file_a_chapter else []
    return [manifest.source, manifest.output, *manifest.paths(manifest.output), *own_folder]


def _is_there(manifest: Manifest) -> bool:
    return any(map(Path.exists, manifest.paths(manifest.output)))
