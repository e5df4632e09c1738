"""Finds the ruby readings that must be spoken, because their base is a picture or is missing."""

from itertools import groupby

from audiobook.readers.html.markup import Element, tag_of, text_of

_READING_TAGS = ("rt", "rtc", "rp")
_PICTURE_TAGS = ("{*}img", "{*}svg", "{*}object")
_MISSING_CHARACTER = frozenset("〓※□\ufffd")


def swap_unreadable_bases(root: Element) -> None:
    """Make such a reading the text, and its base the part left out. No text moves."""
    for ruby in list(root.iter("{*}ruby")):
        _wrap_bare_text(ruby)
        base: list[Element] = []
        for is_reading, group in groupby(list(ruby), lambda part: tag_of(part) in _READING_TAGS):
            parts = list(group)
            if not is_reading:
                base = parts
            elif _is_unreadable(base) and any(map(str.isalnum, "".join(map(text_of, parts)))):
                for part in base:
                    part.tag = "rt"
                for reading in (inner for part in parts for inner in part.iter("{*}rt", "{*}rtc")):
                    reading.tag = "span"


def _wrap_bare_text(ruby: Element) -> None:
    for child in list(ruby):
        if child.tail and child.tail.strip():
            base = ruby.makeelement("rb")
            base.text, child.tail = child.tail, None
            child.addnext(base)
    if ruby.text and ruby.text.strip():
        ruby.insert(0, ruby.makeelement("rb"))
        ruby[0].text, ruby.text = ruby.text, None


def _is_unreadable(base: list[Element]) -> bool:
    text = "".join(map(text_of, base))
    has_picture = any(next(part.iter(*_PICTURE_TAGS), None) is not None for part in base)
    # Private-use characters, which only the book's own font can show, are not printable.
    is_missing = not text or not text.isprintable() or not _MISSING_CHARACTER.isdisjoint(text)
    return has_picture or is_missing
