"""Puts formulae into the words of the book's language. This module alone knows mathra."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

from audiobook.book import CJK
from audiobook.manuscript import Formula, Hint, Passage, Reason, Run

_LONGEST_SOURCE = 100_000  # characters
_STYLED_LETTER = re.compile("[\U0001d400-\U0001d7ffℎ]")
_TEX_COMMAND = re.compile(r"\\(?=[a-zA-Z])")
_SPACE_BEFORE_STOP = re.compile(r" +(?=[.,;:](?!\d))")
# Text that a formula's words would run into. An ending, as in "nth", is meant to.
_TOUCHES_START = re.compile(rf"(?![{CJK}])[\w)\]]")
_TOUCHES_END = re.compile(rf"(?![{CJK}]|(?:th|s)\b)[\w(]")
_FUNCTION = r"\b(?:[fghpqyFGHOPT]|of|phi|psi|Gamma|Theta|Omega)(?: prime)*"
_ARGUMENT = r"(?:(?! paren | plus | minus |[;:]).){1,40}?"
_SUM = rf"{_ARGUMENT}(?: (?:plus|minus) {_ARGUMENT}){{1,4}}"
# Where mathra's English is a screen reader's, and a person's is shorter.
_PLAINER_ENGLISH: list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]] = [
    (re.compile(rf"({_FUNCTION}) open paren ({_ARGUMENT}) close paren"), r"\1 of \2"),
    (re.compile(r"\bof of\b"), "of"),
    (re.compile(rf"(\b\w|close paren) (?=open paren {_SUM} close paren)"), r"\1 times "),
    (re.compile(rf"open paren ({_SUM}) close paren"), r"the quantity \1,"),
    (re.compile(r"(?<!end )fraction, (\w+(?: \w+)?),(?= over )"), r"\1"),
    (re.compile(r"(?<!end )fraction, "), ""),
    (re.compile(r" end (?:fraction|root|exponent)"), ""),
    (re.compile(r"(?<=sub )(?:m a x|m i n|o u t|n e t)\b"), lambda m: m[0].replace(" ", "")),
    (re.compile(r"(^|equals )(\d+) (?=\d+ over \d)"), r"\1\2 and "),
    (re.compile(r"(?<=\d) comma (?=\d{3}\b)"), ","),
    (re.compile(r" comma\b"), ","),
    (re.compile(r"to the power, "), "to the power of "),
    (re.compile(r",+(?=[,.;:]|$)"), ""),
]
_LETTER_A = re.compile(r"\b([aA])\b")
_SOUND_OF_LETTER_A = "ˈeɪ"


def speak_formulae(passages: list[Passage], language: str) -> None:
    """`language` is a primary tag, such as "en"."""
    for passage in passages:
        if any(run.formula for run in passage.runs):
            texts = ["", *(run.text for run in passage.runs), ""]
            passage.runs = [
                part
                for run, before, after in zip(passage.runs, texts, texts[2:], strict=False)
                for part in _spoken(run, language, before, after)
            ]
            passage.refresh()


def _spoken(run: Run, language: str, before: str, after: str) -> Iterator[Run]:
    if not run.formula or run.left_out is Reason.HIDDEN:
        yield run
        return
    said = replace(run, formula=None, stands_for=run.stands_for or len(run.text))
    words = _words_for(run.formula, language)
    words = " " * bool(_TOUCHES_START.match(before[-1:])) + words
    words += " " * bool(_TOUCHES_END.match(after))
    # The variable "a" would be said as the article.
    pieces = _LETTER_A.split(words) if language == "en" else [words]
    for number, piece in enumerate(pieces):
        following = pieces[number + 1].split()[:1] if number % 2 else []
        is_article = any(f"{piece} {w}" in s for w in following for s in run.formula.sources)
        is_letter = number % 2 and run.formula.sources and not is_article
        yield replace(said, text=piece, hint=Hint(_SOUND_OF_LETTER_A) if is_letter else run.hint)


@lru_cache(maxsize=4096)
def _words_for(formula: Formula, language: str) -> str:
    """From the first source that is fully understood, else the book's words, else the nearest."""
    readings = []
    for source in formula.sources:
        words, is_understood = _reading(source, language)
        if words and is_understood:
            return words
        readings.append(words)
    return formula.description or next(filter(None, readings), formula.printed)


def _reading(source: str, language: str) -> tuple[str, bool]:
    import mathra

    if len(source) > _LONGEST_SOURCE:
        return "", False
    known = {locale["code"].partition("-")[0] for locale in mathra.locales()}
    try:
        result = mathra.render(source, language if language in known else "en")
    except ValueError:
        return "", False
    words = _STYLED_LETTER.sub(lambda m: unicodedata.normalize("NFKC", m[0]), result["speech"])
    words = _SPACE_BEFORE_STOP.sub("", _TEX_COMMAND.sub("", words))
    for pattern, plainer in _PLAINER_ENGLISH if language == "en" else ():
        words = pattern.sub(plainer, words)
    return words, not result["warnings"]
