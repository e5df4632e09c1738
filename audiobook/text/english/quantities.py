"""Money old and new, measures and fractions."""

import unicodedata

import regex

from audiobook.text.english.context import DOT, ENDS
from audiobook.text.english.numbers import NUMBER, WHOLE, cardinal, ordinal, plural
from audiobook.text.rewriting import Match, Rule, Rules, one_of, table
from audiobook.text.typography import SUPERSCRIPTS

_CURRENCIES = table("$ = dollar, £ = pound, € = euro, ¥ = yen, ₹ = rupee, ₽ = rouble")
_SMALL_CHANGE = table("$ € = cent, £ = penny")
_SCALES = table("""
    k K thousand = thousand, m M mn million = million, b B bn billion = billion,
    tn trillion = trillion
""")
_UNITS = table("""
    km = kilometer, cm = centimeter, mm = millimeter, nm = nanometer, μm = micrometer,
    mi = mile, yd yds = yard, ft = foot, kg = kilogram, mg = milligram, μg mcg = microgram,
    lb lbs = pound, oz = ounce, cwt = hundredweight, ml mL = milliliter, gal = gallon, qt = quart,
    tsp = teaspoon, tbsp Tbsp = tablespoon, doz = dozen, hr hrs = hour, min mins = minute,
    sec secs = second, ms = millisecond, yr yrs = year, wk wks = week, deg ° º = degree,
    mph MPH m.p.h = mile per hour, km/h kph kmh = kilometer per hour, m/s = meter per second,
    km/s = kilometer per second, mpg = mile per gallon, rpm = revolution per minute,
    bpm = beat per minute, psi = pound per square inch, hp = horsepower, kcal = kilocalorie,
    Hz = hertz, kHz = kilohertz, MHz = megahertz, GHz = gigahertz, dB = decibel, kV = kilovolt,
    kW = kilowatt, MW = megawatt, GW = gigawatt, kWh = kilowatt hour, kB KB = kilobyte,
    MB = megabyte, GB = gigabyte, TB = terabyte, Mbps = megabit per second, px = pixel,
    °C ºC = degree Celsius, °F ºF = degree Fahrenheit, ¢ = cent, fr frs = franc,
    m = meter, g = gram, h = hour, L = liter, V = volt, W = watt, ′ = foot, ″ = inch
""")
_POWERS = table("² sq = square, ³ cu = cubic")
_COMPASS = table("N = north, S = south, E = east, W = west")
_FRACTION_NAMES = table("2 = half, 4 = quarter")
_USUAL_DENOMINATORS = {*range(2, 11), 12, 16, 20, 32, 64, 100, 1000}

_SIGN = one_of(_CURRENCIES)
_SCALE = rf"(?:(?: (?=\w{{4}})|(?=\w))(?P<scale>{one_of(_SCALES)})\b)?"
# "A $5 bill" and "a 10 km run" take the singular.
_ADJECTIVE = r"(?<=(?P<adjective>\b[Aa]n? )?)"
_INITIAL = r"(?<= )\p{Lu}(?:\. ?\p{Lu}|-\p{L})"  # "In 1900 W. Smith", "2 V-shaped"
_AMOUNT = rf"(?:(?:{WHOLE} )?\d++⁄\d++|{NUMBER})"


def _counted(figure: str, unit: str, singular: object = False) -> str:
    """A figure with its unit: "two miles per hour", "half an inch"."""
    if singular or figure == "1":
        return f"{_amount(figure)} {unit}"
    if "⁄" in figure and " " not in figure:
        part = "half" if figure == "1⁄2" else f"{_amount(figure)} of"
        return f"{part} {_with_article(unit)}"
    several = regex.sub(r"\w+(?= per | \p{Lu}|$)", lambda m: plural(m[0]), unit, count=1)
    return f"{_amount(figure)} {several}"


def _with_article(noun: str) -> str:
    return f"an {noun}" if noun.startswith(("eight", "inch", "ounce", "hour")) else f"a {noun}"


def _amount(figure: str) -> str:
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


