"""Whole conversions, with tones in place of the model."""

from importlib import resources

from audiobook import events
from audiobook.convert import convert
from audiobook.settings import Settings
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
