"""Amounts and fractions, which the rules for money and for measures share."""

import unicodedata

import regex

from audiobook.text.normalising.english.numbers import NUMBER, WHOLE, cardinal, ordinal, plural
from audiobook.text.normalising.rewriting import Match, Rule, Rules, table

SCALES = table("""
    k K thousand = thousand, m M mn mil million = million, b B bn billion = billion,
    tn trillion = trillion, lakh = lakh, crore = crore
""")
_FRACTION_NAMES = table("2 = half, 4 = quarter")
_FULL_MARKS = (10, 100)  # "7/10" is a score, unless it is a part of something
_LAST_DAY = 31  # up to this, the figure after a slash may be a day
_USUAL_DENOMINATORS = {*range(2, 11), 12, 16, 20, 32, 64, 100, 1000}

# "A $5 bill" and "a 10 km run" take the singular.
ADJECTIVE = r"(?<=(?P<adjective>\b[Aa]n? )?)"
AMOUNT = rf"(?:(?:{WHOLE} )?\d++⁄\d++|{NUMBER})"


def counted(figure: str, unit: str, singular: object = False) -> str:
    """A figure with its unit: "two miles per hour", "half an inch"."""
    if singular or figure == "1":
        return f"{amount(figure)} {unit}"
    if "⁄" in figure and " " not in figure:
        part = "half" if figure == "1⁄2" else f"{amount(figure)} of"
        return f"{part} {_with_article(unit)}"
    return f"{amount(figure)} {several(unit)}"


def several(unit: str) -> str:
    """The plural of a unit's name: "miles per hour", "degrees Celsius"."""
    return regex.sub(r"\w+(?= per | (?:Celsius|Fahrenheit)|$)", lambda m: plural(m[0]), unit, 1)


def _with_article(noun: str) -> str:
    return f"an {noun}" if noun.startswith(("eight", "inch", "ounce", "hour")) else f"a {noun}"


def amount(figure: str) -> str:
    """A figure that may be, or end in, a fraction: "2 1⁄2"."""
    if "⁄" not in figure:
        return cardinal(figure)
    whole, _, fraction = figure.rpartition(" ")
    above, below = fraction.split("⁄")
    part = _FRACTION_NAMES.get(below) or ordinal(below).removeprefix("one ")
    if above != "1":
        words = f"{cardinal(above)} {plural(part)}"
    else:
        words = _with_article(part) if whole else f"one {part}"
    return f"{cardinal(whole)} and {words}" if whole else words


def _slashed_fraction(match: Match) -> str | None:
    above, below = int(match[1]), int(match[2])
    is_marks = below in _FULL_MARKS and match["part"] is None
    if 0 < above < below and below in _USUAL_DENOMINATORS and not is_marks:
        return f"{above}⁄{below}"
    is_tally = is_marks or (above < below > _LAST_DAY and "0" not in (match[1][0], match[2][0]))
    return f"{above} out of {below}" if is_tally and above <= below else None


# Before quotation marks are read, since these look like them.
PRIMES: Rules = (
    Rule(r"""\d\K['’](?= ?\d[\d.½¼¾]{0,4}(?:["”″]|''|’’))|\b\d\K['’](?=\d\d?\b)""", "′"),  # 6'2"
    Rule(r"""° ?\d\d?\K['’]""", "′"),  # 40° 30'
    Rule(r"""′ ?\d[\d.½¼¾]{0,4}\K(?:["”]|''|’’)""", "″"),
    Rule(r"""(?<!["“][^"”]{0,300})\d\K["”](?= (?:[a-z]|x ))""", "″"),  # a 12" pipe
)

_A_RATING = (
    r"(?=\d+ ?(?:stars|points|marks)\b)|(?<=\b(?:scored?|rated|rating)(?::| of| it)? [\d.]+/)"
    r"|(?<=\d\.\d/)(?=(?:5|10)\b)"
)
_A_PART = r"(?:th|rd|nd)s?\b|(?= (?:of|inch|mile|second|an?)\b)|(?<=\d \d/\d+)"

# Fractions come to one form, "2 1⁄2", which the rules for money and measures read too.
FRACTION_FORMS: Rules = (
    Rule(r"(?<=\d)(?=[¼-¾⅐-⅞])|(?<=\d)-(?=\d\d?/\d)", " "),
    Rule(r"[¼-¾⅐-⅞]", lambda m: unicodedata.normalize("NFKC", m[0]), in_word=True),
    Rule(rf"(?<=\d)/(?=\d)(?:{_A_RATING})", " out of "),
    Rule(r"(?<=\b(?:pressure|BP)\b[\w: ]{1,20}\d\d)/(?=\d\d)|(?<=\d)/(?=\d+ ?mmHg)", " over "),
    Rule(r"(?<=\b(?:[2-9]|12))/(?=[248] time\b)", " "),
    Rule(r"(?<=\d)/(?=10{0,2}(?:,000)+ \p{Ll})", " per "),
    Rule(
        r"(?<![\d/£.,]|\p{L}-?)(?!(?:1\d|20)\d\d/)(\d{1,4})/(\d{1,5})(?![\d/]|[.,]\d)"
        rf"(?P<part>{_A_PART})?",
        _slashed_fraction,
    ),
)
