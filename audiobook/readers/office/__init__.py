"""Reads word processors' files: DOCX, ODT and RTF.

anydoc finds their paragraphs, headings, lists, tables and notes. It does not tell how text looks,
or what is hidden, so each format's module first writes that into the text; see `looks`.
"""

import io
from contextlib import suppress
from dataclasses import replace
from itertools import dropwhile, pairwise
from pathlib import Path
from statistics import mode

import anydoc
from PIL import Image

from audiobook.book import Cover, Metadata
from audiobook.errors import BookError
from audiobook.manuscript import Entry, Manuscript, Passage, Reason
from audiobook.readers.builder import SOLE_DOCUMENT, Context, PassageBuilder
from audiobook.readers.header import metadata_of, text_header
from audiobook.readers.html import Extractor
from audiobook.readers.html.markup import resolve
from audiobook.readers.html.styles import StyleSheet
from audiobook.readers.linked_contents import linked_entries
from audiobook.readers.office.page import Page
from audiobook.readers.office.source import Source, locked
from audiobook.readers.properties import real_authors, real_title
from audiobook.structure.keywords import gist, meanings_of

_HEADER_PASSAGES = 30  # Lines such as "Title: Emma" stand among this many.
_SHORTEST_COVER_PIXELS = 400
_MARGINS = "margins"  # the name of the document that holds headers, comments and deleted text


def read_source(path: Path, source: Source) -> Manuscript:
    document = parse(path, source)
    page = Page(document)
    manuscript = Manuscript.titled(path.stem)
    Extractor(manuscript, SOLE_DOCUMENT, StyleSheet(), resolve).extract(page.root)
    manuscript.metadata = _metadata(path, source.properties, page, manuscript.passages)
    _leave_out_title_of_contents(manuscript.passages)
    manuscript.contents = _generated_contents(manuscript)
    manuscript.picture_pages = [] if manuscript.passages else [0] * page.pictures
    margins = PassageBuilder(manuscript, _MARGINS)
    for reason, text in dict.fromkeys([*source.asides, *page.asides]):
        margins.add_paragraph(text, Context(left_out=reason))
    return manuscript


def parse(path: Path, source: Source) -> anydoc.Document:
    try:
        return anydoc.to_document(source.data, source.format)
    except anydoc.EncryptedError as error:
        raise locked(path) from error
    except anydoc.ResourceLimitError as error:
        raise BookError(
            f"{path} is too large or too deeply nested to read. Split it into smaller files."
        ) from error
    except anydoc.ConvertError as error:
        raise BookError(
            f"{path} is damaged: its text cannot be read. Open it, and save it again."
        ) from error


def _metadata(
    path: Path, properties: dict[str, str], page: Page, passages: list[Passage]
) -> Metadata:
    """The language is left to the text, since a file names that of its writer's spell checker."""
    opening = "\n".join(passage.text for passage in passages[:_HEADER_PASSAGES])
    typed = metadata_of(Path(), text_header(opening))
    return Metadata(
        # A file that began as a copy of another keeps that one's title among its properties.
        title=page.title or typed.title or real_title(properties.get("title", "")) or path.stem,
        authors=typed.authors or real_authors(properties.get("author", "")),
        language="",
        description=properties.get("description") or None,
        cover=_cover(page.opening_picture),
    )


def _cover(picture: anydoc.Asset | None) -> Cover | None:
    """A large upright picture before any text is the cover. Anything else is a logo or a figure."""
    if picture:
        with suppress(OSError, Image.DecompressionBombError):
            width, height = Image.open(io.BytesIO(picture.data)).size
            if height >= max(width, _SHORTEST_COVER_PIXELS):
                return Cover(picture.data, picture.media_type)
    return None


def _leave_out_title_of_contents(passages: list[Passage]) -> None:
    for title, line in pairwise(passages):
        if line.left_out is Reason.CONTENTS and Reason.CONTENTS in meanings_of(title.text):
            title.left_out = Reason.CONTENTS


def _generated_contents(manuscript: Manuscript) -> list[Entry]:
    """Nothing where the headings have changed since the contents were last updated."""
    passages = manuscript.passages
    lines = (passage for passage in passages if passage.left_out is Reason.CONTENTS)
    targets = {
        entry: passages[index]
        for entry in linked_entries(lines, has_pages=True)
        if (index := manuscript.anchors.get(entry.address or "", len(passages))) < len(passages)
    }
    levels = sorted({target.level for target in targets.values()} - {0})
    if _are_out_of_date(passages, targets):
        return []
    return [
        replace(entry, depth=levels.index(target.level) if target.level else 0)
        for entry, target in targets.items()
    ]


def _are_out_of_date(passages: list[Passage], targets: dict[Entry, Passage]) -> bool:
    """Whether a heading at the commonest listed level has no entry, or one in other words."""
    level = mode([target.level for target in targets.values() if target.level] or [None])
    titles = {target: gist(entry.title) for entry, target in targets.items()}
    return any(
        heading not in titles or gist(heading.text) not in titles[heading]
        for heading in dropwhile(lambda passage: passage not in titles, passages)
        if heading.level == level and not heading.left_out
    )
