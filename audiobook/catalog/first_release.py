"""Works out what the numbers in a queue of the first release stood for, since it did not say.

Skipped pieces have kept their numbers. The chapters of that release are today's with all that it
still narrated put back. The word counts that the queue stored show whether both hold for a book.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from audiobook.book import Book, count_words
from audiobook.catalog.choices import Reader, numbering_of
from audiobook.errors import UsageError
from audiobook.identity.sections import Numbering, Section
from audiobook.kinds import KINDS, NUMBERED_FIRST, READ_BY_DEFAULT, kind_of
from audiobook.settings import Settings

_LATER_KINDS = tuple(kind_of(r) for r in KINDS if r not in {*NUMBERED_FIRST, *READ_BY_DEFAULT})
_MENDED_SHARE = 0.05  # of a text's words, by which mending may change their count
_MENDED_WORDS = 3
_FURTHEST_SHIFT = 5  # chapters


class WordCounts(NamedTuple):
    narrated: int
    skipped: Mapping[str, int]  # by reason


def first_numbering(read: Reader, settings: Settings, then: WordCounts | None) -> Numbering | None:
    """None where the numbers may have stood for other text."""
    try:
        book = read(replace(settings, include_kinds=_LATER_KINDS))
    except UsageError:  # a piece that it names is no longer there
        return None
    if max(settings.chapters, default=0) > len(book.chapters):
        return None
    if then and settings.include and not _has_same_pieces(book, then.skipped):
        return None
    # A sample's count is of its one minute.
    is_counted = then and settings.chapters and not settings.sample
    if then and is_counted and not _has_same_chapters(book, settings.chapters, then.narrated):
        return None
    return replace(numbering_of(read, settings), chapters=tuple(map(Section.of, book.chapters)))


def _has_same_pieces(book: Book, then: Mapping[str, int]) -> bool:
    now: Counter[str] = Counter()
    for piece in book.skipped:
        now[piece.reason] += count_words(piece.text)
    return now.keys() == then.keys() and all(_is_near(now[r] - then[r], then[r]) for r in then)


def _has_same_chapters(book: Book, chosen: tuple[int, ...], word_count: int) -> bool:
    """Chapters are often alike in length, so no neighbouring ones may fit the count better."""
    least = {c.number: sum(count_words(b.printed) for b in c.blocks) for c in book.chapters}
    most = {chapter.number: chapter.word_count for chapter in book.chapters}

    def error(numbers: list[int]) -> int:
        low, high = (sum(counts[number] for number in numbers) for counts in (least, most))
        return max(low - word_count, word_count - high, 0)

    shifts = range(-_FURTHEST_SHIFT, _FURTHEST_SHIFT + 1)
    neighbours = ([number + shift for number in chosen] for shift in shifts)
    best = min(error(numbers) for numbers in neighbours if most.keys() >= {*numbers})
    return error([*chosen]) == best and _is_near(best, word_count)


def _is_near(difference: int, word_count: int) -> bool:
    return abs(difference) <= _MENDED_WORDS + _MENDED_SHARE * word_count
