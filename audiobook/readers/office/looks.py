"""Carries the look of text through anydoc, as one private-use character before each run."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from typing import NamedTuple

_FIRST_MARK = 0x100000  # Unicode's last plane, which is all for private use
_SIZES = 256
_MARK = re.compile("([\U00100000-\U00101fff])")


class Purpose(IntEnum):
    TEXT = 0
    TITLE = 1
    CONTENTS = 2
    INDEX = 3
    HEADER = 4
    COMMENT = 5
    DELETED = 6
    RUBY = 7


class Look(NamedTuple):
    half_points: int = 24
    is_hidden: bool = False
    is_raised: bool = False
    purpose: Purpose = Purpose.TEXT

    @property
    def mark(self) -> str:
        flags = self.purpose << 2 | self.is_hidden << 1 | self.is_raised
        return chr(_FIRST_MARK + flags * _SIZES + min(max(self.half_points, 1), _SIZES - 1))


def split_by_look(text: str, look: Look) -> Iterator[tuple[Look, str]]:
    """The stretches of a marked text. `look` holds until its first mark."""
    opening, *rest = _MARK.split(text)
    yield look, opening
    yield from zip(map(_look_of, rest[::2]), rest[1::2], strict=True)


def purpose_of_style(name: str) -> Purpose:
    """Files name the built-in styles in English, whatever the language of the program."""
    name = name.lower().replace("_20_", " ")
    if re.fullmatch(r"(toc|contents) ?(\d+|heading)|table of figures", name):
        return Purpose.CONTENTS
    return Purpose.TITLE if name == "title" else Purpose.TEXT


@cache
def _look_of(mark: str) -> Look:
    flags, half_points = divmod(ord(mark) - _FIRST_MARK, _SIZES)
    return Look(half_points, bool(flags & 2), bool(flags & 1), Purpose(flags >> 2))
