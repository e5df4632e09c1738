"""Finds the formulae in a page: MathML, TeX that waits for MathJax, and pictures of TeX."""

import re
from html import escape

from lxml import etree

from audiobook.manuscript import Formula
from audiobook.readers.html.markup import Element, attributes_of, tag_of, text_of
from audiobook.readers.html.traits import BLOCK_TAGS, TAGS_WITHOUT_TEXT

_DELIMITED_TEX = re.compile(
    r"\s*(?:\\\((.+)\\\)|\\\[(.+)\\\]|\$\$(.+)\$\$|\$(.+)\$|(\\begin\{.+\}))\s*", re.DOTALL
)
_TEX_COMMAND = re.compile(r"\\[a-zA-Z]{2}|[_^]\{")
# Alternative text that only says that there is a formula.
_PLACEHOLDER = re.compile(
    r"(?:no )?(?:math\w*|equation|formula|image|alt\w* ?text)(?: [\d.]+| not available)?|.*\.\w{3}",
    re.IGNORECASE,
)
_WORDS = re.compile(r"[^\W\d_]{3} |\s[^\W\d_]{3}|[\u3040-\u9fff]")
_DEEPEST_LEVEL = 60  # of MathML that is passed on; no formula in print comes near it


def prefer_mathml(root: Element) -> None:
    """Where an epub:switch offers MathML or else a picture, take the MathML. No text moves."""
    for switch in root.iter("{*}switch"):
        case, default = switch.find("{*}case/{*}math/.."), switch.find("{*}default")
        if case is not None and default is not None and not text_of(default):
            case.tag = "span"
            for picture in default.iter("{*}img"):
                picture.set("alt", "")


def mathml_formula(math: Element) -> Formula | None:
    """None where it holds text outside MathML's own elements, as after a `<math>` in a story."""
    if not len(math) and not math.get("alttext"):
        return None
    for element in math.iter("*"):
        has_stray_text = element is not math and (element.tail or "").strip()
        if has_stray_text or tag_of(element) in BLOCK_TAGS or (math.text or "").strip():
            return None
    notes = [note for note in math.iter("*") if tag_of(note) == "annotation"]
    typed = [text_of(note) for note in notes if "tex" in note.get("encoding", "").lower()]
    described = _described(attributes_of(math).get("alttext", ""))
    sources = (_bare_mathml(math), *typed, *described.sources)
    return Formula(sources, described.description, " ".join(_tokens(math)) or described.printed)


def typed_formula(text: str) -> Formula | None:
    """For a text node of an element whose class says that it holds mathematics."""
    if not (tex := _DELIMITED_TEX.fullmatch(text)):
        return None
    source = tex[tex.lastindex or 1]
    return Formula((source,), "", " ".join(source.split()))


def pictured_formula(alt: str, is_marked: bool) -> Formula | None:
    """`is_marked` says whether the picture's class, or one around it, says mathematics."""
    if not (is_marked or _TEX_COMMAND.search(alt)):
        return None
    formula = typed_formula(alt) or _described(alt)
    return formula if formula.printed else None


def _described(text: str) -> Formula:
    """Alternative text is TeX as often as it is words."""
    text = " ".join(text.split())
    if not text or _PLACEHOLDER.fullmatch(text):
        return Formula((), "", "")
    is_words = _WORDS.search(text) and not re.search(r"[\\_^]", text)
    return Formula((), text, text) if is_words else Formula((text,), "", text)


def _tokens(math: Element) -> list[str]:
    tokens = []
    walk = etree.iterwalk(math, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            tokens.append(None if element is math else element.tail)
        elif tag_of(element) in TAGS_WITHOUT_TEXT:
            walk.skip_subtree()
        else:
            tokens.append(element.text)
    return [word for token in tokens for word in (token or "").split()]


def _bare_mathml(element: Element, level: int = 0) -> str:
    """Without prefixes, which differ from book to book, and without annotations."""
    if (tag := tag_of(element)) in TAGS_WITHOUT_TEXT:
        return ""
    attributes = "".join(
        f' {name}="{escape(value)}"'
        for name, value in attributes_of(element).items()
        if name not in ("xmlns", "alttext")
    )
    if level > _DEEPEST_LEVEL:
        return f"<mtext>{escape(' '.join(_tokens(element)), quote=False)}</mtext>"
    content = escape(element.text or "", quote=False)
    content += "".join(_bare_mathml(child, level + 1) for child in element)
    return f"<{tag}{attributes}>{content}</{tag}>"
