"""The table of contents and the landmarks, from the navigation document or the NCX."""

import re
from collections.abc import Iterator

from lxml import etree

from audiobook.manuscript import Entry
from audiobook.readers.epub.archive import Archive
from audiobook.readers.epub.package import Package
from audiobook.readers.html.markup import Element, attributes_of, parse_page, tag_of
from audiobook.structure.numbering import Rank, end_of_glued_number, is_only_a_number, rank_of

_NCX = "application/x-dtbncx+xml"
_ENTRY_TAGS = ("li", "navpoint")
_OUTSIDE_A_LABEL = (*_ENTRY_TAGS, "ol", "ul", "rt", "rp")
_MAX_DEPTH = 8
_BRACKETED_NUMBER = re.compile(r"\[(?:Pg ?[ivxlc]+|(?:Pg ?)?\d+)\]")
_SENTENCE_END = re.compile(r"(?<=[.!?”]) (?=[A-Z]{3})")


def navigation_names(archive: Archive, package: Package) -> list[str]:
    """The members that hold a table of contents, the navigation document first."""
    items = [item for item in package.items.values() if archive.find(item.name)]
    return [
        *(item.name for item in items if "nav" in item.properties),
        *(item.name for item in items if item.media_type == _NCX or item.name.endswith(".ncx")),
    ][:2]


def read_contents(archive: Archive, name: str) -> list[Entry]:
    root = parse_page(archive.read(name))
    tables = [element for element in root.iter("*") if tag_of(element) in ("nav", "navmap")]
    labelled = [
        table for table in tables if "toc" in attributes_of(table).get("type", "toc").split()
    ]
    entries = []
    depth = 0
    for event, element in etree.iterwalk(next(iter(labelled), root), ("start", "end"), tag="*"):
        if tag_of(element) not in _ENTRY_TAGS:
            continue
        if event == "start":
            href = next(filter(None, map(_href, _label(element))), None)
            address = archive.locate(name, href) if href else None
            entries.append(Entry(_title(element), address, min(depth, _MAX_DEPTH)))
        depth += 1 if event == "start" else -1
    return entries


def _label(entry: Element) -> Iterator[Element]:
    """The elements of an entry that do not belong to the entries under it."""
    for child in entry.iterchildren("*"):
        if tag_of(child) not in _OUTSIDE_A_LABEL:
            yield from child.iter("*")


def _href(element: Element) -> str | None:
    return element.get("src" if tag_of(element) == "content" else "href")


def _title(entry: Element) -> str:
    pieces = []
    walk = etree.iterwalk(entry, ("start", "end"), tag="*")
    for event, element in walk:
        tag = tag_of(element)
        if event == "end":
            pieces.append((element.tail or "") if element is not entry else "")
        elif element is not entry and tag in _OUTSIDE_A_LABEL:
            walk.skip_subtree()
        else:
            pieces.append(" " if tag == "br" else element.get("alt") or element.text or "")
    return _without_strays(" ".join("".join(pieces).split()))


def _without_strays(title: str) -> str:
    """Contents made from headings take in their page numbers, note markers and captions too."""
    title = " ".join(_BRACKETED_NUMBER.sub("", title).split())
    if end := end_of_glued_number(title):
        title = f"{title[:end]} {title[end:]}"
    last_sentence = _SENTENCE_END.split(title)[-1]
    is_chapter_number = rank_of(last_sentence) is Rank.CHAPTER and is_only_a_number(last_sentence)
    return last_sentence if is_chapter_number and not rank_of(title) else title
