"""The words that a book uses, which settle how its broken words are spelt."""

import re
from bisect import bisect_left
from collections import Counter
from functools import cached_property

from audiobook.manuscript import Passage

HYPHENS = "-\u2010\xad¬"  # OCR reads a hyphen at the end of a line as the last of these
LETTER = r"[^\W\d_]"
_BREAK = re.compile(rf"[{HYPHENS}]\s+\w+")
_WORD = re.compile(rf"{LETTER}+(?:-{LETTER}*)*")


class Vocabulary:
    """Counted on first use, as most books never need it."""

    def __init__(self, passages: list[Passage]) -> None:
        self._passages = passages

    def uses(self, word: str) -> int:
        """How often the book has this word or hyphened compound unbroken, in any case."""
        return self._counts[word.lower()]

    def opens_compounds(self, word: str) -> int:
        """How many different hyphened compounds start with this word."""
        return self._compound_openers[word.lower()]

    def words_ending_in(self, ending: str) -> int:
        backwards = ending.lower()[::-1]
        first = bisect_left(self._backwards, backwards)
        return bisect_left(self._backwards, f"{backwards}\uffff", first) - first

    @cached_property
    def _backwards(self) -> list[str]:
        return sorted(word[::-1] for word in self._counts if "-" not in word)

    @cached_property
    def _counts(self) -> Counter[str]:
        text = " ".join(passage.text for passage in self._passages if not passage.left_out)
        # The first half of a broken word keeps its hyphen, so it is no word. The second half goes.
        tokens = Counter(_BREAK.sub("- ", text.lower()).replace("--", " ").split())
        counts: Counter[str] = Counter()
        for token, count in tokens.items():
            for word in _WORD.findall(token.replace("\u2010", "-").replace("\xad", "")):
                counts[word] += count
        return counts

    @cached_property
    def _compound_openers(self) -> Counter[str]:
        halves = (word.partition("-") for word in self._counts)
        return Counter(first for first, _, rest in halves if self._counts[rest])
