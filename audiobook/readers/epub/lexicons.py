"""Reads the pronunciation lexicons that an EPUB carries, in the W3C's PLS format."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from audiobook.book import Pronunciation
from audiobook.manuscript import PlsLexicon
from audiobook.readers.epub.archive import Archive
from audiobook.readers.epub.package import Package
from audiobook.readers.html import as_ipa
from audiobook.readers.html.markup import (
    Element,
    MarkupError,
    attributes_of,
    parse_xml,
    tag_of,
    text_of,
)
from audiobook.structure.language import standard_tag

_PLS = "application/pls+xml"


def lexicon_names(archive: Archive, package: Package) -> list[str]:
    names = (item.name for item in package.items.values() if item.media_type == _PLS)
    return [name for name in dict.fromkeys(names) if archive.find(name)]


def read_lexicons(archive: Archive, names: Iterable[str]) -> Iterator[PlsLexicon]:
    for name in names:
        with suppress(MarkupError):  # a book reads well without its hints
            root = parse_xml(archive.read(name))
            language = standard_tag(attributes_of(root).get("lang", ""))
            yield PlsLexicon(language, list(_entries(root)))


def _entries(lexicon: Element) -> Iterator[Pronunciation]:
    alphabet = lexicon.get("alphabet", "ipa")
    for lexeme in lexicon.iter("{*}lexeme"):
        # A role ties it to one part of speech, in a vocabulary of the publisher's own.
        if "role" not in lexeme.attrib and (sound := next(_sounds(lexeme, alphabet), None)):
            words = filter(None, map(text_of, lexeme.iter("{*}grapheme")))
            yield from (Pronunciation(word, *sound) for word in words)


def _sounds(lexeme: Element, alphabet: str) -> Iterator[tuple[str | None, str | None]]:
    """Each usable way to say a lexeme, as IPA or as a respelling, the preferred one first."""
    ways = lexeme.iter("{*}phoneme", "{*}alias")
    for way in sorted(ways, key=lambda way: way.get("prefer") != "true"):
        text = text_of(way)
        if tag_of(way) == "alias":
            yield from [(None, text)] if text else []
        elif ipa := as_ipa(text, way.get("alphabet", alphabet)):
            yield ipa, None
