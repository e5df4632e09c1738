"""Reads a plain text file into a manuscript, by way of HTML."""

import html
import re
from pathlib import Path
from typing import BinaryIO

from audiobook.manuscript import Manuscript, columns
from audiobook.readers.decoding import read_text
from audiobook.readers.header import metadata_of, text_header
from audiobook.readers.html import read_html
from audiobook.structure.keywords import reads_as_prose

_UNDERLINE = re.compile(r"={3,}|-{3,}")
_WIDEST_WRAP = 132  # columns
_NARROWEST_WRAP = 38  # columns, of which a Chinese or Japanese character takes two
_FULL_LINE_SHARE = 0.8  # of the wrap width
_OVERFLOW_SHARE = 0.85  # of the wrap width, for a line with the next word added
_HEADING_COLUMNS = 80
_VERSE_COLUMNS = 70
_STANZA_LINES = 60


def read(path: Path, file: BinaryIO) -> Manuscript:
    text = read_text(path, file)
    return read_html(path, _text_to_html(text), metadata_of(path, text_header(text)))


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
    full = [line for line in lines if len(line) > _FULL_LINE_SHARE * width]
    end_in_mid_sentence = sum(not reads_as_prose(line) for line in full)
    is_cjk = 2 * width >= _NARROWEST_WRAP and " " not in full[0].strip()
    is_wide = width >= _NARROWEST_WRAP or is_cjk
    is_wrapped = is_wide and width <= _WIDEST_WRAP and end_in_mid_sentence > len(full) / 3
    return width if is_wrapped else None


def _group_to_html(lines: list[str], width: int | None) -> str:
    """Lines with no blank one between them: a paragraph, several paragraphs or a stanza."""
    is_underlined = len(lines) > 1 and _UNDERLINE.fullmatch(lines[1].strip())
    if is_underlined and len(lines[0]) < _HEADING_COLUMNS and not _stands_apart(lines[0]):
        level = 1 if "=" in lines[1] else 2
        return f"<h{level}>{html.escape(lines[0])}</h{level}>" + _group_to_html(lines[2:], width)
    joined: list[list[str]] = []
    for line in lines:
        if joined and _runs_on(joined[-1][-1], line, width):
            joined[-1].append(line)
        else:
            joined.append([line])
    paragraphs = [html.escape("\n".join(parts)) for parts in joined]
    are_short = all(columns(line.strip()) < _VERSE_COLUMNS for line in lines)
    is_stanza = len(joined) == len(lines) and are_short
    is_stanza &= len(lines) < _STANZA_LINES and not all(map(reads_as_prose, lines[1:]))
    is_stanza &= not any(map(_stands_apart, lines))
    return f"<p>{('<br>' if is_stanza else '</p><p>').join(paragraphs)}</p>"


def _runs_on(line: str, following: str, width: int | None) -> bool:
    """Whether a line ends only because the next word did not fit on it."""
    if width is None or _stands_apart(line) or _stands_apart(following):
        return False
    if not reads_as_prose(line) and following.lstrip()[:1].islower():
        return True
    next_word = following.split()[0] if " " in following.strip() else following.strip()[:12]
    starts_a_paragraph = _indent(following) > _indent(line) and reads_as_prose(line)
    overflows = len(line.rstrip()) + 1 + len(next_word) > _OVERFLOW_SHARE * width
    return overflows and not starts_a_paragraph


def _stands_apart(line: str) -> bool:
    """True of a rule, and of the notes with which Aozora Bunko marks a new page or a heading."""
    return line.startswith(("［＃", "-" * 10))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
