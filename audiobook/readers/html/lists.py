"""The numbers that a browser shows before the items of an ordered list."""

import re
from collections.abc import Iterator
from string import ascii_uppercase

from audiobook.readers.html.markup import Element, attributes_of
from audiobook.readers.html.styles import StyleSheet

_UNNUMBERED = re.compile(r"\b(?:none|disc|circle|square)\b")
_LETTERED = re.compile(r"^[aA]$|-(?:alpha|latin)\b")
_INTEGER = re.compile(r"\s*-?\d{1,9}\s*")


def item_labels(ordered_list: Element, sheet: StyleSheet) -> Iterator[tuple[Element, str]]:
    """Such as "3." or "C.". Roman numerals become figures, which are said the same."""
    attributes = attributes_of(ordered_list)
    items = list(ordered_list.iterchildren("{*}li"))
    step = -1 if "reversed" in attributes else 1
    number = _integer(attributes.get("start", ""), len(items) if step < 0 else 1)
    list_style = _style_of("ol", attributes, sheet)
    for item in items:
        number = _integer(item.get("value", ""), number)
        style = _style_of("li", attributes_of(item), sheet) or list_style
        if not _UNNUMBERED.search(style):
            is_letter = _LETTERED.search(style) and 0 < number <= len(ascii_uppercase)
            yield item, f"{ascii_uppercase[number - 1] if is_letter else number}."
        number += step


def _style_of(tag: str, attributes: dict[str, str], sheet: StyleSheet) -> str:
    style = sheet.style(tag, attributes.get("class", ""), attributes.get("style", ""))
    return style.get("list-style-type") or style.get("list-style") or attributes.get("type", "")


def _integer(text: str, default: int) -> int:
    return int(text) if _INTEGER.fullmatch(text) else default
