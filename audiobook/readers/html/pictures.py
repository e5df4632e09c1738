"""Finds the pictures that stand for text: an initial, or a word or sign inside a sentence."""

import re
from typing import NamedTuple

from audiobook.readers.html.markup import Element, attributes_of, tag_of
from audiobook.readers.html.styles import StyleSheet
from audiobook.readers.html.traits import BLOCK_TAGS, traits_of
from audiobook.structure.keywords import reads_as_prose

_MOST_STEPS_TO_TEXT = 8  # from one element to the next
_LONGEST_INLINE_WORDS = 12
_LARGEST_INLINE_PIXELS = {"height": 64, "width": 400}
_LINE_ENDINGS = BLOCK_TAGS | {"br"}
_HEADINGS = {f"h{level}" for level in range(1, 7)}

_NAME_OF_AN_INITIAL = (
    r"(?i:(?:illustration|decorat\w+|ornate|illuminated|illustrated|drop(?:ped)?[- ]?|cap(?:ital)?"
    r"|initiale?|letter|lettrine|letra|capitular|capolettera)[: ]*)*"
)
_INITIAL = re.compile(rf"\[?{_NAME_OF_AN_INITIAL}([\"“‘«¿¡]?[^\W\d_]['’]?)\]?")
_REST_OF_A_WORD = re.compile(r"['’]?([^\W\d_]+)")
# What programs write where the author gave no description, and Aozora's note of a rare character.
_NO_DESCRIPTION = re.compile(
    r"\W*(?:(?:inline |an? )?(?:im(?:age[mn]?|g)|pic(?:ture)?|photo|graphic|illustration|figure"
    r"|icon|logo|ornament|decorati\w+|spacer|blank|art|alt(?: text)?|inline|equation|formula"
    r"|bild|immagine|图片?|画像|挿絵)[\W\d_]*)|.*\.(?:png|jpe?g|gif|svg|webp|bmp)|※.*|.*\\.*"
    r"|[a-z]*[_-]?\d{3,}\w*_\w+|\w+_\w*\d{2,}|[a-z]+\d{3,}|[\s*_.-]*",
    re.IGNORECASE,
)


class _Following(NamedTuple):
    text: str
    is_on_the_line: bool
    enters_a_heading: bool


def initial_in(image: Element, line_before: str) -> str | None:
    """The capital that a picture shows, if the word after it lacks that."""
    found = _INITIAL.fullmatch(image.get("alt", "").strip())
    if not found or not found[1].isupper():
        return None
    letter, following = found[1].strip("\"“‘«¿¡'’"), _text_after(image)
    text = following.text
    if any(map(str.isalnum, line_before)) and not text[:1].isalpha():
        return None
    rest = _REST_OF_A_WORD.match(text.lstrip())
    # Many books print the letter as well, for readers that show no pictures.
    if not rest or rest[1][0] == letter or following.enters_a_heading:
        return None
    return found[1] if rest[1].islower() or rest[1].isupper() or text[0].isalpha() else None


def words_in(image: Element, line_before: str, sheet: StyleSheet) -> str | None:
    """The alternative text of a small picture that a sentence would be incomplete without."""
    alt = " ".join(image.get("alt", "").split())
    if len(alt.split()) > _LONGEST_INLINE_WORDS or _NO_DESCRIPTION.fullmatch(alt):
        return None
    following = _text_after(image)
    after = following.text.lstrip() if following.is_on_the_line else ""
    if line_before and not reads_as_prose(line_before):
        is_in_a_sentence = bool(after)
    else:
        is_in_a_sentence = bool(after) and not after[0].isupper() and after[0] not in "\"“‘«'—"
        is_in_a_sentence &= bool(line_before) or after[:1].islower() or reads_as_prose(after[:1])
    is_printed_too = after.startswith(alt) or line_before.rstrip().endswith(alt)
    is_needed = is_in_a_sentence and not (is_printed_too and alt[0].isalpha())
    return alt if is_needed and not _is_a_figure(image, sheet) else None


def _is_a_figure(image: Element, sheet: StyleSheet) -> bool:
    for side, largest in _LARGEST_INLINE_PIXELS.items():
        size = re.fullmatch(r"(\d{1,6})(?:px)?", image.get(side, ""))
        if size and int(size[1]) > largest:
            return True
    parent = image.getparent()
    boxes = [image] if parent is None or tag_of(parent) in BLOCK_TAGS else [image, parent]
    return any(traits_of(tag_of(box), attributes_of(box), sheet).is_set_aside for box in boxes)


def _text_after(image: Element) -> _Following:
    element, has_ended = image, True
    space, is_on_the_line, enters_a_heading = "", True, False
    for _ in range(_MOST_STEPS_TO_TEXT):
        text = (element.tail if has_ended else element.text) or ""
        if text.strip():
            return _Following(space + text[:100], is_on_the_line, enters_a_heading)
        inner = None if has_ended else next(iter(element), None)
        if not has_ended and inner is None:
            has_ended = True
            continue
        start = element.getnext() if has_ended else inner
        if (step := element.getparent() if start is None else start) is None:
            break
        element, has_ended = step, start is None
        is_on_the_line &= tag_of(element) not in _LINE_ENDINGS
        enters_a_heading |= tag_of(element) in _HEADINGS
        space = " " if text or not is_on_the_line else space
    return _Following("", False, False)
