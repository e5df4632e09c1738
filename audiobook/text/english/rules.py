"""The order in which English is spelt out: the more particular a pattern, the earlier."""

from audiobook.text.english.abbreviations import ABBREVIATIONS, INITIALS
from audiobook.text.english.capitals import CAPITALS
from audiobook.text.english.dates import DATES, TIMES
from audiobook.text.english.numbers import BRITISH_AND, GROUPS_AND_RANGES, PLAIN_NUMBERS
from audiobook.text.english.quantities import FRACTION_FORMS, MEASURES, MONEY, PRIMES
from audiobook.text.english.roman_numerals import NUMERALS
from audiobook.text.english.spelling import ADDRESSES, SPELLINGS, SYMBOLS
from audiobook.text.rewriting import Rule, Rules, Where
from audiobook.text.typography import CHARACTERS, PUNCTUATION, leftovers

_FIGURE = r"\p{N}"
_QUANTITIES = (*DATES, *TIMES, *FRACTION_FORMS, *GROUPS_AND_RANGES, *MONEY, *MEASURES)


def english_rules(british: bool) -> Rules:
    return (
        *CHARACTERS,
        *ADDRESSES,
        Where(_FIGURE, PRIMES),
        *PUNCTUATION,
        *ABBREVIATIONS,
        *NUMERALS,
        Where(_FIGURE, _QUANTITIES),
        *INITIALS,
        *CAPITALS,
        *SPELLINGS,
        Where(_FIGURE, PLAIN_NUMBERS),
        *SYMBOLS,
        Rule(f"{BRITISH_AND} ", "and " if british else ""),
        *leftovers(),
    )
