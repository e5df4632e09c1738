"""Finds Project Gutenberg's header and licence, which may share a file with the story."""

from collections.abc import Iterable

from audiobook.manuscript import Passage, Reason
from audiobook.structure.keywords import (
    GUTENBERG_CREDIT,
    GUTENBERG_END,
    GUTENBERG_OPENING,
    GUTENBERG_START,
)

# The licence never runs this long without naming the project. Beyond that lies another text.
_MOST_WORDS_BETWEEN_MENTIONS = 700
_LONGEST_HEADER_WORDS = 3000
_LONGEST_CREDIT_WORDS = 80


def leave_out_gutenberg(passages: list[Passage]) -> None:
    opening: int | None = None
    index = 0
    while index < len(passages):
        text = passages[index].text
        end = index + 1
        if GUTENBERG_START.search(text[:400]):
            end = _end_of_credits(passages, index)
            header = passages[index if opening is None else opening : end]
            is_whole = sum(passage.words for passage in header) <= _LONGEST_HEADER_WORDS
            _mark(header if is_whole else passages[index:end])
            opening = None
        elif GUTENBERG_END.match(text):
            end = _end_of_licence(passages, index)
            _mark(passages[index:end])
        elif opening is None and GUTENBERG_OPENING.match(text):
            opening = index
        index = end


def _end_of_credits(passages: list[Passage], start_line: int) -> int:
    """Older editions thank their volunteers just after the line that starts the book."""
    end = start_line + 1
    for index, passage in enumerate(passages[end : end + 6], end):
        if passage.words <= _LONGEST_CREDIT_WORDS and GUTENBERG_CREDIT.search(passage.text):
            end = index + 1
        elif passage.words:
            break
    return end


def _end_of_licence(passages: list[Passage], end_line: int) -> int:
    end, words_since_mention = end_line + 1, 0
    for index in range(end, len(passages)):
        text = passages[index].text
        if GUTENBERG_START.search(text[:400]):  # the next book of a collection
            return index
        words_since_mention += passages[index].words
        if "gutenberg" in text.lower() or "eBook" in text:
            end, words_since_mention = index + 1, 0
        elif words_since_mention > _MOST_WORDS_BETWEEN_MENTIONS:
            break
    return end


def _mark(passages: Iterable[Passage]) -> None:
    for passage in passages:
        passage.left_out = Reason.GUTENBERG
