"""A word processor's file as anydoc is given it, and the ZIP of XML parts that DOCX and ODT are."""

import io
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, Literal

from lxml import etree

from audiobook.errors import BookError
from audiobook.manuscript import Reason
from audiobook.readers.decoding import MEBIBYTE, check_document_size
from audiobook.readers.epub.archive import Archive
from audiobook.readers.html.markup import Element, check_tag_count

_XML_SUFFIXES = (".xml", ".rels", "mimetype")
_PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png")
_MOST_PICTURE_BYTES = 32 * MEBIBYTE


@dataclass
class Source:
    format: Literal["docx", "odt", "rtf"]
    data: bytes  # with the looks marked in its text
    properties: dict[str, str]  # any of "title", "author" and "description"
    asides: list[tuple[Reason, str]] = field(default_factory=list)  # text that anydoc is not given


def locked(path: Path) -> BookError:
    return BookError(f"{path} is locked with a password. Open it, and save a copy without one.")


class Parts:
    """The parts of a DOCX or an ODT. Changes to those that are parsed are kept by `pack`."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self.archive = Archive(path, file)
        self._names = [name for name in self.archive.names if name.endswith(_XML_SUFFIXES)]
        check_document_size(str(path), sum(map(self.archive.size, self._names)))
        self._data = {name: self.archive.read(name) for name in self._names}
        check_tag_count(path, sum(data.count(b"<") for data in self._data.values()))
        self._parsed: dict[str, Element] = {}

    def parse(self, name: str) -> Element:
        """A part that is absent is empty."""
        if name not in self._data:
            return etree.Element("absent")
        if name not in self._parsed:
            if b"<!ENTITY" in self._data[name]:
                raise self.archive.damaged(
                    f"{name} defines XML entities, as no word processor does"
                )
            parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
            try:
                self._parsed[name] = etree.fromstring(self._data[name], parser)
            except etree.XMLSyntaxError as error:
                raise self.archive.damaged(f"{name} is cut off or is not XML") from error
        return self._parsed[name]

    def pack(self) -> bytes:
        """The text, and as many of the pictures as may hold the cover."""
        packed, room = io.BytesIO(), _MOST_PICTURE_BYTES
        with zipfile.ZipFile(packed, "w") as copy:
            for name, data in self._data.items():
                root = self._parsed.get(name)
                copy.writestr(
                    name, data if root is None else etree.tostring(root, encoding="utf-8")
                )
            for name in self.archive.names:
                if name.lower().endswith(_PICTURE_SUFFIXES) and self.archive.size(name) <= room:
                    room -= self.archive.size(name)
                    copy.writestr(name, self.archive.read(name))
        return packed.getvalue()


def properties_in(root: Element, tags: dict[str, list[str]]) -> dict[str, str]:
    """Each property's value, from the first of its tags that has one."""
    return {
        name: next(filter(None, (root.findtext(f".//{{*}}{tag}", "").strip() for tag in each)), "")
        for name, each in tags.items()
    }
