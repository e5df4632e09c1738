"""Turns a file's bytes into text, and XML or HTML into a tree."""

import re
from functools import lru_cache
from html.entities import html5

from bs4 import UnicodeDammit
from lxml import etree

Element = etree._Element

_XML_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_NAMED_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)(\w+;)")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")

# XML syntax that would make an HTML parser swallow text, and what to hand it instead.
_XML_TO_HTML = (
    (re.compile(r"\A\s*<!DOCTYPE[^>\[]*\[.*?\]\s*>", re.DOTALL), ""),
    (re.compile(r"<(?!br\b)([\w:]+)((?:\s[^<>]*)?)/>", re.IGNORECASE), r"<\1\2></\1>"),
    (re.compile(r"<!\[CDATA\[|\]\]>|</(?:body|html)\s*>", re.IGNORECASE), ""),
)


class MarkupError(ValueError):
    """The bytes are not markup, or not all of their text can be reached."""


def decode(data: bytes) -> str:
    # UTF-8 goes before the declared encoding, which editors often leave stale.
    return UnicodeDammit(data, user_encodings=["utf-8"], is_html=True).unicode_markup or ""


def parse_xml(data: bytes) -> Element:
    """Parse a package file, reading past the faults that hand editing leaves."""
    text = re.sub(r"&(?!#?\w+;)", "&amp;", _as_xml(decode(data)))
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
    if is_binary(data):
        raise MarkupError("it is encrypted or is not text")
    text = _as_xml(decode(data))
    try:
        parser = etree.XMLParser(remove_comments=True, remove_pis=True, huge_tree=True)
        return etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError:
        return parse_html(text)


def parse_html(text: str) -> Element:
    for pattern, replacement in _XML_TO_HTML:
        text = pattern.sub(replacement, text)
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root: Element | None = etree.fromstring(_CONTROL_CHARACTER.sub(" ", text).encode(), parser)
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


def is_binary(data: bytes) -> bool:
    """Whether bytes that should be text are compressed, encrypted or a picture instead."""
    start = data[:2000]
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        return False
    return len(re.findall(rb"[\x01-\x08\x0e-\x1a\x1c-\x1f]", start)) > 0.03 * len(start)


def _as_xml(text: str) -> str:
    """Spell HTML's named entities, which books use undeclared, as numbers."""

    def numbered(entity: re.Match[str]) -> str:
        return (
            "".join(f"&#{ord(character)};" for character in html5.get(entity[1], "")) or entity[0]
        )

    return _NAMED_ENTITY.sub(numbered, _XML_DECLARATION.sub("", text).lstrip())
