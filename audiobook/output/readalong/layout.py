"""Which elements a book's styles would show differently if they were wrapped or cut in two.

Selectors are matched loosely. A match too many only highlights a sentence in more than one step.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import tinycss2

from audiobook.readers.html.markup import Element, attributes_of, tag_of
from audiobook.readers.html.styles import style_rules

# What a selector asks of one element: any of "p", ".verse", "#top" and "[type".
Features = frozenset[str]

_BOX_PROPERTIES = ("display", "float", "position", "margin", "padding", "border", "content")
_NO_BOX = {"0", "none", "inline", "static"}
_PLACES = ("first-", "last-", "only-", "nth-")  # of pseudo-classes, and of `::first-letter`


class _Selector(NamedTuple):
    subject: Features
    parent: Features = frozenset()
    ancestors: tuple[Features, ...] = ()


class _Selectors:
    """Filed under one feature of their subject, so that an element is tried against few."""

    def __init__(self, base: "_Selectors | None") -> None:
        self._base = base
        self._by_feature: defaultdict[str, set[_Selector]] = defaultdict(set)

    def add(self, selector: _Selector) -> None:
        self._by_feature[min(selector.subject, default="")].add(selector)

    def about(self, features: Features) -> Iterator[_Selector]:
        for feature in ("", *features):
            yield from (s for s in self._by_feature.get(feature, ()) if s.subject <= features)
        if self._base:
            yield from self._base.about(features)

    def match(self, element: Element) -> bool:
        if not (candidates := list(self.about(_features_of(element)))):
            return False
        above = [*map(_features_of, element.iterancestors()), frozenset()]
        return any(
            selector.parent <= above[0]
            and all(any(wanted <= found for found in above) for wanted in selector.ancestors)
            for selector in candidates
        )


class Layout:
    def __init__(self, sources: Iterable[str], base: "Layout | None" = None) -> None:
        """`base` holds the sheets that many pages share."""
        self._placed: _Selectors = _Selectors(base._placed if base else None)
        self._boxes: _Selectors = _Selectors(base._boxes if base else None)
        for source in sources:
            for rule in style_rules(source, _holds_rules):
                for tokens in _split_at_commas(rule.prelude):
                    self._add(tokens, _makes_a_box(rule.content))

    def is_placed(self, element: Element) -> bool:
        """Whether it is styled by its parent or its siblings, as in `p > span` or `b + i`."""
        return self._placed.match(element)

    def is_box(self, element: Element) -> bool:
        """Whether its edges show, so that two halves would not look like the whole."""
        return _makes_a_box(element.get("style", "")) or self._boxes.match(element)

    def _add(self, tokens: list[Any], is_box: bool) -> None:
        selector = _Selector(frozenset())
        for combinator, compound in _compounds(tokens):
            previous, subject = selector, frozenset(_features_asked(compound))
            if combinator in "+~":
                self._placed.add(previous)
                selector = previous._replace(subject=subject)
            else:
                parent = previous.subject if combinator == ">" else frozenset()
                selector = _Selector(subject, parent, (*previous.ancestors, previous.subject))
            pseudo_classes = tinycss2.serialize(compound).split(":")[1:]
            if combinator != " " or any(name.startswith(_PLACES) for name in pseudo_classes):
                self._placed.add(selector)
        if is_box:
            self._boxes.add(selector)


def _holds_rules(at_rule: Any) -> bool:
    """Rules for any medium count, since it is not known which the reader's device will apply."""
    return at_rule.lower_at_keyword in ("media", "supports", "layer")


def _makes_a_box(block: Any) -> bool:
    return any(
        declaration.type == "declaration"
        and declaration.lower_name.startswith(_BOX_PROPERTIES)
        and tinycss2.serialize(declaration.value).strip().lower() not in _NO_BOX
        for declaration in tinycss2.parse_blocks_contents(block)
    )


def _split_at_commas(tokens: list[Any]) -> list[list[Any]]:
    parts: list[list[Any]] = [[]]
    for token in tokens:
        if token == ",":
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _compounds(tokens: list[Any]) -> list[tuple[str, list[Any]]]:
    """The parts of `div p > b`, each with the combinator before it: " ", " " and ">"."""
    compounds: list[tuple[str, list[Any]]] = []
    combinator = " "
    for token in tokens:
        if token.type == "whitespace":
            combinator = combinator or " "
        elif token in (">", "+", "~"):
            combinator = token.value
        elif combinator:
            compounds.append((combinator, [token]))
            combinator = ""
        else:
            compounds[-1][1].append(token)
    return compounds


def _features_asked(compound: list[Any]) -> Iterator[str]:
    for before, token in zip([None, *compound], compound, strict=False):
        if token.type == "hash":
            yield f"#{token.value}"
        elif token.type == "ident" and before == ".":
            yield f".{token.value}"
        elif token.type == "ident" and before is None and "|" not in compound:
            yield token.lower_value
        elif token.type == "[] block":
            yield _attribute_asked(tinycss2.serialize(token.content))


def _attribute_asked(test: str) -> str:
    """`epub|type~="poem"` asks for "[type=poem". Other tests only ask for the attribute."""
    name, by_word, word = test.partition("~=")
    name = name.partition("=")[0].rstrip("^$*| ").rpartition("|")[2].strip().lower()
    return f"[{name}=" + word.strip("\"' ") if by_word else f"[{name}"


def _features_of(element: Element) -> Features:
    features = [tag_of(element), f"#{element.get('id')}"]
    features += (f".{name}" for name in element.get("class", "").split())
    for name, value in attributes_of(element).items():
        features += (f"[{name}", *(f"[{name}={word}" for word in value.split()))
    return frozenset(features)
