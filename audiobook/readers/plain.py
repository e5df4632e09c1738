"""Reads a plain text or Markdown file into a manuscript, by way of HTML."""

import html
import re
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from audiobook.book import PLAIN_SUFFIXES, Metadata
from audiobook.errors import BookError
from audiobook.manuscript import Manuscript, narrated
from audiobook.readers.decoding import decode, is_binary
from audiobook.readers.epub.archive import check_document_size, resolve
from audiobook.readers.header import fields_of, split_front_matter, text_header
from audiobook.readers.html.extraction import Extractor
from audiobook.readers.html.markup import Element, MarkupError, parse_html
from audiobook.readers.html.styles import StyleSheet
from audiobook.readers.html.traits import TAGS_WITHOUT_TEXT
from audiobook.structure.keywords import reads_as_prose
from audiobook.structure.numbering import rank_of

_DOCUMENT = "text"
_UNSEEN = re.compile(r"[\0\ufeff]|\x1b\[[\d;]*m")  # the last is a terminal's colour
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_WIDEST_WRAP = 132


def is_plain(path: Path) -> bool:
    return path.suffix.lower() in PLAIN_SUFFIXES


def read_plain(path: Path, file: BinaryIO) -> Manuscript:
    root, header = read_as_page(path, file)
    manuscript = Manuscript(_metadata(path, header))
    Extractor(manuscript, _DOCUMENT, StyleSheet(), resolve).extract(root)
    text_passages = narrated(manuscript.passages)
    titles = [passage for passage in text_passages if passage.level == 1]
    opens_with_its_title = titles and titles == text_passages[:1] and not rank_of(titles[0].text)
    if _is_markdown(path) and opens_with_its_title and manuscript.metadata.title == path.stem:
        manuscript.metadata = replace(manuscript.metadata, title=titles[0].text)
    return manuscript


def read_as_page(path: Path, file: BinaryIO) -> tuple[Element, str]:
    """The file as HTML, and the header in which it may name the book."""
    text = _read(path, file)
    page, header = (
        _render_markdown(text) if _is_markdown(path) else (_text_to_html(text), text_header(text))
    )
    try:
        root = parse_html(f"<body>{page}")
    except MarkupError as error:
        raise BookError(f"{path} cannot be read: {error}. Mend the HTML in it.") from error
    # A writer may have meant <title> or <template> as something else, so their text is listed.
    for element in list(root.iter(*TAGS_WITHOUT_TEXT)):
        element.tag = "span"
        element.attrib.clear()
        element.set("hidden", "")
    return root, header


def _is_markdown(path: Path) -> bool:
    return path.suffix.lower() != ".txt"


def _render_markdown(text: str) -> tuple[str, str]:
    """The HTML, and the front matter."""
    from audiobook.readers.markdown import render_markdown  # only Markdown books pay for the import

    header, text = split_front_matter(text)
    return f"<pre hidden>{html.escape(header)}</pre>{render_markdown(text)}", header


def _read(path: Path, file: BinaryIO) -> str:
    check_document_size(str(path), path.stat().st_size)
    data = file.read()
    text = _UNSEEN.sub("", decode(data))
    if is_binary(text) or data.startswith((b"PK\x03\x04", b"%PDF", b"{\\rtf")):
        raise BookError(f"{path} is not plain text. Save it as text, or give it its right suffix.")
    return "\n".join(text.splitlines()) + "\n"


def _metadata(path: Path, header: str) -> Metadata:
    """`header` may name the book in lines such as "Title: ...", as Gutenberg's and YAML do."""
    fields = fields_of(header)
    return Metadata(
        title=fields.get("title") or path.stem,
        authors=(fields["author"],) if fields.get("author") else (),
        language=fields.get("lang") or fields.get("language", ""),
    )


def _text_to_html(text: str) -> str:
    width = _wrap_width(text)
    groups = [
        group.split("\n") for group in re.split(r"\n\s*\n", text.strip("\n")) if group.strip()
    ]
    return "".join(_group_to_html(lines, width) for lines in groups)


def _wrap_width(text: str) -> int | None:
    """The column at which the lines were wrapped, or None if each paragraph is one line."""
    lines = [line.rstrip() for line in text.split("\n") if line.strip()]
    if not lines:
        return None
    width = sorted(map(len, lines))[len(lines) * 9 // 10]
    full = [line for line in lines if len(line) > 0.8 * width]
    end_in_mid_sentence = sum(not reads_as_prose(line) for line in full)
    is_wide = width >= 38 or (width >= 19 and " " not in full[0].strip())  # or is CJK
    return (
        width if is_wide and width <= _WIDEST_WRAP and end_in_mid_sentence > len(full) / 3 else None
    )


def _group_to_html(lines: list[str], width: int | None) -> str:
    """Lines with no blank one between them: a paragraph, several paragraphs or a stanza."""
    if len(lines) > 1 and len(lines[0]) < 80 and _UNDERLINE.fullmatch(lines[1].strip()):
        level = 1 if "=" in lines[1] else 2
        return f"<h{level}>{html.escape(lines[0])}</h{level}>" + _group_to_html(lines[2:], width)
    joined: list[list[str]] = []
    for line in lines:
        if joined and _runs_on(joined[-1][-1], line, width):
            joined[-1].append(line)
        else:
            joined.append([line])
    paragraphs = [html.escape("\n".join(parts)) for parts in joined]
    is_stanza = len(joined) == len(lines) and all(len(line.strip()) < 70 for line in lines)
    is_stanza &= len(lines) < 60 and not all(map(reads_as_prose, lines[1:]))
    return f"<p>{('<br>' if is_stanza else '</p><p>').join(paragraphs)}</p>"


def _runs_on(line: str, following: str, width: int | None) -> bool:
    """Whether a line ends only because the next word did not fit on it."""
    if width is None:
        return False
    if not reads_as_prose(line) and following.lstrip()[:1].islower():
        return True
    next_word = following.split()[0] if " " in following.strip() else following.strip()[:12]
    starts_a_paragraph = _indent(following) > _indent(line) and reads_as_prose(line)
    return len(line.rstrip()) + 1 + len(next_word) > 0.85 * width and not starts_a_paragraph


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
