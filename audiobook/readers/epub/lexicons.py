"""The book's own pronunciations: `ssml:ph` attributes and PLS lexicons."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from audiobook.book import Pronunciation
from audiobook.manuscript import Hint, PlsLexicon
from audiobook.readers.epub.archive import Archive
from audiobook.readers.epub.package import Package
from audiobook.readers.html.markup import (
    Element,
    MarkupError,
    attributes_of,
    parse_xml,
    tag_of,
    text_of,
)
from audiobook.readers.html.traits import BLOCK_TAGS
from audiobook.structure.language import primary, standard_tag

_PLS = "application/pls+xml"
_LINE_ENDINGS = BLOCK_TAGS | {"br"}


def hint_of(element: Element, phonemes: str | None, alphabet: str) -> Hint | None:
    # Text on several lines may become several blocks, and each would say all of the phonemes.
    if not phonemes or any(tag_of(inner) in _LINE_ENDINGS for inner in element.iterdescendants()):
        return None
    ipa = _as_ipa(phonemes, alphabet)
    return Hint(ipa) if ipa else None


def lexicon_names(archive: Archive, package: Package) -> list[str]:
    names = (item.name for item in package.items.values() if item.media_type == _PLS)
    return [name for name in dict.fromkeys(names) if archive.find(name)]


def read_lexicons(archive: Archive, names: Iterable[str]) -> Iterator[PlsLexicon]:
    for name in names:
        with suppress(MarkupError):  # a book reads well without its hints
            root = parse_xml(archive.read(name))
            language = standard_tag(attributes_of(root).get("lang", ""))
            yield PlsLexicon(language, list(_entries(root)))


def pronunciations_in(languages: set[str], lexicons: list[PlsLexicon]) -> tuple[Pronunciation, ...]:
    """The first entry for each word. A French lexicon must not change the English "pain"."""
    by_word: dict[str, Pronunciation] = {}
    for lexicon in lexicons:
        if not lexicon.language or primary(lexicon.language) in languages:
            for entry in lexicon.entries:
                by_word.setdefault(entry.word, entry)
    return tuple(by_word.values())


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
        elif ipa := _as_ipa(text, way.get("alphabet", alphabet)):
            yield ipa, None


def _as_ipa(phonemes: str, alphabet: str) -> str | None:
    """None for a vendor's own alphabet."""
    phonemes = " ".join(phonemes.split()).strip("/[] ")
    match alphabet.strip().lower():
        case "ipa":
            return phonemes
        case "x-sampa":
            from phonecodes.phonecodes import xsampa2ipa

            # Publishers mark stress with an apostrophe, as dictionaries do. X-SAMPA wants a quote.
            return str(xsampa2ipa(phonemes.replace("'", '"'), None))
    return None
