"""Tells the "Title: ..." lines that name a text or Markdown book from such lines in its story."""

import re
from itertools import takewhile
from pathlib import Path

from audiobook.book import Metadata
from audiobook.structure.keywords import GUTENBERG_START, reads_as_prose
from audiobook.structure.numbering import rank_of

_LONGEST_HEADER = 3000  # characters
_LONGEST_TITLE_WORDS = 12
_FIELD = re.compile(r"^([^\W\d][\w -]{0,30}?) ?:[ \t]*(.*)", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(\w[\w-]*:.*?\n)(?:---|\.\.\.)[ \t]*\n", re.DOTALL)
_YAML_LINE = re.compile(r"$|[\s#\]}]|- |\w[\w -]*:")
_BOOK_FIELD = re.compile(
    r"(sub)?title|authors?|lang(uage)?|translator|illustrator|editor|publisher|published|series"
    r"|(release )?date|year|copyright|rights|licen[cs]e|isbn|genre|tags|keywords|description"
    r"|summary|source|cover"
)


def split_front_matter(text: str) -> tuple[str, str]:
    """A Markdown file's YAML and the rest. A story may also open between two rules."""
    found = _FRONT_MATTER.match(text)
    if found and all(map(_YAML_LINE.match, found[1].splitlines())):
        has_yaml_keys = not any(name[0].isupper() for name, _ in _FIELD.findall(found[1]))
        if has_yaml_keys or _names_a_book(found[1]):
            return found[1], text[found.end() :]
    return "", text


def text_header(text: str) -> str:
    """The opening lines of a text file, if they name the book."""
    lines = text[:_LONGEST_HEADER].strip().split("\n")
    if "project gutenberg" in text[:_LONGEST_HEADER].lower():
        return "\n".join(takewhile(lambda line: not GUTENBERG_START.search(line), lines))
    opening = "\n".join(takewhile(_may_precede_the_story, lines))
    return opening if _names_a_book(opening) else ""


def metadata_of(path: Path, header: str) -> Metadata:
    fields = _fields_of(header)
    return Metadata(
        title=fields.get("title") or path.stem,
        authors=(fields["author"],) if fields.get("author") else (),
        language=fields.get("lang") or fields.get("language", ""),
    )


def _fields_of(header: str) -> dict[str, str]:
    """The first value of each field, by its name in lower case."""
    fields = reversed(_FIELD.findall(header))
    return {name.lower(): value.strip("\"'[] \t") for name, value in fields}


def _may_precede_the_story(line: str) -> bool:
    is_prose = len(line.split()) > _LONGEST_TITLE_WORDS or reads_as_prose(line.rstrip("?! "))
    is_title = not is_prose or line.isupper() or line.istitle()
    return not rank_of(line.strip()) and bool(is_title or _FIELD.match(line))


def _names_a_book(header: str) -> bool:
    """A story may open with a form that has a title, but it has other fields and no author."""
    names = _fields_of(header).keys()
    if {"title", "author"} <= names:
        return True
    is_in_place = "author" in names or bool(_FIELD.match(header))
    return is_in_place and all(map(_BOOK_FIELD.fullmatch, names))
