"""Finds letters that stand for an ornament: a "q" in a symbol font, or a typed "o0o"."""

import re
from collections import Counter

from audiobook.manuscript import Passage, Reason, Role
from audiobook.structure.boilerplate.layout import Layout, has_role
from audiobook.structure.keywords import gist, reads_as_prose
from audiobook.structure.numbering import is_only_a_number

_LONGEST_ORNAMENT = 60  # characters
_MOST_MARKED_LETTERS = 3
_SHORTEST_PARAGRAPH_WORDS = 12
_FEWEST_USES = 2
_FEWEST_USES_OF_A_LETTER = 3
_LONE_LETTER_SHARE = 0.8  # of all lone letters. Answers and alphabets use many different ones.
_SPEECH = re.compile(r"[\"'“”‘’«»「」?!？！…,.:]")
_TYPED_RULE = re.compile(r"[ox0]{3,}")
_SOUNDS = set("aehimrsuz")  # "zzz" and "mmm" are words


def leave_out_ornaments(layout: Layout) -> None:
    letters = {
        line: gist(line.text)
        for line in layout.lines
        if len(line.text) <= _LONGEST_ORNAMENT
        and not _SPEECH.search(line.text)
        and not (line.left_out or line.is_item or layout.is_title(line))
    }
    uses = Counter(letters.values())
    lone = sum(count for text, count in uses.items() if len(text) == 1 and text.isalpha())
    found = []
    for line, text in letters.items():
        if has_role(line, Role.ORNAMENT):
            is_ornament = len(set(text)) <= _MOST_MARKED_LETTERS and not _is_a_word(line, uses)
        elif len(text) == 1:
            is_usual = uses[text] >= max(_FEWEST_USES_OF_A_LETTER, _LONE_LETTER_SHARE * lone)
            is_ornament = is_usual and text != "i" and not line.level and not _signs(layout, line)
        else:
            is_ornament = _is_a_typed_rule(line.text, text, uses)
        if is_ornament and _stands_between_sentences(layout, line):
            found.append(line)
    layout.leave_out_repeated(found, Reason.ORNAMENTS)


def _signs(layout: Layout, letter: Passage) -> bool:
    """Whether a lone letter may be the initial under "Yours," or the name above a speech."""
    if letter.text.islower():
        return False
    before, after = layout.beside(letter, -1), layout.beside(letter, 1)
    follows_prose = before and before.words >= _SHORTEST_PARAGRAPH_WORDS
    ends_the_chapter = not after or after.level or after.document != letter.document
    return not (
        letter.text.isalpha() and follows_prose and (ends_the_chapter or letter.text == "X")
    )


def _is_a_word(line: Passage, uses: Counter[str]) -> bool:
    """A divider's style is also given to "II", "2" and "End"."""
    text = gist(line.text)
    if is_only_a_number(line.text):
        return uses[text] == 1 or "ii" in uses or "2" in uses
    return len(set(text)) > 1 and uses[text] == 1 and not _TYPED_RULE.fullmatch(text)


def _is_a_typed_rule(text: str, letters: str, uses: Counter[str]) -> bool:
    if letters.isdigit() and set(letters) != {"0"}:
        return False
    if text in ("XX", "XXX") and "xix" in uses:
        return False
    is_repeated = uses[letters] >= _FEWEST_USES
    if _TYPED_RULE.fullmatch(letters) and letters == letters[::-1]:  # "xoxo" is a greeting
        return is_repeated or not (text.isdigit() or (text.isalpha() and len(set(text)) == 1))
    is_one_letter = len(set(letters)) == 1 and letters.isascii() and letters[0] not in _SOUNDS
    return is_one_letter and is_repeated and not is_only_a_number(text) and len(letters) > 2


def _stands_between_sentences(layout: Layout, line: Passage) -> bool:
    """False of an initial on a line of its own, and of a word in a broken line."""
    before, after = layout.beside(line, -1), layout.beside(line, 1)
    if after and after.document == line.document and after.text[0].islower():
        return False
    return (
        not before
        or before.document != line.document
        or bool(before.level)
        or reads_as_prose(before.text)
        or has_role(line, Role.ORNAMENT)
        or len(gist(line.text)) > 1
    )
