"""Reads an OpenDocument text."""

import re
from pathlib import Path
from typing import BinaryIO

from lxml import etree

from audiobook.errors import BookError
from audiobook.manuscript import Manuscript, Reason
from audiobook.readers.html.markup import Element, attributes_of, tag_of
from audiobook.readers.office import read_source
from audiobook.readers.office.looks import Look, Purpose, purpose_of_style
from audiobook.readers.office.source import Parts, Source, locked, properties_in

_PROPERTIES = {
    "title": ["title"],
    "author": ["initial-creator", "creator"],
    "description": ["description"],
}
_MARGINS = [f"{{*}}{at}{on}" for at in ("header", "footer") for on in ("", "-left", "-first")]
_SHAPES = [f"{{*}}{shape}" for shape in ("custom-shape", "rect", "ellipse", "circle", "polygon")]
_PURPOSES = {
    **dict.fromkeys(("table-of-content", "illustration-index", "table-index"), Purpose.CONTENTS),
    "alphabetical-index": Purpose.INDEX,
    "ruby-text": Purpose.RUBY,
}
_HOLD_TEXT = ("p", "h", "span", "a", "ruby-base", "ruby-text")
_SIZE = re.compile(r"([0-9]{1,4}(?:\.[0-9]+)?)(pt|%)")
_RAISED = re.compile(r"super|[1-9]")
_DEEPEST_INHERITANCE = 20  # styles, which may also be based on each other in a ring

Styles = dict[tuple[bool, str], Element]  # by whether it is a paragraph's, and its name


def read(path: Path, file: BinaryIO) -> Manuscript:
    parts = Parts(path, file)
    manifest = parts.parse("META-INF/manifest.xml")
    is_sealed = parts.archive.find("encrypted-package")
    if is_sealed or manifest.find(".//{*}encryption-data") is not None:
        raise locked(path)
    content, common = parts.parse("content.xml"), parts.parse("styles.xml")
    body = content.find("{*}body/{*}text")
    if body is None:
        raise BookError(
            f"{path} holds no text document. If the book is inside it, unpack it first."
        )
    asides = [
        *_paragraphs_in(common, Reason.RUNNING_HEADS, *_MARGINS),
        *_paragraphs_in(body, Reason.COMMENTS, "{*}annotation"),
        *_paragraphs_in(body, Reason.DELETED, "{*}deletion"),
    ]
    etree.strip_elements(body, "{*}annotation", "{*}tracked-changes", with_tail=False)
    styles = {
        (attributes.get("family") == "paragraph", attributes.get("name", "")): style
        for root in (common, content)
        for style in root.iter("{*}style")
        if (attributes := attributes_of(style)).get("family") in ("paragraph", "text")
    }
    _frame_shapes(body)
    _mark_looks(body, Look(), styles)
    properties = properties_in(parts.parse("meta.xml"), _PROPERTIES)
    return read_source(path, Source("odt", parts.pack(), properties, asides))


def _paragraphs_in(root: Element, reason: Reason, *tags: str) -> list[tuple[Reason, str]]:
    return [
        (reason, "".join(paragraph.itertext()))
        for element in root.iter(*tags)
        for paragraph in element.iter("{*}p", "{*}h")
    ]


def _frame_shapes(body: Element) -> None:
    """anydoc runs a shape's text into the sentence around it, but sets a text box's apart."""
    for shape in list(body.iter(*_SHAPES)):
        drawing = f"{{{etree.QName(shape).namespace}}}"
        box = etree.Element(f"{drawing}text-box")
        box.extend(shape.iterchildren("{*}p", "{*}h", "{*}list"))
        shape.tag = f"{drawing}frame"
        shape.insert(0, box)


def _mark_looks(element: Element, look: Look, styles: Styles) -> None:
    tag, attributes = tag_of(element), attributes_of(element)
    is_paragraph = tag in ("p", "h")
    if tag in ("note", "frame"):
        look = Look(is_hidden=look.is_hidden)
    elif tag == "section" and attributes.get("display") == "none":
        look = look._replace(is_hidden=True)
    look = look._replace(purpose=_PURPOSES.get(tag, look.purpose))
    if tag in _HOLD_TEXT:
        look = _styled(look, (is_paragraph, attributes.get("style-name", "")), styles)
        element.text = _marked(element.text, look)
    for child in element:
        _mark_looks(child, look, styles)
        if tag in _HOLD_TEXT:
            child.tail = _marked(child.tail, look)


def _marked(text: str | None, look: Look) -> str | None:
    return text and look.mark + text


def _styled(look: Look, key: tuple[bool, str], styles: Styles, depth: int = 0) -> Look:
    if key not in styles or depth > _DEEPEST_INHERITANCE:
        return look
    style, (is_paragraph, name) = styles[key], key
    purpose = look.purpose or purpose_of_style(name)
    parent = attributes_of(style).get("parent-style-name", "")
    look = _styled(look, (is_paragraph, parent), styles, depth + 1)
    # Only an automatic style, which is formatting done by hand, is the same style as its parent.
    if purpose or next(style.iterancestors("{*}automatic-styles"), None) is None:
        look = look._replace(purpose=purpose)
    for settings in map(attributes_of, style.iterchildren("{*}text-properties")):
        if size := _SIZE.fullmatch(settings.get("font-size", "")):
            unit = 2 if size[2] == "pt" else look.half_points / 100
            look = look._replace(half_points=round(float(size[1]) * unit))
        if "text-position" in settings:
            look = look._replace(is_raised=bool(_RAISED.match(settings["text-position"])))
        if "display" in settings:
            look = look._replace(is_hidden=settings["display"] == "none")
    return look
