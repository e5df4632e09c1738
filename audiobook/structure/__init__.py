"""Finds the chapters, notes and boilerplate of a manuscript, whatever its format."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from audiobook.book import Book, Chapter, Notes
from audiobook.errors import BookError
from audiobook.manuscript import Manuscript, narrated_words
from audiobook.structure.boilerplate.gutenberg import leave_out_gutenberg
from audiobook.structure.boilerplate.pages import leave_out_pages, restore_mislabelled_text
from audiobook.structure.boilerplate.printed_contents import leave_out_printed_contents
from audiobook.structure.chapters import divide
from audiobook.structure.headings import SectionMark
from audiobook.structure.language import (
    detect_language,
    home_languages,
    pronunciations_in,
    standard_tag,
)
from audiobook.structure.mending import Mender
from audiobook.structure.narration import Narration
from audiobook.structure.notes import find_notes
from audiobook.structure.outline import complete_outline, marks_from_contents

_FEWEST_COMIC_PAGES = 5


def make_book(
    path: Path, manuscript: Manuscript, notes: Notes, include: Collection[int], language: str | None
) -> Book:
    """`path` is for messages. The other arguments are as `read_book` takes them."""
    passages = manuscript.passages
    outline = _label_passages(manuscript)
    named = standard_tag(manuscript.metadata.language) or standard_tag(language or "")
    language = named or detect_language(passages)
    metadata = replace(manuscript.metadata, language=language)
    narration = Narration(passages, notes, include)
    _require_text(path, manuscript)
    languages = home_languages(passages, language)
    sections, mender = divide(passages, outline, metadata), Mender(passages)
    chapters = tuple(
        Chapter(number, section.title, narration.blocks(mender.mended(section.passages), languages))
        for number, section in enumerate(sections, 1)
    )
    pronunciations = pronunciations_in(languages, manuscript.lexicons)
    return Book(metadata, chapters, narration.skipped(), pronunciations)


def _label_passages(manuscript: Manuscript) -> list[SectionMark]:
    """Label what is left out, and return where the sections start."""
    restore_mislabelled_text(manuscript.passages)
    leave_out_gutenberg(manuscript.passages)
    find_notes(manuscript)
    listed = marks_from_contents(manuscript)
    leave_out_printed_contents(manuscript, {mark.index for mark in listed})
    outline = complete_outline(manuscript.passages, listed)
    leave_out_pages(manuscript, outline)
    return outline


def _require_text(path: Path, manuscript: Manuscript) -> None:
    words, pictures = narrated_words(manuscript.passages), manuscript.picture_pages
    # A comic has a title page, but not a word for each of its pictures.
    if words < pictures and (pictures >= _FEWEST_COMIC_PAGES or not words):
        raise BookError(
            f"{path} has no text to narrate: its pages are pictures. "
            "Use an edition with text, or run the pages through OCR first."
        )
    if not words:
        reasons = dict.fromkeys(p.left_out for p in manuscript.passages if p.left_out)
        only = f", only this: {'; '.join(reasons)}" if reasons else ""
        raise BookError(f"{path} has no text to narrate{only}. Check that it is the whole book.")
