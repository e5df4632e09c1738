"""Finds a title that is printed twice, as where a site adds its own above the author's."""

import re
from itertools import takewhile
from typing import NamedTuple, Self

from audiobook.book import BlockKind
from audiobook.manuscript import Passage, Reason, narrated
from audiobook.structure.counting import value_of
from audiobook.structure.headings import is_heading_like
from audiobook.structure.keywords import gist, reads_as_prose
from audiobook.structure.numbering import Rank, numbering_of

_MOST_OPENING_LINES = 4  # a heading, and the lines among which it may come again
_LONGEST_TITLE_WORDS = 30
_PAGE_COUNT = re.compile(r"^\d+\. ")


class _Title(NamedTuple):
    rank: Rank | None
    number: int | str | None
    name: str

    @classmethod
    def of(cls, text: str) -> Self:
        # A site that counts its pages may put its own number before the author's.
        numbering = numbering_of(_PAGE_COUNT.sub("", text)) or numbering_of(text)
        if not numbering:
            return cls(None, None, gist(text))
        number = value_of(numbering.label) or gist(numbering.label)
        return cls(numbering.rank, number, gist(numbering.rest))

    def says(self, other: "_Title") -> bool:
        """Whether it holds all that another title does."""
        is_same_unit = self.rank == other.rank or (
            {self.rank, other.rank} == {Rank.CHAPTER, Rank.BARE} and bool(other.name)
        )
        has_number = other.number is None or (self.number == other.number and is_same_unit)
        return has_number and other.name in ("", self.name) and bool(other.name or other.number)


def leave_out_repeated_titles(passages: list[Passage]) -> None:
    lines = narrated(passages)
    for index, heading in enumerate(lines):
        if heading.kind is BlockKind.HEADING and not heading.left_out:
            _keep_the_fullest(heading, lines[index + 1 : index + _MOST_OPENING_LINES + 1])


def _keep_the_fullest(heading: Passage, following: list[Passage]) -> None:
    opening = takewhile(
        lambda line: line.words <= _LONGEST_TITLE_WORDS, following[:-1] or following
    )
    for place, line in enumerate(opening):
        if line.document != heading.document:
            return
        title, other = _Title.of(heading.text), _Title.of(line.text)
        is_repeated = title.says(other) or other.says(title)
        if line.left_out:
            continue
        if not is_repeated or _is_of_the_story(line, heading, following[place + 1 :]):
            if reads_as_prose(line.text) or line.kind is not BlockKind.HEADING:
                return
        elif title.says(other):
            line.left_out = Reason.REPEATED_TITLES
        else:
            heading.left_out, line.kind = Reason.REPEATED_TITLES, BlockKind.HEADING
            return


def _is_of_the_story(line: Passage, heading: Passage, after: list[Passage]) -> bool:
    """A story may open with the words of its title, and a poem is often named by its first line."""
    if line.kind is BlockKind.HEADING:  # but the first chapter of part "I" may be "I"
        return line.level != heading.level and _Title.of(line.text)[::2] == (Rank.BARE, "")
    if line.is_item:
        return True
    if numbering_of(line.text):
        return (
            not is_heading_like(line) and _Title.of(line.text).name != _Title.of(heading.text).name
        )
    is_a_sentence = reads_as_prose(line.text) and line.text[-1] != heading.text[-1]
    leads_into_verse = all(
        next_line.text[0].islower()
        or (next_line.words <= 2 * line.words and not next_line.text.endswith((*'.!?"”。」',)))
        for next_line in after[:1]
    )
    return is_a_sentence or line.kind is BlockKind.VERSE or bool(after and leads_into_verse)
