"""Lays anydoc's blocks out as a page of HTML."""

import re
from collections import defaultdict
from itertools import count

import anydoc
from lxml import etree

from audiobook.manuscript import Reason
from audiobook.readers.html.markup import Element, text_of
from audiobook.readers.office.looks import Look, Purpose, split_by_look

_ASIDES = {
    Purpose.HEADER: Reason.RUNNING_HEADS,
    Purpose.COMMENT: Reason.COMMENTS,
    Purpose.DELETED: Reason.DELETED,
}
_SEMANTICS = {Purpose.CONTENTS: "doc-toc", Purpose.INDEX: "doc-index"}
_DEEPEST_HEADING = 6
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Calibre leaves this in an RTF in the place of a picture that it could not convert.
_PICTURE_PLACEHOLDER = re.compile(r"SPECIAL_IMAGE-\S+-REPLACE_ME")


class Page:
    def __init__(self, document: anydoc.Document) -> None:
        self.root = etree.Element("body")
        self.title = ""  # the first paragraph, if its style is Title
        self.asides: list[tuple[Reason, str]] = []
        self.pictures = 0
        self.opening_picture: anydoc.Asset | None = None
        self._document = document
        self._note_numbers = {note.id: number for number, note in enumerate(document.notes, 1)}
        self._markers: defaultdict[int, list[Element]] = defaultdict(list)  # of each note
        self._look = Look()
        self._purposes: set[Purpose] = set()  # of the current paragraph's text
        self._has_text = False
        self._add_blocks(self.root, document.blocks)
        labels = map(str, count(1))
        for number, note in enumerate(document.notes, 1):
            aside = etree.SubElement(self.root, "aside", role="doc-footnote", id=f"note {number}")
            self._add_blocks(aside, note.blocks)
            label = next(labels) if text_of(aside) else None  # A header or a comment has no marker.
            for marker in self._markers[number]:
                marker.text = label

    def _add_blocks(self, parent: Element, blocks: list[anydoc.Block]) -> None:
        for block in blocks:
            if block.content is not None:
                self._add_paragraph(parent, block)
            elif block.list:
                self._add_list(parent, block.list)
            elif block.table:
                self._add_table(parent, block.table)
            elif block.blocks:
                self._add_blocks(etree.SubElement(parent, "blockquote"), block.blocks)
            elif block.kind == "rule":
                etree.SubElement(parent, "hr")
            elif block.text and block.kind == "math":
                _add_formula(etree.SubElement(parent, "p"), block.text)
            elif block.text:
                self._add_text(etree.SubElement(parent, "pre"), block.text)

    def _add_paragraph(self, parent: Element, block: anydoc.Block) -> None:
        tag = f"h{min(block.level, _DEEPEST_HEADING)}" if block.level else "p"
        paragraph = etree.SubElement(parent, tag, {"id": block.anchor} if block.anchor else {})
        is_first, asides = not self._has_text, len(self.asides)
        self._look, self._purposes = Look(), set()
        self._add_inlines(paragraph, block.content or [])
        if len(self._purposes) == 1 and (purpose := self._purposes.pop()):
            if purpose is Purpose.TITLE and is_first:
                self.title = text_of(paragraph)
            elif purpose in _SEMANTICS:
                paragraph.set("role", _SEMANTICS[purpose])
        # A header or a comment comes in as many pieces as it has runs.
        pieces = self.asides[asides:]
        self.asides[asides:] = [
            (reason, "".join(text for each, text in pieces if each is reason))
            for reason in dict(pieces)
        ]

    def _add_list(self, parent: Element, items: anydoc.List) -> None:
        tag = "ul" if items.marker == "bullet" else "ol"
        kind = "a" if items.marker.endswith("alpha") else "1"
        listing = etree.SubElement(parent, tag, start=str(items.start), type=kind)
        for item in items.items:
            entry = etree.SubElement(listing, "li")
            self._add_blocks(entry, item.blocks)
            if len(entry) and tag == "ol" and item.marker_label:  # such as "Chapter 2" or "1.3"
                entry.set("type", "none")
                entry[0].text = f"{item.marker_label} "

    def _add_table(self, parent: Element, table: anydoc.Table) -> None:
        grid = etree.SubElement(parent, "table")
        for number, slots in enumerate(table.grid):
            row = etree.SubElement(grid, "tr")
            for cell in filter(None, (slot.cell for slot in slots)):
                spans = {"colspan": str(cell.col_span), "rowspan": str(cell.row_span)}
                tag = "th" if number < table.header_rows else "td"
                self._add_blocks(etree.SubElement(row, tag, spans), cell.blocks)

    def _add_inlines(self, parent: Element, inlines: list[anydoc.Inline]) -> None:
        for inline in inlines:
            if inline.text and inline.kind == "math":
                _add_formula(parent, inline.text)
            elif inline.text:
                is_bold = inline.style and inline.style.bold
                self._add_text(etree.SubElement(parent, "b") if is_bold else parent, inline.text)
            elif inline.content:
                target = inline.target
                href = {"href": f"#{target.value}"} if target and target.kind == "anchor" else {}
                self._add_inlines(etree.SubElement(parent, "a", href), inline.content)
            elif inline.anchor:
                etree.SubElement(parent, "a", id=inline.anchor)
            elif number := self._note_numbers.get(inline.note_id or ""):
                marker = etree.SubElement(parent, "a", role="doc-noteref", href=f"#note {number}")
                self._markers[number].append(marker)
            elif inline.kind == "line_break":
                etree.SubElement(parent, "br")
            elif inline.source:
                self._count_picture(inline.source.asset_id)

    def _add_text(self, parent: Element, marked: str) -> None:
        marked = _PICTURE_PLACEHOLDER.sub("", _NOT_XML.sub(" ", marked))
        for look, text in split_by_look(marked, self._look):
            self._look = look
            if not text:
                continue
            if look.purpose in _ASIDES:
                self.asides.append((_ASIDES[look.purpose], text))
                continue
            tag = "rt" if look.purpose is Purpose.RUBY else "sup" if look.is_raised else "span"
            run = etree.SubElement(parent, tag, style=f"font-size: {look.half_points / 2}pt")
            run.text = text
            if look.is_hidden:
                run.set("hidden", "")
            elif text.strip():
                self._purposes.add(look.purpose)
                self._has_text = True

    def _count_picture(self, asset: int | None) -> None:
        if asset is not None and not (self._has_text or self.pictures):
            self.opening_picture = self._document.assets[asset]
        self.pictures += 1


def _add_formula(parent: Element, latex: str) -> None:
    unmarked = "".join(text for _, text in split_by_look(_NOT_XML.sub(" ", latex), Look()))
    etree.SubElement(parent, "span", {"class": "math"}).text = rf"\({unmarked}\)"
