"""Rewrites what XHTML 1.1 allows, and EPUB 3 does not, as HTML5 that looks the same."""

import re
from collections.abc import Iterator
from itertools import groupby

from lxml import etree

from audiobook.output.readalong.xml import PREFIXES, XHTML, add, head_of, part_of, remove
from audiobook.readers.html.markup import Element, attributes_of, tag_of

_TABLE_PARTS = "col colgroup tbody td tfoot th thead tr"
_TEXT_BLOCKS = "caption div h1 h2 h3 h4 h5 h6 p"
_PICTURES = "img object"

_OBSOLETE_ELEMENTS = {
    "acronym": ("abbr", ""),
    "big": ("span", "font-size: larger"),
    "center": ("div", "text-align: center"),
    "strike": ("s", ""),
    "tt": ("span", "font-family: monospace"),
}
# Tags, an attribute, and its meaning in CSS: `&` is the element, `@` the value and `@px` a length.
_OBSOLETE_ATTRIBUTES = (
    (f"{_TABLE_PARTS} {_TEXT_BLOCKS}", "align", "& { text-align: @ }"),
    (_TABLE_PARTS, "valign", "& { vertical-align: @ }"),
    (f"{_TABLE_PARTS} table hr {_PICTURES}", "width", "& { width: @px }"),
    (f"td th {_PICTURES}", "height", "& { height: @px }"),
    ("table", "cellspacing", "& { border-spacing: @px }"),
    ("table", "cellpadding", "& td, & th { padding: @px }"),
    ("table", "border", "& { border-width: @px }"),
    ("table", "rules", "& { border-collapse: collapse }"),
    ("table", "frame summary", ""),
    (_TABLE_PARTS, "char charoff axis", ""),
    ("td", "abbr scope", ""),
    ("a link script", "charset", ""),
    ("a", "coords shape rev", ""),
    ("area", "nohref", ""),
    ("img", "longdesc", ""),
    ("object", "archive classid codebase codetype declare standby", ""),
    ("param", "type valuetype", ""),
    ("html", "version", ""),
    ("head", "profile", ""),
    ("meta", "scheme", ""),
)
_RULES = {
    (tag, name): rule
    for tags, names, rule in _OBSOLETE_ATTRIBUTES
    for tag in tags.split()
    for name in names.split()
}
_PLAIN_VALUE = re.compile(r"[\w%.]+")
_XML_LANG = f"{{{PREFIXES['xml']}}}lang"
_TABLE_ORDER = {"caption": 0, "colgroup": 1, "thead": 2, "tfoot": 4}  # and rows at 3

# What the package has to declare about a page that holds these.
_PROPERTY_BY_TAG = {
    "form": "scripted", "math": "mathml", "script": "scripted", "svg": "svg", "switch": "switch",
}  # fmt: skip


def upgrade_page(root: Element, title: str) -> None:
    """The text nodes change, so mark the sentences first."""
    classes: dict[str, str] = {}  # by the rule that each stands for
    for element in root.iter(f"{{{XHTML}}}*"):
        for rule in filter(None, list(_modernise(element))):
            name = classes.setdefault(rule, f"epub2-{len(classes) + 1}")
            element.set("class", f"{element.get('class', '')} {name}".lstrip())
    for table in list(root.iter(f"{{{XHTML}}}table")):
        _arrange(table)
    head = head_of(root)
    for meta in head.findall("{*}meta[@http-equiv]"):
        remove(meta)
    if not ((element := part_of(head, "title")).text or "").strip():
        remove(element)
        add(head, "title", title)
    if classes:
        # First, so that the book's own styles still override them.
        rules = (rule.replace("&", f".{name}") for rule, name in classes.items())
        head.insert(0, add(head, "style", "\n".join(rules)))


def properties_of(root: Element) -> set[str]:
    properties = set()
    for element in root.iter("*"):
        properties.add(_PROPERTY_BY_TAG.get(tag_of(element), ""))
        if any(name.startswith("on") for name in attributes_of(element)):
            properties.add("scripted")
    return properties - {""}


def _modernise(element: Element) -> Iterator[str]:
    """Take away what is obsolete, and give the CSS rules that do the same."""
    tag = tag_of(element)
    if tag in _OBSOLETE_ELEMENTS:
        new_tag, style = _OBSOLETE_ELEMENTS[tag]
        element.tag = f"{{{XHTML}}}{new_tag}"
        yield style and f"& {{ {style} }}"
    if "lang" in element.attrib and _XML_LANG in element.attrib:
        element.set("lang", element.attrib[_XML_LANG])
    for name, value in element.items():
        rule = _RULES.get((tag, name))
        if rule is None or (tag in _PICTURES.split() and value.isdigit()):
            continue
        del element.attrib[name]
        if name == "border" and value != "0":
            element.set(name, "1")  # the one value that is left, and it draws the cells' lines
        if _PLAIN_VALUE.fullmatch(value):
            yield (rule if value.isdigit() else rule.replace("@px", "@")).replace("@", value)


def _arrange(table: Element) -> None:
    """HTML5 wants columns in a group, and the foot last."""
    for tag, group in groupby(list(table), key=tag_of):
        if tag == "col":
            etree.SubElement(table, f"{{{XHTML}}}colgroup").extend(list(group))
    table[:] = sorted(table, key=lambda part: _TABLE_ORDER.get(tag_of(part), 3))
