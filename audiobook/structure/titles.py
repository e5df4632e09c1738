"""Makes chapter titles that suit the small screen of a player."""

import re
import textwrap
from itertools import pairwise, takewhile

from audiobook.book import BlockKind
from audiobook.manuscript import Passage, narrated
from audiobook.structure.numbering import (
    Rank,
    is_only_a_number,
    is_subsection,
    numbering_of,
    rank_of,
)

_LONGEST_TITLE = 200  # characters
_LONGEST_PART_NAME = 50  # characters
_MOST_PASSAGES_TO_A_TITLE = 8
_COUNTER = re.compile(
    r"(?:sec(?:tion|ción|ção)|sezione|abschnitt|file|item|text|document|entry)[ _#-]*\d+",
    re.IGNORECASE,
)
_INVISIBLE = re.compile("[\xad\u200b\u2060\ufeff]")


def full_title(parts: tuple[str, ...], title: str, text: list[Passage], language: str) -> str:
    """Such as "Book One: Chapter 3". A chapter with no title is known by its first words."""
    title = shortened(title) or shortened(text[0].text, _LONGEST_PART_NAME)
    is_prose = 2 * sum(passage.kind is BlockKind.VERSE for passage in text) < len(text) - 1
    is_bare_number = rank_of(title) is Rank.BARE and is_only_a_number(title)
    if parts and is_bare_number and is_prose and language.startswith("en"):
        title = f"Chapter {title.rstrip('.')}"  # "Book I: Part I: I" is hard to take in
    names = [] if is_subsection(title) else [*map(_part_name, parts), title]
    outer_names = [name for name, inner in pairwise(names) if not _repeats(name, inner)]
    return ": ".join([*outer_names, title])


def is_a_counter(title: str) -> bool:
    """True of "Chapter 3" and of "Section 3", which a converter may have made up."""
    return is_only_a_number(title) or bool(_COUNTER.fullmatch(title))


def printed_title(section: list[Passage]) -> str:
    """The heading that opens a section. A number takes the heading after it as well."""
    opening = narrated(section[:_MOST_PASSAGES_TO_A_TITLE])
    headings = takewhile(lambda passage: passage.kind is BlockKind.HEADING, opening)
    first, second, *_ = *(" ".join(heading.text.split()) for heading in headings), "", ""
    return first if is_only_a_number(second) else joined(first, second)


def joined(number: str, title: str) -> str:
    """A chapter's number with the title listed after it. A second title is only a subtitle."""
    if not title or not is_only_a_number(number):
        return number
    return f"{number} {title}" if number.endswith((".", ":")) else f"{number}: {title}"


def shortened(title: str, length: int = _LONGEST_TITLE) -> str:
    title = _INVISIBLE.sub("", title[: 2 * length])
    short = textwrap.shorten(title, length, placeholder="…")
    return f"{title[: length - 1]}…" if short == "…" else short


def _part_name(title: str) -> str:
    """A part's number where it has one, and else its title without the subtitle."""
    numbering = numbering_of(title)
    if numbering and numbering.rank < Rank.BARE:
        return shortened(numbering.label)
    main_title = title.partition(": ")[0]
    name = title if is_only_a_number(main_title) else main_title
    return shortened(name.rstrip("."), _LONGEST_PART_NAME)


def _repeats(part: str, inner: str) -> bool:
    """True of "Epilogue" before "First Epilogue", and of "Book I" before "Book I, Chapter 2"."""
    return bool(re.search(rf"(?<!\w){re.escape(part)}(?!\w)", inner)) and len(part) > 4
