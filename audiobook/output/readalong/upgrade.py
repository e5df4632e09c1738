"""Makes an EPUB 2 package an EPUB 3 one, with the navigation document that EPUB 3 needs."""

import re
import uuid
from collections.abc import Iterable, Iterator

from lxml import etree

from audiobook.book import Book, Metadata
from audiobook.manuscript import Entry
from audiobook.output.readalong.package_document import PackageDocument
from audiobook.output.readalong.xml import (
    PREFIXES,
    XHTML,
    XHTML_TYPE,
    add,
    head_of,
    link,
    part_of,
    remove,
)
from audiobook.readers.html.markup import Element, attributes_of, tag_of, text_of

_DC = f"{{{PREFIXES['dc']}}}"
# Attributes that become refinements: the property, and the elements that may have it.
_REFINEMENTS = {
    "role": ("role", ("creator", "contributor")),
    "file-as": ("file-as", ("creator", "contributor", "title")),
    "scheme": ("identifier-type", ("identifier",)),
}
# These may not state a language.
_CODES = ("date", "format", "identifier", "language", "type")
_OBSOLETE_ATTRIBUTES = ("page-map", "fallback-style", "required-namespace", "required-modules")
_NEW_MEDIA_TYPES = {
    "text/html": XHTML_TYPE,
    "text/x-oeb1-document": XHTML_TYPE,
    "text/x-oeb1-css": "text/css",
}
_DTD = re.compile(rb"""(<!DOCTYPE\s+(?:ncx|svg))\s+(?:PUBLIC|SYSTEM)(?:\s+(?:"[^"]*"|'[^']*'))+""")


def upgrade_package(document: PackageDocument, metadata: Metadata) -> None:
    root = document.root
    root.set("version", "3.0")
    etree.strip_attributes(root, *_OBSOLETE_ATTRIBUTES)
    etree.strip_tags(root, "{*}dc-metadata", "{*}x-metadata")
    etree.strip_elements(root, "{*}tours")
    if root.find("{*}guide/*") is None:
        etree.strip_elements(root, "{*}guide")
    _keep_one_date(document.metadata)
    for entry in document.metadata.findall(f"{_DC}*"):
        _upgrade_entry(document, entry)
    _add_required_entries(document, metadata)
    covers = document.metadata.xpath("*[@name = 'cover']/@content")
    for name, item in document.items.items():
        media_type = item.get("media-type", "")
        item.set("media-type", _NEW_MEDIA_TYPES.get(media_type, media_type))
        if item.get("id") in covers[:1] and media_type.startswith("image/"):
            document.add_properties(name, {"cover-image"})


def without_dtd(parts: Iterator[bytes]) -> Iterator[bytes]:
    """In EPUB 3, an NCX or an SVG picture may not name its document type's definition."""
    yield _DTD.sub(rb"\1", next(parts, b""), count=1)
    yield from parts


def _keep_one_date(metadata: Element) -> None:
    """EPUB 3 has room for the date of publication alone."""
    dates = metadata.findall(f"{_DC}date")
    dates.sort(key=lambda date: attributes_of(date).get("event", "publication") != "publication")
    for date in dates[1:]:
        remove(date)


def _upgrade_entry(document: PackageDocument, entry: Element) -> None:
    if not text_of(entry):
        remove(entry)
        return
    tag, attributes = tag_of(entry), attributes_of(entry)
    allowed = ("id",) if tag in _CODES else ("id", f"{{{PREFIXES['xml']}}}lang")
    for name in set(entry.attrib).difference(allowed):
        del entry.attrib[name]
    for attribute, (name, tags) in _REFINEMENTS.items():
        if tag in tags and (value := attributes.get(attribute, "").strip()):
            refinement = document.state(name, value, about=entry)
            if name == "role":
                refinement.set("scheme", "marc:relators")


def _add_required_entries(document: PackageDocument, metadata: Metadata) -> None:
    """The identifier stays as it is where there is one, because fonts are obfuscated with it."""
    required = {"title": metadata.title, "language": metadata.language}
    for tag, text in required.items():
        if document.metadata.find(f"{_DC}{tag}") is None:
            add(document.metadata, f"dc:{tag}", text)
    identifiers = document.metadata.findall(f"{_DC}identifier[@id]")
    if document.root.get("unique-identifier") not in [entry.get("id") for entry in identifiers]:
        add(document.metadata, "dc:identifier", uuid.uuid4().urn, id="read-along-identifier")
        document.root.set("unique-identifier", "read-along-identifier")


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
