"""Finds the elements that may be code listings, and what their markup says of them."""

import re
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from audiobook.manuscript import Listing
from audiobook.readers.html.markup import Element, tag_of
from audiobook.readers.html.traits import Traits

_LANGUAGE_NAMES = """
    asm awk bash bat c c# c++ clojure cmake console cpp cs csharp css dart diff docker dockerfile
    elixir erlang fortran go golang groovy haskell html http ini ipython java javascript js json
    jsx julia kotlin latex lisp lua make makefile matlab nginx ocaml perl php powershell py pycon
    python r rb rst ruby rust scala scheme sh shell sql swift tex toml ts tsx typescript xml yaml
    yml zsh
"""
_LANGUAGES = frozenset(_LANGUAGE_NAMES.split())
_LANGUAGE_CLASS = re.compile(r"(?:language|lang|highlight|source-?code|brush|src)[-: ]+([a-z#+]+)")
_CODE_CLASS = re.compile(
    r"\b(?:(?:source|program)[-_]?)?(?:code|listing)(?:[-_]?(?:block|line|listing|first|last))?"
    r"[a-c\d]?(?![\w-])"
)
_HIGHLIGHTER_CLASS = re.compile(r"highlight|literal-block|screen|coderay|hljs|prettyprint|verbatim")
_CODE_TAGS = ("code", "samp", "kbd")
_WRAPPER_LEVELS = 2  # Sphinx names the language two elements above the `pre`.


class ListingFinder:
    def __init__(self) -> None:
        # Publishers set each line as a paragraph, so all such paragraphs share one.
        self._lines = Listing(is_marked=True)

    def inside(self, element: Element, traits: Traits, outer: Listing | None) -> Listing | None:
        """The listing that an element's text belongs to."""
        if traits.is_preformatted and traits.is_block and outer in (None, self._lines):
            around = [element, *islice(element.iterancestors(), _WRAPPER_LEVELS), *element[:1]]
            signs = [_signs_of(each) for each in around]
            is_marked = any(sign.is_code or sign.is_highlighted for sign in signs)
            return Listing(is_marked, any(sign.names_a_language for sign in signs))
        if outer or traits.tag not in ("p", "div"):
            return outer
        return self._lines if _signs_of(element).is_code or _is_lines_of_code(element) else None


def _is_lines_of_code(block: Element) -> bool:
    if len(block) != 1 or (block.text or "").strip() or (block[0].tail or "").strip():
        return False
    return tag_of(block[0]) in (*_CODE_TAGS, "tt") and block[0].find("{*}br") is not None


class _Signs(NamedTuple):
    is_code: bool  # by its tag or its class
    is_highlighted: bool  # which is a sign only on preformatted text or around it
    names_a_language: bool


def _signs_of(element: Element) -> _Signs:
    tag, get = tag_of(element), element.get
    language = get("data-code-language") or get("data-language") or get("data-lang") or ""
    return _signs(tag, f"{get('class', '')} {get('data-type', '')}".lower(), language.lower())


@lru_cache(maxsize=1024)
def _signs(tag: str, classes: str, language: str) -> _Signs:
    named = {language, *_LANGUAGE_CLASS.findall(classes)}
    if tag in ("pre", "code"):  # A short class, such as "c" for centred, is no language's name.
        named.update(name for name in classes.split() if len(name) > 3)
    return _Signs(
        tag in _CODE_TAGS or bool(_CODE_CLASS.search(classes)),
        bool(_HIGHLIGHTER_CLASS.search(classes)),
        not _LANGUAGES.isdisjoint(named),
    )
