"""Writes XML that a strict reader accepts, whatever a tolerant one was given."""

import posixpath
import re
from itertools import count
from urllib.parse import quote

from lxml import etree

from audiobook.readers.html.markup import Element, tag_of

XHTML = "http://www.w3.org/1999/xhtml"
XHTML_TYPE = "application/xhtml+xml"
OPF = "http://www.idpf.org/2007/opf"
PREFIXES = {
    "dc": "http://purl.org/dc/elements/1.1/",
    "epub": "http://www.idpf.org/2007/ops",
    "ssml": "http://www.w3.org/2001/10/synthesis",
    "xlink": "http://www.w3.org/1999/xlink",
    "xml": "http://www.w3.org/XML/1998/namespace",
}
_FOREIGN_ROOTS = {"svg": "http://www.w3.org/2000/svg", "math": "http://www.w3.org/1998/Math/MathML"}
# An HTML parser puts every name in lower case.
_MIXED_CASE = {name.lower(): name for name in ("viewBox", "preserveAspectRatio")}
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Ids:
    """Makes ids that a document does not have yet."""

    def __init__(self, root: Element, prefix: str) -> None:
        taken = set(root.xpath("//@id"))
        self._unused = (name for number in count(1) if (name := f"{prefix}{number}") not in taken)

    def of(self, element: Element) -> str:
        if not element.get("id"):
            element.set("id", next(self._unused))
        return element.attrib["id"]


def add(parent: Element, tag: str, text: str | None = None, /, **attributes: str) -> Element:
    """A new last child, in its parent's namespace unless it has a prefix. `a_b` sets `a-b`."""
    name = _qualified(tag) if ":" in tag else etree.QName(etree.QName(parent).namespace, tag).text
    named = {key.replace("_", "-"): value for key, value in attributes.items()}
    child = etree.SubElement(parent, name, named)
    child.text = _as_text(text)
    return child


def part_of(parent: Element, tag: str) -> Element:
    """The child of that name, made if it is missing."""
    child = parent.find(f"{{*}}{tag}")
    return add(parent, tag) if child is None else child


def head_of(page: Element) -> Element:
    head = part_of(page, "head")
    if head.getprevious() is not None:
        page.insert(0, head)
    return head


def remove(element: Element) -> None:
    """Take out an element that stands where no text does."""
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def link(base: str, name: str) -> str:
    """How the member `base` refers to the member `name`."""
    return quote(posixpath.relpath(f"/{name}", posixpath.dirname(f"/{base}")))


def serialize(root: Element) -> bytes:
    doctype = "<!DOCTYPE html>\n" if tag_of(root) == "html" else ""
    markup = etree.tostring(root, encoding="unicode")
    return f'<?xml version="1.0" encoding="utf-8"?>\n{doctype}{markup}\n'.encode()


def in_namespace(root: Element, namespace: str) -> Element:
    """The tree or, where it was read as HTML or lacks its namespace, a copy with the same text."""
    if str(root.tag).startswith("{"):
        return root
    copies: dict[Element | None, Element] = {}
    for element in root.iter("*"):
        parent = copies.get(element.getparent())
        if parent is None:
            copy = etree.Element(f"{{{namespace}}}{tag_of(root)}", nsmap={None: namespace})
        else:
            copy = _add_copy(parent, element)
        for key, value in element.items():
            if name := _qualified(key):
                copy.set(name, _as_text(value) or "")
        copy.text, copy.tail = _as_text(element.text), _as_text(element.tail)
        copies[element] = copy
    return copies[root]


def _add_copy(parent: Element, element: Element) -> Element:
    tag = tag_of(element)
    if foreign := _FOREIGN_ROOTS.get(tag):
        return etree.SubElement(parent, f"{{{foreign}}}{tag}", nsmap={None: foreign})
    if str(element.tag).startswith(("{", "dc:", "epub:")) and (
        name := _qualified(str(element.tag))
    ):
        return etree.SubElement(parent, name)
    return add(parent, tag if _NAME.fullmatch(tag) else "span")


def _qualified(name: str) -> str:
    """A name as lxml spells it, or "" if XML has no place for it."""
    if name.startswith("{") and "}" in name:
        return name
    prefix, _, local = name.rpartition(":")
    if not _NAME.fullmatch(local) or local == "xmlns" or (prefix and prefix not in PREFIXES):
        return ""
    return f"{{{PREFIXES[prefix]}}}{local}" if prefix else _MIXED_CASE.get(local, local)


def _as_text(text: str | None) -> str | None:
    """Each character that XML forbids gives way to an unseen one, so that offsets still hold."""
    return text and _NOT_XML.sub(lambda found: " " if found[0].isspace() else "\u2060", text)


# Reading systems that parse pages as HTML know these attributes by their usual prefixes alone.
for _prefix, _namespace in PREFIXES.items():
    etree.register_namespace(_prefix, _namespace)
