"""Whether a book is a later version of one that was seen before: moved, corrected or grown.

The text decides. Identifiers are often missing or shared between books, and titles and authors get
edited, so those three only set how much of the text must be in common.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from audiobook.book import Chapter, Metadata
from audiobook.identity.fingerprint import Fingerprint, fingerprint, hashes_found, share_found

_FINGERPRINT_SIZE = 256  # which gives a share to within about 0.03

# The share of the earlier text that must be kept, by what the metadata says.
_SHARE_IF_CONFIRMED = 0.51  # two of the title, the authors and an identifier agree
_SHARE_IF_UNCONFIRMED = 0.66
_SHARE_IF_CONTRADICTED = 0.8  # and of the later text too, since an omnibus has all of a novel
# Any long book may hold a few stock sentences, so only a longer text is recognised inside one.
_LEAST_WORDS_TO_GROW = 100


@dataclass(frozen=True)
class Identity:
    title: str
    title_is_file_name: bool  # the book gives none of its own
    authors: tuple[str, ...]
    identifiers: tuple[str, ...]
    word_count: int
    fingerprint: Fingerprint

    @classmethod
    def of(cls, metadata: Metadata, chapters: Sequence[Chapter], file_stem: str) -> Self:
        return cls(
            metadata.title,
            metadata.title == file_stem and not (metadata.authors or metadata.identifiers),
            metadata.authors,
            metadata.identifiers,
            sum(chapter.word_count for chapter in chapters),
            fingerprint([block for one in chapters for block in one.blocks], _FINGERPRINT_SIZE),
        )


def earlier_version(
    book: Identity, chapters: Sequence[Chapter], candidates: Sequence[Identity]
) -> int | None:
    """The index of the candidate that `book` is a version of: the nearest, if there are several."""
    wanted = {each for candidate in candidates for each in candidate.fingerprint}
    found: set[int] = set()
    for chapter in chapters if wanted else ():
        found |= hashes_found(wanted, chapter.blocks)
    nearness = {}
    for index, earlier in enumerate(candidates):
        kept = share_found(earlier.fingerprint, found)
        familiar = min(kept * earlier.word_count / max(book.word_count, 1), 1)
        if _is_same_book(earlier, book, kept, familiar):
            nearness[index] = kept * familiar
    return max(nearness, key=nearness.__getitem__, default=None)


def _is_same_book(earlier: Identity, later: Identity, kept: float, familiar: float) -> bool:
    """`kept` is the share of the earlier text that the later has, and `familiar` the reverse."""
    if kept < _SHARE_IF_CONFIRMED:
        return False
    title = _titles_agree(earlier, later)
    authors = _overlap(_names(earlier.authors), _names(later.authors))
    identifiers = _overlap(set(earlier.identifiers), set(later.identifiers))
    if title is False and identifiers is False:
        return False
    if title is False or authors is False:
        return min(kept, familiar) >= _SHARE_IF_CONTRADICTED
    match [title, authors, identifiers].count(True):
        case 0 if earlier.word_count < _LEAST_WORDS_TO_GROW:
            return kept >= _SHARE_IF_UNCONFIRMED and familiar >= _SHARE_IF_CONFIRMED
        case 0 | 1:
            return kept >= _SHARE_IF_UNCONFIRMED
    return True


def _titles_agree(one: Identity, other: Identity) -> bool | None:
    """None where nothing can be told, since files get renamed."""
    if _words(one.title) == _words(other.title):
        return True
    return None if one.title_is_file_name or other.title_is_file_name else False


def _overlap(one: set[str], other: set[str]) -> bool | None:
    """None where one side says nothing."""
    return bool(one & other) if one and other else None


def _names(authors: Sequence[str]) -> set[str]:
    """Their words, so that the order of a name and its initials do not matter."""
    return {word for author in authors for word in _words(author) if len(word) > 1}


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