def _money(match: Match) -> str:
    sign, figure = match["sign"], match["figure"]
    unit = _CURRENCIES[sign]
    lower = f"{cardinal(match['lower'])} to " if match["lower"] else ""
    whole, _, change = figure.partition(".")
    if match["scale"]:
        unit = unit if match["adjective"] else plural(unit)
        return f"{lower}{cardinal(figure)} {_SCALES[match['scale']]} {unit}"
    if len(change) != 2 or sign not in _SMALL_CHANGE:
        return lower + _counted(figure, unit, match["adjective"])
    parts = [(whole, unit), (change.lstrip("0"), _SMALL_CHANGE[sign])]
    said = [_counted(part, name, match["adjective"]) for part, name in parts if part.strip("0")]
    return lower + (" and ".join(said) or _counted("0", unit))


def _pence(figure: str) -> str:
    whole, _, fraction = figure.rpartition(" ") if "⁄" in figure else (figure, "", "")
    coin = {"1⁄2": "halfpenny", "1⁄4": "farthing", "3⁄4": "three farthings"}.get(fraction, "")
    if not whole:
        return f"a {coin}" if fraction.startswith("1") else coin
    words = f"{cardinal(whole)}pence" if whole in ("2", "3", "6") else _counted(whole, "penny")
    return f"{words} {coin}".rstrip()


def _old_money(match: Match) -> str:
    figures = match.groupdict()
    parts = [
        _counted(figure, unit)
        for unit in ("pound", "shilling")
        if (figure := figures.get(unit)) and figure != "0"
    ]
    if (pence := figures.get("pence")) and pence != "0":
        parts += ["and"] * bool(parts) + [_pence(pence)]
    return " ".join(parts) or "nothing"


def _measure(match: Match) -> str:
    words = _counted(match["figure"], _UNITS[match["unit"]], match["adjective"] or match["hyphen"])
    if power := match["power"] or match["exponent"]:
        amount, _, unit = words.rpartition(" ")
        return f"{amount} {_POWERS[power]} {unit}"
    return words


def _angle(match: Match) -> str:
    parts = [_counted(match[unit], unit) for unit in ("degree", "minute", "second") if match[unit]]
    return " ".join([*parts, _COMPASS.get(match["point"], "")]).rstrip()


def _slashed_fraction(match: Match) -> str | None:
    above, below = int(match[1]), int(match[2])
    return f"{above}⁄{below}" if 0 < above < below and below in _USUAL_DENOMINATORS else None


def _power(match: Match) -> str:
    digits = unicodedata.normalize("NFKC", match[0]).lstrip("^")
    return {"2": " squared", "3": " cubed"}.get(digits) or f" to the {ordinal(digits)}"


# Before quotation marks are read, since these look like them.
PRIMES: Rules = (
    Rule(r"""\d\K['’](?= ?\d[\d.½¼¾]{0,4}(?:["”″]|''|’’))|\b\d\K['’](?=\d\d?\b)""", "′"),  # 6'2"
    Rule(r"""° ?\d\d?\K['’]""", "′"),  # 40° 30'
    Rule(r"""′ ?\d[\d.½¼¾]{0,4}\K(?:["”]|''|’’)""", "″"),
    Rule(r"""(?<!["“][^"”]{0,300})\d\K["”](?= (?:[a-z]|x ))""", "″"),  # a 12" pipe
)

# Fractions come to one form, "2 1⁄2", which the rules for money and measures read too.
FRACTION_FORMS: Rules = (
    Rule(r"(?<=\d)(?=[¼-¾⅐-⅞])|(?<=\d)-(?=\d\d?/\d)", " "),
    Rule(r"[¼-¾⅐-⅞]", lambda m: unicodedata.normalize("NFKC", m[0]), in_word=True),
    Rule(r"(?<![\d/£.])(\d\d?)/(\d{1,4})(?:(?:th|rd|nd)s?)?(?![\d/]|\.\d)", _slashed_fraction),
)

_PENCE = r"(?P<pence>(?:1[01]|\d)(?: [13]⁄[24])?|[13]⁄[24]) ?d\b"
_SHILLINGS = r"(?P<shilling>\d\d?) ?s\b"
_POUNDS = rf"(?:£ ?(?P<pound>{WHOLE})|(?<![\d.,])(?P<pound>{WHOLE}) ?l\b)"
_AGE_OR_DECADE = rf"(?<=\b{one_of('the his her my your our their early late mid and or')}[ -])\d0"

