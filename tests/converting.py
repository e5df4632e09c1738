"""Whole conversions, with tones in place of the model."""

from importlib import resources

from mutagen.mp4 import MP4

from audiobook import events
from audiobook.conversion.correction import find_audiobook, save_corrections
from audiobook.convert import convert
from audiobook.settings import Settings
from audiobook.text.lexicon.file import parse_entry
from tests.tones import ToneSynthesizer

SAMPLE = resources.files("audiobook.assets") / "sample.epub"
STORY = """\
# The Door

It was shut.

She knocked twice.

* * *

Nobody came.

# The Window

It was open.
"""


def write_book(folder, text=STORY, name="story.md"):
    path = folder / name
    # Guessing the language would take longer than all the rest.
    path.write_text(f"---\nlang: en\n---\n{text}" if path.suffix == ".md" else text, "utf-8")
    return path


def run(book, listener=events.ignore, cancel=None, synthesizer=None, replace_own=False, **choices):
    return convert(
        book,
        Settings(**choices),
        listener=listener,
        cancel=cancel,
        synthesizer=synthesizer or ToneSynthesizer(),
        replace_own=replace_own,
    )


def names_beside(book):
    """Of all the files in the book's folder and below it, hidden folders included."""
    paths = (path for path in book.parent.rglob("*") if path.is_file() or path.name[0] == ".")
    return sorted(path.relative_to(book.parent).as_posix() for path in paths)


def fix(path, line, overwrite=False):
    """As `audiobook fix` does."""
    manifest = find_audiobook(path)
    settings = save_corrections(manifest, [parse_entry(line)], overwrite)
    return convert(manifest.source, settings, synthesizer=ToneSynthesizer(), replace_own=True)


def titles_heard(m4b):
    return [chapter.title for chapter in MP4(m4b).chapters]
