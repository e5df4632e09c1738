"""Parses XML or HTML into a tree, and reads its names, text and links."""

import html
import posixpath
import re
import unicodedata
from functools import lru_cache
from html.entities import html5
from pathlib import Path
from urllib.parse import unquote

from lxml import etree

from audiobook.errors import BookError
from audiobook.readers.decoding import decode_markup, is_binary
from audiobook.readers.html.repair import repair_html

Element = etree._Element

MAX_TAGS = 3_000_000

_XML_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_NAMED_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)(\w+;)")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
# Windows-1252's quotation marks and dashes, which XML would take for control characters.
_WINDOWS_REFERENCE = re.compile(r"&#(?:12[89]|1[3-5]\d|x[89][\da-f]);", re.IGNORECASE)


class MarkupError(ValueError):
    """The bytes are not markup, or not all of their text can be reached."""


def check_tag_count(path: Path, count: int) -> None:
    """A tag costs far more memory than its bytes, so a small file could hold too many."""
    if count > MAX_TAGS:
        raise BookError(
            f"{path} holds {count:,} tags of markup, over the limit of {MAX_TAGS:,}. "
            "Split it into smaller files."
        )


def parse_xml(data: bytes) -> Element:
    """Parse a package file, reading past the faults that hand editing leaves."""
    text = re.sub(r"&(?!#?\w+;)", "&amp;", _as_xml(decode_markup(data)))
    parser = etree.XMLParser(recover=True, remove_comments=True, remove_pis=True)
    try:
        root: Element | None = etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        raise MarkupError("it is not XML") from error
    if root is None:
        raise MarkupError("it is not XML")
    return root


def parse_page(data: bytes) -> Element:
    """Parse XHTML as XML or, where it is not well formed, as a browser would."""
    text = decode_markup(data)
    if is_binary(text):
        raise MarkupError("it is encrypted or is not text")
    text = _as_xml(text)
    try:
        parser = etree.XMLParser(remove_comments=True, remove_pis=True, huge_tree=True)
        return etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError:
        return parse_html(text)


def parse_html(text: str) -> Element:
    text = repair_html(_CONTROL_CHARACTER.sub(" ", text))
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root: Element | None = etree.fromstring(text.encode(), parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise MarkupError(fatal[0].message.split(",")[0].strip().lower())
    return etree.Element("html") if root is None else root


@lru_cache(maxsize=1024)
def _local_name(name: str) -> str:
    """A tag's or an attribute's name without its namespace, however that was written."""
    return name.rpartition("}")[2].rpartition(":")[2].lower()


def tag_of(element: Element) -> str:
    return _local_name(str(element.tag))


def attributes_of(element: Element) -> dict[str, str]:
    """Attributes by local name, so `epub:type` is "type" and `xml:lang` is "lang"."""
    return {_local_name(name): value for name, value in element.items()}


def text_of(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


def text_in_order(root: Element) -> str:
    """The text nodes joined, which is what the offsets of runs and origins count in."""
    return "".join(root.itertext())


def _as_xml(text: str) -> str:
    """Spell HTML's named entities, which books use undeclared, as numbers."""

    def numbered(entity: re.Match[str]) -> str:
        return (
            "".join(f"&#{ord(character)};" for character in html5.get(entity[1], "")) or entity[0]
        )

    text = _WINDOWS_REFERENCE.sub(lambda reference: html.unescape(reference[0]), text)
    return _NAMED_ENTITY.sub(numbered, _XML_DECLARATION.sub("", text).lstrip())


def resolve(base: str, href: str) -> str | None:
    """Where a link in the member `base` leads, as "member" or "member#id". None if outside."""
    path, _, fragment = href.strip().partition("#")
    if ":" in path.partition("/")[0]:
        return None
    path = unquote(path).replace("\\", "/")
    member = member_key(posixpath.join(posixpath.dirname(base), path)) if path else base
    return f"{member}#{unquote(fragment)}" if fragment else member


def member_key(name: str) -> str:
    return unicodedata.normalize("NFC", posixpath.normpath(name.replace("\\", "/")).lstrip("/"))