MONEY: Rules = (
    # £5 10s. 6d.
    Rule(rf"{_POUNDS}[.,]* (?:{_SHILLINGS}(?:[.,]* ?{_PENCE})?|{_PENCE}){DOT}", _old_money),
    Rule(rf"£(?P<pound>{WHOLE})[/.](?P<shilling>1?\d)[/.](?P<pence>1?\d)\b", _old_money),  # £5/10/6
    Rule(rf"(?<![\w.,]){_SHILLINGS}[.,]* ?{_PENCE}{DOT}", _old_money),  # 2s. 6d.
    Rule(rf"(?<![\w.,'])(?!{_AGE_OR_DECADE}){_SHILLINGS}(?=\.){DOT}", _old_money),  # 5s.
    Rule(rf"(?<![\w.,⁄]|\bthe ){_PENCE}(?=\.){DOT}", _old_money),  # 6d.
    Rule(rf"(?<![\w.,])(?P<pound>{WHOLE})l(?=\.){DOT}", _old_money),  # 500l.
    Rule(r"\b(?P<shilling>\d\d?)/[-–]", _old_money),  # 10/-
    Rule(r"\b(?<![Tt]he )(\d\d?)p\b", lambda m: _counted(m[1], "penny")),
    Rule(r"\bRs\.? ?(?=\d)", "₹"),
    Rule(rf"({NUMBER}) ?({_SIGN})(?! ?\d)", r"\2\1"),  # 30€
    Rule(  # $3.50, £3m, $5–10
        rf"{_ADJECTIVE}(?:\bUS)?(?P<sign>{_SIGN}) ?(?:(?P<lower>{NUMBER}) to (?=\d))?"
        rf"(?P<figure>{_AMOUNT}){_SCALE}(?: (?:dollars|pounds|euros)\b)?",
        _money,
    ),
)

MEASURES: Rules = (
    Rule(  # 40° 30′ N.
        rf"(?P<degree>{NUMBER})[°º](?: ?(?P<minute>{NUMBER})′(?: ?(?P<second>{NUMBER})″)?|"
        rf"(?= ?[NSEW]\b))(?: ?(?P<point>[NSEW])\b{DOT})?",
        _angle,
    ),
    Rule(rf"\b(\d\d?)′ ?({_AMOUNT})″?", lambda m: f"{cardinal(m[1])} foot {_amount(m[2])}"),
    Rule(r"(?<=\d ?[°º]) (?=[CF]\b)", ""),
    Rule(r"(?<=\d ?[°º] )Fahr\b" + DOT, "Fahrenheit"),
    # "In" is a unit only with a dot in mid-sentence, after feet, or joined to its figure.
    Rule(rf"(?<=\d)(?: ?ins?\.(?!{ENDS})|(?<=ft\.? \d+) ins?\b|in\b)", "″"),
    Rule(  # 12 km, a 12-km run, 500 sq. ft., 20 m²
        rf"{_ADJECTIVE}(?<![\w⁄]|\d,)(?P<figure>{_AMOUNT})(?:(?P<hyphen>-)| )?"
        rf"(?:(?P<power>sq|cu)\.? ?)?(?!{_INITIAL})(?P<unit>{one_of(_UNITS)})(?P<exponent>[²³])?"
        rf"(?![\w']){DOT}",
        _measure,
    ),
    Rule(r"(?<=\d)″", " inches "),
    Rule(rf"(?<![\w.])({NUMBER})(k|bn)\b", lambda m: f"{cardinal(m[1])} {_SCALES[m[2]]}"),
    Rule(rf"(?<![\w.])({_AMOUNT}) ?%", lambda m: f"{_amount(m[1])} percent"),
    Rule(rf"(?<![\d⁄])(?:{WHOLE} )?\d++⁄\d++", lambda m: _amount(m[0])),
    # 10², x^3; after a word or a year, a raised figure marks a note
    Rule(rf"(?<=\d|\b\p{{L}}|\bmc)(?:{SUPERSCRIPTS}+|\^\d+)(?<!\d{{4}}.)(?<!\b[Ia].)", _power),
)
