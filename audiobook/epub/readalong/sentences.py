"""The sentences that were spoken, and where each stands in the book's documents."""

from typing import NamedTuple


class SpokenSentence(NamedTuple):
    """`text[start:end]` of a block, and when it is heard in its chapter's audio file."""

    chapter_number: int
    block_index: int
    start: int
    end: int
    start_seconds: float
    end_seconds: float
