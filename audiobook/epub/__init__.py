"""Reads an EPUB, plain text or Markdown file into a Book."""

from collections.abc import Collection
from pathlib import Path

from audiobook.book import Block, BlockKind, Book, Chapter, Cover, Metadata, Notes
from audiobook.errors import BookError

BOOK_SUFFIXES = (".epub", ".txt", ".md", ".markdown")


def read_book(path: Path, *, notes: Notes = Notes.SKIP, include: Collection[int] = ()) -> Book:
    """Read a book, a chapter for each file of its spine."""
    from ebooklib import epub
    from lxml import html

    try:
        source = epub.read_epub(path)
    except (OSError, KeyError, epub.EpubException) as error:
        raise BookError(f"{path} cannot be read as an EPUB. Check the file.") from error
    chapters: list[Chapter] = []
    for name, _ in source.spine:
        page = html.fromstring(
            source.get_item_with_id(name).content, parser=html.HTMLParser(encoding="utf-8")
        )
        blocks = tuple(
            Block(BlockKind.PARAGRAPH if element.tag == "p" else BlockKind.HEADING, text)
            for element in page.iter("p", "h1", "h2", "h3")
            if (text := " ".join(element.text_content().split()))
        )
        if blocks:
            chapters.append(Chapter(len(chapters) + 1, blocks[0].text[:80], blocks))
    covers = [item for item in source.items if isinstance(item, epub.EpubCover)]
    metadata = Metadata(
        source.title,
        tuple(name for name, _ in source.get_metadata("DC", "creator")),
        source.get_metadata("DC", "language")[0][0],
        cover=Cover(covers[0].content, covers[0].media_type) if covers else None,
    )
    return Book(metadata, tuple(chapters))
