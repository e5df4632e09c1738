"""Reads the CSS that matters to narration: what is hidden, raised, large or on its own line."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import tinycss2

Style = dict[str, str]

MAX_STYLE_BYTES = 2**20  # a larger sheet is embedded fonts or pictures

_PROPERTIES = {
    "display",
    "float",
    "font-family",
    "list-style",
    "list-style-type",
    "font-size",
    "font-weight",
    "vertical-align",
    "white-space",
}
_SIMPLE_SELECTOR = re.compile(r"([a-z][a-z0-9]*)?(\.[\w-]+)?", re.IGNORECASE)
_SCREEN_MEDIA = {"all", "screen", "amzn-kf8", "not amzn-mobi"}
_LENGTH = re.compile(r"(\d*\.?\d+)(r?em|%|pt|px)")
_UNITS_IN_EM = {"em": 1, "rem": 1, "%": 100, "pt": 12, "px": 16}
_NAMED_SIZES = {"large": 1.2, "larger": 1.2, "x-large": 1.5, "xx-large": 2.0}


class StyleSheet:
    """Knows the selectors `tag`, `.class` and `tag.class`."""

    def __init__(self, sources: Iterable[str] = ()) -> None:
        self._rules: dict[str, Style] = {}
        self._shown_somewhere: set[str] = set()
        for source in sources:
            for rule in style_rules(source, _is_for_screens):
                self._add(tinycss2.serialize(rule.prelude), _declarations(rule.content))

    def style(self, tag: str, classes: str, inline: str) -> Style:
        names = [f".{name}" for name in classes.split()]
        selectors = [tag, *names, *(tag + name for name in names)]
        style: Style = {}
        for selector in selectors:
            style |= self._rules.get(selector, {})
        # A rule that is not understood may show it again. When in doubt, read it.
        if style.get("display") == "none" and self._shown_somewhere.intersection(names):
            del style["display"]
        return style | _declarations(inline) if inline else style

    def _add(self, selectors: str, style: Style) -> None:
        for selector in map(str.strip, selectors.split(",")):
            if _SIMPLE_SELECTOR.fullmatch(selector):
                self._rules.setdefault(selector, {}).update(style)
            elif style.get("display", "none") != "none":
                self._shown_somewhere.update(re.findall(r"\.[\w-]+", selector))


def font_size(style: Style) -> float | None:
    """In em, which is taken to be the default size."""
    size = style.get("font-size", "")
    if length := _LENGTH.fullmatch(size):
        return float(length[1]) / _UNITS_IN_EM[length[2]]
    return _NAMED_SIZES.get(size)


def style_rules(source: str, applies: Callable[[Any], bool]) -> Iterator[Any]:
    """A sheet's rules in order, with those inside each at-rule that applies."""
    pending = _rules_in(source)[::-1]
    while pending:
        rule = pending.pop()
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and applies(rule):
            pending += _rules_in(rule.content or [])[::-1]


def _rules_in(source: object) -> list[Any]:
    return list(tinycss2.parse_stylesheet(source, skip_comments=True, skip_whitespace=True))


def _is_for_screens(rule: Any) -> bool:
    """Whether an at-rule holds rules for an ordinary reader, not for print or an old Kindle."""
    media = tinycss2.serialize(rule.prelude).strip().lower()
    return rule.lower_at_keyword == "media" and media in _SCREEN_MEDIA


def _declarations(block: object) -> Style:
    return {
        declaration.lower_name: tinycss2.serialize(declaration.value).strip().lower()
        for declaration in tinycss2.parse_blocks_contents(block)
        if declaration.type == "declaration" and declaration.lower_name in _PROPERTIES
    }
