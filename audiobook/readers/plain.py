"""Reads a plain text file into a manuscript, by way of HTML."""

import html
import re
from pathlib import Path
from typing import BinaryIO

from audiobook.manuscript import Manuscript
from audiobook.readers.decoding import read_text
from audiobook.readers.header import metadata_of, text_header
from audiobook.readers.html import read_html
from audiobook.structure.keywords import reads_as_prose

_UNDERLINE = re.compile(r"={3,}|-{3,}")
_WIDEST_WRAP = 132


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
