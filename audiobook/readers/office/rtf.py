"""Reads a Rich Text Format document."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from audiobook.errors import BookError
from audiobook.manuscript import Manuscript
from audiobook.readers.decoding import MEBIBYTE
from audiobook.readers.html.markup import check_tag_count
from audiobook.readers.office import parse, read_source
from audiobook.readers.office.looks import Look, Purpose, purpose_of_style
from audiobook.readers.office.source import Source

MAX_FILE_BYTES = 256 * MEBIBYTE  # Pictures are written out as text, at twice their size.

_DEEPEST_GROUP = 1000
_TOKEN = re.compile(
    r"(?:\\\*\s*)?\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?"
    r"|(?P<brace>[{}])|[\r\n]+|(?P<text>\\'..|\\[^\r\n]|[^\\{}\r\n]+)|\\[\r\n]?"
)
_WORDS_OF_TEXT = {
    *("u", "tab", "line", "emdash", "endash", "emspace", "enspace", "bullet"),
    *("lquote", "rquote", "ldblquote", "rdblquote"),
}
# Groups that hold no running text. So does one that starts with \*, unless it is a note or a box.
_WITHOUT_TEXT = {
    *("fonttbl", "colortbl", "stylesheet", "info", "pict", "listtext", "pntext", "sp", "fldinst"),
    *("xe", "tc"),
}
_TEXT_BOXES = {"shptxt", "dptxbxtext"}
# anydoc passes over these groups, so they are given to it as footnotes.
_MARGINS = {
    **{f"{at}{on}": Purpose.HEADER for at in ("header", "footer") for on in ("", "l", "r", "f")},
    "annotation": Purpose.COMMENT,
}
_STYLE = re.compile(r"\{\\s(\d{1,10})(?:\\[a-zA-Z]++-?\d*+|\\\*|\s|\{[^{}]*+\})*+([^;{}\\]*+);")
_HEADING_STYLE = re.compile(r"heading ([1-9])", re.IGNORECASE)
_PROPERTIES = {"title": "title", "author": "author", "description": "doccomm"}
_GROUP_TEXT = r"((?:[^{}\\]|\\.){0,9999}+)\}"
_WORD_ART = re.compile(rf"\\sn gtextUNICODE\}}\s*\{{\\sv{_GROUP_TEXT}")
_CODE_PAGE = re.compile(r"\\ansicpg\d+")


def read(path: Path, file: BinaryIO) -> Manuscript:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise BookError(
            f"{path} is over the limit of {MAX_FILE_BYTES // MEBIBYTE} MiB for an RTF. "
            "Save it as DOCX."
        )
    text = file.read().removeprefix(b"\xef\xbb\xbf").lstrip().decode("latin-1")
    if not text.startswith("{\\rtf"):
        raise BookError(f"{path} is not an RTF file. Open it, and save it as one.")
    check_tag_count(path, text.count("\\") + text.count("{"))
    marked = "".join(_Marker(path, text).pieces())
    return read_source(path, Source("rtf", marked.encode("latin-1"), _properties(path, text)))


def _properties(path: Path, text: str) -> dict[str, str]:
    """anydoc decodes each value, as the text of a document of its own."""
    code_page = found[0] if (found := _CODE_PAGE.search(text)) else ""
    properties = {}
    for name, word in _PROPERTIES.items():
        if value := re.search(rf"\{{\\{word}\b{_GROUP_TEXT}", text):
            document = f"{{\\rtf1\\ansi{code_page} {value[1]}\\par}}".encode("latin-1")
            blocks = parse(path, Source("rtf", document, {})).blocks
            inlines = (inline for block in blocks for inline in block.content or ())
            properties[name] = "".join(inline.text or "" for inline in inlines).strip()
    return properties


@dataclass
class _Group:
    look: Look
    has_text: bool = True
    margin: Purpose = Purpose.TEXT
    style: Purpose = Purpose.TEXT
    is_deleted: bool = False
    is_shape: bool = False


class _Marker:
    """Copies a document, with a mark wherever the look of its text may have changed."""

    def __init__(self, path: Path, text: str) -> None:
        self._path, self._text = path, text
        styles = {int(number): name for number, name in _STYLE.findall(text)}
        self._heading_levels = {
            number: int(level[1])
            for number, name in styles.items()
            if (level := _HEADING_STYLE.fullmatch(name))
        }
        self._purposes = {number: purpose_of_style(name) for number, name in styles.items()}
        self._groups = [_Group(Look())]
        self._marked: Look | None = None
        self._word_art = ""
        self._at = 0

    def pieces(self) -> Iterator[str]:
        while token := _TOKEN.match(self._text, self._at):
            self._at = token.end()
            if token["text"] or token["word"] in _WORDS_OF_TEXT:
                yield self._mark() + token[0]
            elif token["word"]:
                yield self._follow_word(token)
            else:
                yield self._follow_brace(token["brace"]) if token["brace"] else token[0]
        if len(self._groups) > 1:
            raise self._damaged("the file is cut off")

    def _damaged(self, cause: str) -> BookError:
        return BookError(f"{self._path} is damaged: {cause}. Download or export it again.")

    def _mark(self) -> str:
        group = self._groups[-1]
        purpose = group.margin or (Purpose.DELETED if group.is_deleted else group.style)
        look = group.look._replace(purpose=purpose) if purpose else group.look
        if not group.has_text or look == self._marked:
            return ""
        self._marked = look
        units = memoryview(look.mark.encode("utf-16")).cast("h")[1:]
        return f"{{\\uc0\\u{units[0]}\\u{units[1]} }}"

    def _follow_brace(self, brace: str) -> str:
        self._marked = None
        if brace == "{":
            self._groups.append(replace(self._groups[-1], is_shape=False))
            if len(self._groups) > _DEEPEST_GROUP:
                raise self._damaged("its groups are nested too deeply")
        elif len(self._groups) > 1 and self._groups.pop().is_shape and self._word_art:
            text, self._word_art = self._word_art, ""
            return f"}}{self._mark()}{{ {text} }}"
        return brace

    def _follow_word(self, token: re.Match[str]) -> str:
        group, word, number = self._groups[-1], token["word"], int(token["number"] or 1)
        if word in _MARGINS:
            group.margin, group.has_text = _MARGINS[word], True
            return "\\footnote "
        if word in _TEXT_BOXES:
            group.has_text = True
            return f"{token[0]}\\par "  # or its first word would join the word before the box
        if word == "bin":
            self._at += max(number, 0)
            return self._text[token.start() : self._at]
        if word in _WITHOUT_TEXT or token[0].startswith("\\*"):
            group.has_text = word == "footnote"
        elif word == "shp":
            group.is_shape = True
        elif word == "sn" and (art := _WORD_ART.match(self._text, token.start())):
            self._word_art = art[1]
        elif word in ("par", "cell", "nestcell", "sect"):
            self._marked = None
        else:
            _format(group, word, number, self._purposes)
        if word == "s" and number in self._heading_levels:  # anydoc goes by the level alone.
            return f"{token[0]}\\outlinelevel{self._heading_levels[number] - 1} "
        return token[0]


def _format(group: _Group, word: str, number: int, purposes: dict[int, Purpose]) -> None:
    match word:
        case "plain":
            group.look, group.is_deleted = Look(), False
        case "fs":
            group.look = group.look._replace(half_points=number)
        case "v":
            group.look = group.look._replace(is_hidden=bool(number))
        case "super" | "nosupersub":
            group.look = group.look._replace(is_raised=word == "super" and bool(number))
        case "deleted":
            group.is_deleted = bool(number)
        case "s" | "pard":
            group.style = purposes.get(number, Purpose.TEXT) if word == "s" else Purpose.TEXT
