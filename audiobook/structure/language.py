"""Finds the language of a book, and the pronunciations that apply to it."""

import re
from collections import Counter

from audiobook.book import Pronunciation
from audiobook.manuscript import Passage, PlsLexicon

_TAG = re.compile(r"([a-z]{2,3})((?:-[a-z0-9]+)*)", re.IGNORECASE)
# Library catalogues use three letters where BCP 47 has two.
_TWO_LETTERS = {
    "eng": "en", "spa": "es", "fra": "fr", "fre": "fr", "ita": "it", "por": "pt", "hin": "hi",
    "zho": "zh", "chi": "zh", "jpn": "ja", "jp": "ja", "deu": "de", "ger": "de",
}  # fmt: skip
_NO_LANGUAGE = {"und", "mul", "mis", "zxx"}
_LEAST_BYTES_TO_JUDGE = 40
_LEAST_CONFIDENCE = 0.5
_DEFAULT_TAG_SHARE = 0.8  # of the book's characters


def standard_tag(tag: str) -> str | None:
    """A BCP 47 tag, or None for one that names no language."""
    parts = _TAG.fullmatch(tag.strip().replace("_", "-"))
    if not parts or (language := parts[1].lower()) in _NO_LANGUAGE:
        return None
    return _TWO_LETTERS.get(language, language) + parts[2]


def primary(tag: str) -> str:
    return tag.partition("-")[0]


def detect_language(passages: list[Passage]) -> str:
    """The language of text from all through the book; English where there is too little to tell."""
    texts = [passage.text for passage in passages if not passage.left_out]
    sample = " ".join(text[:500] for text in texts[:: len(texts) // 100 + 1])
    if len(sample.encode()) < _LEAST_BYTES_TO_JUDGE:
        return "en"
    # Loading the model takes most of a second, and most books name their language.
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    language, confidence = LanguageIdentifier.from_model_file(MODEL_FILE, True).classify(sample)
    return (standard_tag(language) if confidence >= _LEAST_CONFIDENCE else None) or "en"


def home_languages(passages: list[Passage], book_language: str) -> set[str]:
    """The languages whose tags do not mark text as foreign.

    Editing programs put their default language on every page, so a tag on most text is ignored.
    """
    sizes: Counter[str] = Counter()
    for passage in passages:
        for run in passage.runs:
            sizes[primary(run.language or book_language)] += len(run.text)
    stamped = {
        language for language, size in sizes.items() if size > _DEFAULT_TAG_SHARE * sizes.total()
    }
    return {primary(book_language), *stamped}


def pronunciations_in(languages: set[str], lexicons: list[PlsLexicon]) -> tuple[Pronunciation, ...]:
    """The first entry for each word. A French lexicon must not change the English "pain"."""
    by_word: dict[str, Pronunciation] = {}
    for lexicon in lexicons:
        if not lexicon.language or primary(lexicon.language) in languages:
            for entry in lexicon.entries:
                by_word.setdefault(entry.word, entry)
    return tuple(by_word.values())
