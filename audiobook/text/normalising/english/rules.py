"""The order in which English is spelt out: the more particular a pattern, the earlier."""

from audiobook.text.normalising.english.abbreviations import ABBREVIATIONS, INITIALS
from audiobook.text.normalising.english.capitals import CAPITALS
from audiobook.text.normalising.english.dates import DATES, TIMES
from audiobook.text.normalising.english.designations import DESIGNATIONS, MODEL_LETTERS
from audiobook.text.normalising.english.games import GAMES, RANKS
from audiobook.text.normalising.english.measures import MEASURES, RATES, SPELT_MEASURES
from audiobook.text.normalising.english.money import MONEY, SHILLINGS_AND_PENCE
from audiobook.text.normalising.english.numbers import BRITISH_AND, GROUPS_AND_RANGES, PLAIN_NUMBERS
from audiobook.text.normalising.english.postal_addresses import STATES, STREETS
from audiobook.text.normalising.english.quantities import FRACTION_FORMS, PRIMES
from audiobook.text.normalising.english.references import REFERENCES, SCRIPTURE
from audiobook.text.normalising.english.roman_numerals import NUMERALS
from audiobook.text.normalising.english.spelling import SPELLINGS, SYMBOLS, WEB_ADDRESSES
from audiobook.text.normalising.formula_notation import NOTATION
from audiobook.text.normalising.formulae import Formulae
from audiobook.text.normalising.rewriting import Rule, Rules, Where
from audiobook.text.normalising.symbol_names import ENGLISH
from audiobook.text.normalising.typography import CHARACTERS, PUNCTUATION, leftovers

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


def _rules(british: bool) -> Rules:
    return (
        *CHARACTERS,
        *WEB_ADDRESSES,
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


AMERICAN, BRITISH = _rules(british=False), _rules(british=True)
