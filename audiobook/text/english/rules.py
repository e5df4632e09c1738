"""The order in which English is spelt out: the more particular a pattern, the earlier."""

from audiobook.text.english.abbreviations import ABBREVIATIONS, INITIALS
from audiobook.text.english.capitals import CAPITALS
from audiobook.text.english.dates import DATES, TIMES
from audiobook.text.english.designations import DESIGNATIONS, MODEL_LETTERS
from audiobook.text.english.games import GAMES, RANKS
from audiobook.text.english.measures import MEASURES, RATES, SPELT_MEASURES
from audiobook.text.english.money import MONEY, SHILLINGS_AND_PENCE
from audiobook.text.english.numbers import BRITISH_AND, GROUPS_AND_RANGES, PLAIN_NUMBERS
from audiobook.text.english.places import STATES, STREETS
from audiobook.text.english.quantities import FRACTION_FORMS, PRIMES
from audiobook.text.english.references import REFERENCES, SCRIPTURE
from audiobook.text.english.roman_numerals import NUMERALS
from audiobook.text.english.spelling import ADDRESSES, SPELLINGS, SYMBOLS
from audiobook.text.formulae import Formulae
from audiobook.text.notation import NOTATION
from audiobook.text.rewriting import Rule, Rules, Where
from audiobook.text.symbol_names import ENGLISH
from audiobook.text.typography import CHARACTERS, PUNCTUATION, leftovers

_FIGURE = r"\p{N}"
_FORMULAE = Formulae(ENGLISH)
_QUANTITIES = (
    *REFERENCES,
    *STREETS,
    *DATES,
    *TIMES,
    *MODEL_LETTERS,
    *DESIGNATIONS,
    Where(r"[/¼-¾⅐-⅞]", (SHILLINGS_AND_PENCE, *FRACTION_FORMS)),
    *RATES,
    *GROUPS_AND_RANGES,
    *MONEY,
    *MEASURES,
)


def english_rules(british: bool) -> Rules:
    return (
        *CHARACTERS,
        *ADDRESSES,
        *NOTATION,
        Where(_FIGURE, PRIMES),
        Where(r"\b[A-FS][-−]|★", RANKS),
        *PUNCTUATION,
        *SYMBOLS,
        *_FORMULAE.before_figures(),
        *SCRIPTURE,
        *STATES,
        Where(_FIGURE, GAMES),
        *ABBREVIATIONS,
        *NUMERALS,
        Where(_FIGURE, _QUANTITIES),
        *SPELT_MEASURES,
        *INITIALS,
        *_FORMULAE.rules(),
        *CAPITALS,
        *SPELLINGS,
        Where(_FIGURE, PLAIN_NUMBERS),
        Rule(f"{BRITISH_AND} ", "and " if british else ""),
        *leftovers(),
    )
