"""The navigation document, which EPUB 3 needs and EPUB 2 lacks."""

from collections.abc import Iterable

from lxml import etree

from audiobook.book import Book
from audiobook.manuscript import Entry
from audiobook.output.readalong.xml import PREFIXES, XHTML, add, head_of, link, part_of
from audiobook.readers.html.markup import Element


def chapter_entries(book: Book) -> list[Entry]:
    """Contents for a book that has none."""
    entries = []
    for chapter in book.chapters:
        documents = (origin.document for block in chapter.blocks for origin in block.origins)
        entries.append(Entry(chapter.title, next(documents, None), 0))
    return entries


def navigation_page(name: str, title: str, entries: Iterable[Entry]) -> Element:
    """Each entry needs a title and an address."""
    root = etree.Element(f"{{{XHTML}}}html", nsmap={None: XHTML, "epub": PREFIXES["epub"]})
    add(head_of(root), "title", title)
    nav = add(add(root, "body"), "nav")
    nav.set(f"{{{PREFIXES['epub']}}}type", "toc")
    open_items = [(-1, nav)]
    for entry in entries:
        while open_items[-1][0] >= entry.depth:
            open_items.pop()
        item = add(part_of(open_items[-1][1], "ol"), "li")
        _, mark, fragment = (entry.address or "").partition("#")
        add(item, "a", entry.title, href=link(name, entry.document) + mark + fragment)
        open_items.append((entry.depth, item))
    return root
