"""Reads a Word document."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from audiobook.errors import BookError
from audiobook.manuscript import Manuscript, Reason
from audiobook.readers.html.markup import Element, attributes_of, member_key, tag_of
from audiobook.readers.office import read_source
from audiobook.readers.office.looks import Look, Purpose, purpose_of_style
from audiobook.readers.office.source import Parts, Source, properties_in

_PROPERTIES = {"title": ["title"], "author": ["creator"], "description": ["description"]}
_MARGINS = {
    "header": Reason.RUNNING_HEADS,
    "footer": Reason.RUNNING_HEADS,
    "comments": Reason.COMMENTS,
}
_FIELD_PURPOSES = {"TOC": Purpose.CONTENTS, "INDEX": Purpose.INDEX}
_DEEPEST_INHERITANCE = 20  # styles, which may also be based on each other in a ring
_OFF = ("0", "false", "off")


def read(path: Path, file: BinaryIO) -> Manuscript:
    parts = Parts(path, file)
    main = next((name for kind, name in _related(parts, "") if kind == "officeDocument"), "")
    document = parts.parse(main)
    if tag_of(document) != "document":
        raise BookError(
            f"{path} holds no Word document. If the book is inside it, unpack it first."
        )
    related = list(_related(parts, main))
    styles = _Styles(parts.parse(dict(related).get("styles", "")))
    asides = [
        (_MARGINS[kind], _text_in(paragraph, "t"))
        for kind, name in related
        if kind in _MARGINS
        for paragraph in parts.parse(name).iter("{*}p")
    ]
    notes = [parts.parse(name) for kind, name in related if kind in ("footnotes", "endnotes")]
    for root in (document, *notes):
        asides += [(Reason.DELETED, _text_in(cut, "delText")) for cut in root.iter("{*}del")]
        _join_drop_capitals(root)
        _mark_looks(root, styles)
    properties = properties_in(parts.parse("docProps/core.xml"), _PROPERTIES)
    return read_source(path, Source("docx", parts.pack(), properties, asides))


def _related(parts: Parts, name: str) -> Iterator[tuple[str, str]]:
    """The kind and the name of each part that a part refers to."""
    folder, base = posixpath.split(name)
    for link in parts.parse(posixpath.join(folder, "_rels", f"{base}.rels")):
        target = member_key(posixpath.join(folder, link.get("Target", "")))
        yield link.get("Type", "").rpartition("/")[2], target


def _text_in(element: Element, tag: str) -> str:
    return "".join(each.text or " " for each in element.iter(f"{{*}}{tag}", "{*}tab"))


def _value(element: Element | None, path: str) -> str | None:
    """The value of a setting, which is empty where it is merely present."""
    found = None if element is None else element.find(path)
    return None if found is None else attributes_of(found).get("val", "")


def _changed(look: Look, settings: Element | None) -> Look:
    for setting in () if settings is None else settings:
        tag = tag_of(setting)
        if tag in ("sz", "vanish", "vertalign"):
            value = attributes_of(setting).get("val", "")
            if tag == "vanish":
                look = look._replace(is_hidden=value not in _OFF)
            elif tag == "vertalign":
                look = look._replace(is_raised=value == "superscript")
            elif re.fullmatch(r"[0-9]{1,4}", value):
                look = look._replace(half_points=int(value))
    return look


class _Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {attributes_of(s).get("styleid"): s for s in root.iter("{*}style")}
        self._looks: dict[tuple[Look, str | None], Look] = {}
        self.default = _changed(Look(), root.find(".//{*}rPrDefault/{*}rPr"))

    def applied(self, look: Look, name: str | None, depth: int = 0) -> Look:
        if name is None or name not in self._styles or depth > _DEEPEST_INHERITANCE:
            return look
        if (look, name) not in self._looks:
            style = self._styles[name]
            base = self.applied(look, _value(style, "{*}basedOn"), depth + 1)
            purpose = purpose_of_style(_value(style, "{*}name") or "") or look.purpose
            self._looks[look, name] = _changed(base, style.find("{*}rPr"))._replace(purpose=purpose)
        return self._looks[look, name]


def _join_drop_capitals(root: Element) -> None:
    """Word keeps a drop capital in a paragraph of its own, before the rest of its word."""
    for frame in root.findall(".//{*}p/{*}pPr/{*}framePr"):
        capital = next(frame.iterancestors("{*}p"))
        rest = next(capital.itersiblings("{*}p"), None)
        if rest is not None and attributes_of(frame).get("dropcap") in ("drop", "margin"):
            start = int(rest.find("{*}pPr") is not None)
            rest[start:start] = capital.findall("{*}r")


def _mark_looks(root: Element, styles: _Styles) -> None:
    generated = _generated_runs(root)
    for run in root.iter("{*}r"):
        paragraph = next(run.iterancestors("{*}p"), None)
        texts = [text for text in run.iterchildren("{*}t") if text.text]
        # The runs of an equation have a namespace of their own, and are not marked.
        if not texts or paragraph is None or run.prefix != paragraph.prefix:
            continue
        settings = run.find("{*}rPr")
        look = styles.applied(styles.default, _value(paragraph, "{*}pPr/{*}pStyle") or "Normal")
        look = _changed(styles.applied(look, _value(settings, "{*}rStyle")), settings)
        look = look._replace(purpose=generated.get(run, look.purpose))
        for text in texts:
            text.text = f"{look.mark}{text.text}"


def _generated_runs(root: Element) -> dict[Element, Purpose]:
    """The runs of each contents or index. These are fields, which span paragraphs and nest."""
    generated: dict[Element, Purpose] = {}
    runs: list[Element] = []
    fields: list[tuple[int, Purpose | None]] = []  # those that are open, each with its first run
    for run in root.iter("{*}r"):
        runs.append(run)
        for part in run.iterchildren("{*}fldChar", "{*}instrText"):
            edge, words = attributes_of(part).get("fldchartype"), (part.text or "").split()
            if edge == "begin":
                fields.append((len(runs), None))
            elif fields and edge == "end":
                start, purpose = fields.pop()
                generated |= dict.fromkeys(runs[start:], purpose) if purpose else {}
            elif fields and words and words[0] in _FIELD_PURPOSES:
                fields[-1] = (fields[-1][0], _FIELD_PURPOSES[words[0]])
    return generated
