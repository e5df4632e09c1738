"""Mends words that were broken at the end of a line: "hun- dred", but "well- known"."""

import re
from collections.abc import Iterator
from functools import cached_property

from audiobook.book import BlockKind
from audiobook.manuscript import LINE_BREAK, Passage, narrated, narrated_words
from audiobook.structure.mending.runs import Stretch, delete, raw_text
from audiobook.structure.mending.vocabulary import HYPHENS, LETTER, Vocabulary

_GAP = re.compile(rf"[{HYPHENS}](?<={LETTER}.)\s+(?={LETTER})")
_HALF = rf"{LETTER}{{1,40}}"
_BROKEN_WORD = re.compile(rf"(?<!\w)({_HALF})([{HYPHENS}])(\s+)(?=({_HALF}))")
_HYPHENED_WORD = re.compile(rf"(?<![\w-])({_HALF})-({_HALF})(?![\w-])")
_SHORTEST_HALF = 2  # letters; no typesetter leaves fewer on a line
_SHORTEST_WORD_IN_A_COMPOUND = 3  # letters
_FEWEST_COMPOUNDS_OF_AN_OPENER = 2
_FEWEST_WORDS_WITH_AN_ENDING = 3
_SAMPLE_WORDS = 30_000
_WORDS_FOR_EACH_RARE_GAP = 50_000
_FEWEST_CLOSED_UP_BREAKS = 4
_CLOSED_UP_SHARE = 0.15  # of the hyphened words; a book's own "to-day" and "today" are far fewer

# These decide only where the book never has the word unbroken.
_CONJUNCTIONS = re.compile("and|n?or|to|und|oder|bis|sowie|et|ou|en|of|och|og|[yeo]")
_ENDINGS = re.compile("abl[ey]|age|fully|ful|hood|ing|less|ment|ness|ship|some|tions?|wards?")
_OPENERS = re.compile("well|self|half|ill|(?:twen|thir|for|fif|six|seven|eigh|nine)ty")
_ADJECTIVE = re.compile(r"\w{5,}-(?:\w{3,}ed|\w{4,}ing)")  # as in "ivory-faced"


class Hyphens:
    def __init__(self, passages: list[Passage], vocabulary: Vocabulary) -> None:
        self._passages = passages
        self._vocabulary = vocabulary

    def mend(self, passage: Passage) -> None:
        """Close the gap after each broken word's hyphen, and drop a hyphen that is not its own."""
        if passage.kind is not BlockKind.VERSE and _GAP.search(passage.text):
            delete(passage, self._gaps(raw_text(passage)))

    def mend_closed_up(self, passage: Passage) -> None:
        """Drop the hyphens that a converter left inside words as it joined lines: "con-tralto"."""
        if "-" in passage.text:
            words = _HYPHENED_WORD.finditer(raw_text(passage))
            strays = (word for word in words if self._is_stray(word[1], word[2]))
            delete(passage, [(word.end(1), word.start(2)) for word in strays])

    def _gaps(self, text: str) -> Iterator[Stretch]:
        for found in _BROKEN_WORD.finditer(text):
            first, hyphen, gap, second = found.groups()
            is_at_line_end = "\n" in gap or LINE_BREAK in gap
            if hyphen == "-" and not is_at_line_end and self._are_gaps_rare:
                continue
            neighbours = text[found.start() - 1 : found.start()] + text[found.end(4) :][:1]
            if hyphen in "\xad¬" or self._is_spelt_solid(first, second):
                yield found.start(2), found.end()
            elif _CONJUNCTIONS.fullmatch(second) and "-" not in neighbours:
                continue  # "pre- and post-war"
            elif not is_at_line_end:  # it may be typed for a dash or a stammer
                if self._breaks_words and self._is_stray(first, second):
                    yield found.start(2), found.end()
            elif "-" in neighbours or self._is_compound(first, second):
                yield found.span(3)
            else:
                yield found.start(2), found.end()

    def _is_spelt_solid(self, first: str, second: str) -> bool:
        uses = self._vocabulary.uses
        solid = uses(first + second) if _may_be_halves(first, second) else 0
        return solid > uses(f"{first}-{second}")

    def _is_compound(self, first: str, second: str) -> bool:
        if self._vocabulary.uses(f"{first}-{second}") or not _may_be_halves(first, second):
            return True
        if _ENDINGS.fullmatch(second):
            return False
        is_opener = self._vocabulary.opens_compounds(first) >= _FEWEST_COMPOUNDS_OF_AN_OPENER
        return (
            bool(_OPENERS.fullmatch(first.lower()))
            or (self._is_word(second) and (is_opener or self._is_word(first)))
            or self._evidence_of_breaks < 0
        )

    def _is_stray(self, first: str, second: str) -> bool:
        """Whether a hyphen is no part of a word, where nothing shows that a line ended there."""
        uses = self._vocabulary.uses
        if self._is_word(first) and self._is_word(second):
            return False
        if self._is_spelt_solid(first, second):
            return True
        if uses(f"{first}-{second}") > 1 or uses(second) or not _may_be_halves(first, second):
            return False
        if _OPENERS.fullmatch(first.lower()) or _ADJECTIVE.fullmatch(f"{first}-{second}"):
            return False
        is_an_ending = self._vocabulary.words_ending_in(second) >= _FEWEST_WORDS_WITH_AN_ENDING
        are_syllables = not uses(first) and first.lower() != second
        return is_an_ending or (are_syllables and self.has_closed_up_breaks)

    def _is_word(self, half: str) -> bool:
        return len(half) >= _SHORTEST_WORD_IN_A_COMPOUND and bool(self._vocabulary.uses(half))

    @cached_property
    def _are_gaps_rare(self) -> bool:
        """A few in a long book are its author's, and not worth counting its words for."""
        return self._text.count("- ") * _WORDS_FOR_EACH_RARE_GAP < narrated_words(self._passages)

    @property
    def _breaks_words(self) -> bool:
        return self._evidence_of_breaks > 0

    @cached_property
    def _evidence_of_breaks(self) -> int:
        """Below 0 where lines end only at the hyphens of compounds, as a word processor's do."""
        uses = self._vocabulary.uses
        return sum(
            bool(uses(first + second)) - bool(uses(f"{first}-{second}"))
            for first, _, _, second in _BROKEN_WORD.findall(self._text)
        )

    @cached_property
    def has_closed_up_breaks(self) -> bool:
        """Whether many hyphened words are spelt solid elsewhere. A sample keeps this cheap."""
        sample = self._passages[:: narrated_words(self._passages) // _SAMPLE_WORDS + 1]
        texts = (passage.text for passage in narrated(sample) if "-" in passage.text)
        words = {halves for text in texts for halves in _HYPHENED_WORD.findall(text)}
        uses = Vocabulary(sample).uses
        solid = sum(bool(uses(first + second)) for first, second in words)
        return solid >= max(_FEWEST_CLOSED_UP_BREAKS, _CLOSED_UP_SHARE * len(words))

    @cached_property
    def _text(self) -> str:
        return " ".join(passage.text for passage in self._passages if not passage.left_out)


def _may_be_halves(first: str, second: str) -> bool:
    """False of "X- ray" and of "anti- French"."""
    is_long_enough = min(len(first), len(second)) >= _SHORTEST_HALF
    return is_long_enough and (second.islower() or (first + second).isupper())
