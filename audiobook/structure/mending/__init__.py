"""Mends text that a conversion or a typist broke, whatever its format."""

from audiobook.manuscript import Passage
from audiobook.structure.mending.hyphens import Hyphens
from audiobook.structure.mending.lines import has_broken_paragraphs, join_lines
from audiobook.structure.mending.openings import (
    say_list_label,
    settle_pictured_initial,
    unframe_heading,
)
from audiobook.structure.mending.spaces import remove_stray_spaces
from audiobook.structure.mending.vocabulary import Vocabulary


def mend_headings(passages: list[Passage]) -> None:
    """Their broken words are joined first, since they become the chapters' titles."""
    hyphens = Hyphens(passages, Vocabulary(passages))
    for passage in passages:
        if passage.level:
            hyphens.mend(passage)


class Mender:
    """It works once the skipped pieces are numbered and the chapters found, so it moves neither."""

    def __init__(self, passages: list[Passage]) -> None:
        self._vocabulary = Vocabulary(passages)
        self._hyphens = Hyphens(passages, self._vocabulary)
        self._is_converted = has_broken_paragraphs(passages)

    def mended(self, chapter: list[Passage]) -> list[Passage]:
        passages = join_lines(chapter, is_converted=self._is_converted)
        for passage in passages:
            if passage.note or not passage.left_out:
                settle_pictured_initial(passage, self._vocabulary)
                say_list_label(passage)
                unframe_heading(passage)
                if self._is_converted or self._hyphens.has_closed_up_breaks:
                    self._hyphens.mend_closed_up(passage)
                self._hyphens.mend(passage)
                remove_stray_spaces(passage)
        return passages
