"""Mends the start of a paragraph: a list's number, a heading's frame and a pictured initial."""

import re

from audiobook.book import BlockKind
from audiobook.manuscript import ONE_LETTER_WORDS, Passage, Run
from audiobook.structure.mending.runs import delete, raw_text
from audiobook.structure.mending.vocabulary import LETTER, Vocabulary
from audiobook.structure.numbering import unframed

_TYPED_LABEL = re.compile(r"[(\[]?(\w{1,9})[.):\]、]\s*(?!\d)")
_INITIAL_AND_REST = re.compile(rf"\W?({LETTER})(\s*)({LETTER}+)")


def say_list_label(passage: Passage) -> None:
    """A note is read without its number, and a heading as the contents give it."""
    if not passage.label or passage.note or passage.kind is BlockKind.HEADING or not passage.words:
        return
    typed = _TYPED_LABEL.match(passage.text)
    if not typed or f"{typed[1].upper()}." != passage.label:
        passage.runs = [Run(f"{passage.label} ", None), *passage.runs]
        passage.refresh()


def unframe_heading(passage: Passage) -> None:
    """The signs around "== Chapter 1 ==" are typed in place of large type."""
    if passage.kind is BlockKind.HEADING and (title := unframed(passage.text)) != passage.text:
        raw = raw_text(passage)
        if (start := raw.find(title)) >= 0:
            delete(passage, [(0, start), (start + len(title), len(raw))])


def settle_pictured_initial(passage: Passage, vocabulary: Vocabulary) -> None:
    """Only the book's words tell "A" and "BOUT" from "A" and "MAN"."""
    initial = passage.runs[0] if len(passage.runs) > 1 else None
    if not initial or initial.offset is not None or not initial.text.endswith(ONE_LETTER_WORDS):
        return
    if not (found := _INITIAL_AND_REST.match(raw_text(passage))):
        return
    letter, space, rest = found.groups()
    # This paragraph's own spelling is among the uses.
    as_one = vocabulary.uses(letter + rest) - (not space)
    as_two = vocabulary.uses(rest) - bool(space)
    if space and (as_one or not as_two) and as_one >= as_two:
        delete(passage, [found.span(2)])
    elif not space and as_two and not as_one and found.end(1) == len(initial.text):
        passage.runs = [initial, Run(" ", None), *passage.runs[1:]]
        passage.refresh()
