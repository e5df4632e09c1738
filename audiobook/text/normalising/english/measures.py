"""Units, rates and angles."""

from audiobook.text.normalising.english.context import DOT, ENDS, TIMED
from audiobook.text.normalising.english.numbers import NUMBER, WHOLE, YEAR, cardinal
from audiobook.text.normalising.english.quantities import (
    ADJECTIVE,
    AMOUNT,
    SCALES,
    amount,
    counted,
    several,
)
from audiobook.text.normalising.formula_notation import LOWERED, RAISED
from audiobook.text.normalising.rewriting import Match, Rule, Rules, Where, one_of, table

_PREFIXES = table("""
    T = tera, G = giga, M = mega, k = kilo, h = hecto, d = deci, c = centi, m = milli, μ = micro,
    n = nano, p = pico
""")
# Each metric unit, with the prefixes that it is usually given.
_METRIC = table("""
    m = meter kcmμn, g = gram kmμn, L = liter dcmμ, l = liter dcmμ, s = second mμn, Hz = hertz kMGT,
    W = watt mkMGT, Wh = watt-hour kMGT, V = volt mkM, A = amp mμ, Ah = amp-hour m, J = joule kMG,
    N = newton k, Pa = pascal hkMG, Ω = ohm kM, F = farad μnp, mol = mole mμ, Sv = sievert mμ,
    eV = electron-volt kMGT, cal = calorie k, bar = bar m, B = byte kMGT, bps = bit-per-second kMG,
    bit = bit kMG
""")
_OTHER_UNITS = table("""
    mi = mile, yd yds = yard, ft = foot, mcg = microgram, kgs = kilogram, kms = kilometer,
    lb lbs = pound, oz = ounce, cwt = hundredweight, gal = gallon, qt = quart, tsp = teaspoon,
    tbsp Tbsp tbs = tablespoon, doz = dozen, h hr hrs = hour, min mins = minute, sec secs = second,
    yr yrs = year, wk wks = week, mo mos mth = month, deg ° º = degree,
    mph MPH m.p.h = mile per hour, kph kmh = kilometer per hour, mpg = mile per gallon,
    rpm RPM = revolution per minute, bpm = beat per minute, wpm = word per minute,
    fps = frame per second, psi = pound per square inch, ppm = part per million,
    ppb = part per billion, dpi = dot per inch, hp bhp = horsepower, dB = decibel, KB = kilobyte,
    KiB = kibibyte, MiB = mebibyte, GiB = gibibyte, px = pixel, °C ºC = degree Celsius,
    °F ºF = degree Fahrenheit, fr frs = franc, ha = hectare, kn kts = knot, nmi = nautical mile,
    ly = light year, AU = astronomical unit, atm = atmosphere, Nm N·m = newton meter, ′ = foot,
    ″ = inch
""") | {"fl oz": "fluid ounce", "fl. oz": "fluid ounce"}
_UNITS = {
    prefix + symbol: _PREFIXES.get(prefix, "") + entry.split()[0].replace("-", " ")
    for symbol, entry in _METRIC.items()
    for prefix in ("", *entry.split()[1])
} | _OTHER_UNITS
# After a figure these are more often something else: a seat, a decade, a pound or a calibre.
_UNSAFE_ALONE = {"A", "B", "F", "N", "J", "l", "s", "bit", "bar", "cal"}
_PER = _UNITS | table("d = day, y = year, ea = item, lvl = level, in = inch")
_PERIODS = one_of("""
    second minute hour day night week month year annum person head turn round level share unit
    mile gallon liter litre pound kilo ton acre
""")
_POWERS = table("² sq = square, ³ cu = cubic")
_COMPASS = table("N = north, S = south, E = east, W = west")

_NUMBER_WORD = r"(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty)"
_UNIT = one_of(_UNITS.keys() - _UNSAFE_ALONE)
_INITIAL = r"(?<= )\p{Lu}(?:\. ?\p{Lu}|-\p{L})"  # "In 1900 W. Smith", "2 V-shaped"
_UNIT_END = rf"(?P<exponent>[²³])?(?![\w']|{LOWERED}|{RAISED}){DOT}"
_SQUARE = r"(?:(?P<power>sq|cu)\.? ?)?"
_LETTER_UNIT = r"(?!A \p{Ll}{3}|[AN] \p{Lu})[ANJsl]|cal(?!\.? (?:rifle|pistol|round))"
_SECONDS = rf"(?<={TIMED}[\d.]+)s|s(?= (?:cooldown|delay|timer|timeout|left|remaining))"
_THOUSANDS_OR_MORE = r"k|bn|(?<=\.\d+|\d\d)[KM]|[KM](?= \p{Ll}+s\b)|(?<=\.\d+)B"
_QUANTITY_BEFORE = rf"(?<=(?:\d|{RAISED})[ -]?(?:[\p{{L}}°%/²³.·⋅]{{1,12}} ?){{0,2}})"


def _unit_name(match: Match, names: dict[str, str] = _UNITS) -> str:
    name = names.get(match["unit"], match["unit"])
    power = match["exponent"] or match.groupdict().get("power")
    if not power:
        return name
    return f"{name} squared" if name == "second" else f"{_POWERS[power]} {name}"


def _measure(match: Match) -> str:
    is_adjective = match["adjective"] or match.groupdict().get("hyphen")
    return counted(match["figure"], _unit_name(match), is_adjective)


def _rate(match: Match) -> str:
    return f" per {_unit_name(match, _PER)}"


def _angle(match: Match) -> str:
    parts = [counted(match[unit], unit) for unit in ("degree", "minute", "second") if match[unit]]
    return " ".join([*parts, _COMPASS.get(match["point"], "")]).rstrip()


def _duration(match: Match) -> str:
    units = ("day", "hour", "minute", "second")
    return " ".join(counted(str(int(match[unit])), unit) for unit in units if match[unit])


# Before money and measures, while the figure still shows that the slash means "per".
RATES: Rules = (
    Where(
        r"/ ?[\p{L}°]|⁻",
        (
            Rule(
                rf" ?/{_QUANTITY_BEFORE} ?{_SQUARE}(?P<unit>{one_of(_PER)}|{_PERIODS}|K)"
                rf"(?<!\b(?:[nN]/A|c/o|w/o)){_UNIT_END}",
                _rate,
            ),
            Rule(r"(?<=\p{Sc}[\d.,]+[kKM]?)/(?=\p{Ll})", " per "),
            Rule(  # 3 m s⁻¹
                rf"[ ·⋅]{_QUANTITY_BEFORE}(?P<unit>{one_of(_UNITS)})⁻(?:¹|(?P<exponent>[²³]))",
                _rate,
            ),
        ),
    ),
    Where(
        r"\d[dhm] ?\d",
        (
            Rule(  # 2h 30m
                r"\b(?=\d+[dhm] ?\d+(?:[hms]|min))(?:(?P<day>\d{1,3})d ?)?(?:(?P<hour>\d{1,3})h)?"
                r"(?: ?(?P<minute>\d\d?)m(?:in)?)?(?: ?(?P<second>\d\d?)s)?\b",
                _duration,
            ),
        ),
    ),
)

_ANGLES_AND_HEIGHTS: Rules = (
    Rule(  # 40° 30′ N.
        rf"(?P<degree>{NUMBER})[°º](?: ?(?P<minute>{NUMBER})′(?: ?(?P<second>{NUMBER})″)?|"
        rf"(?= ?[NSEW]\b))(?: ?(?P<point>[NSEW])\b{DOT})?",
        _angle,
    ),
    Rule(rf"\b(\d\d?)′ ?({AMOUNT})″?", lambda m: f"{cardinal(m[1])} foot {amount(m[2])}"),
    Rule(r"(?<=\d ?[°º]) (?=[CF]\b)", ""),
    Rule(r"(?<=\d ?[°º] )Fahr\b" + DOT, "Fahrenheit"),
)
_WITH_UNITS: Rules = (
    # "In" is a unit only with a dot in mid-sentence, after feet, or joined to its figure.
    Rule(rf"(?<=\d)(?: ?ins?\.(?!{ENDS})|(?<=ft\.? \d+) ins?\b| in(?=\))|in\b)", "″"),
    Rule(r"(?<![\w.])(\d\d?) ?st\b\.?(?= \d\d? ?lb)", lambda m: f"{cardinal(m[1])} stone"),
    Rule(  # 12 km, a 12-km run, 500 sq. ft., 20 m²
        rf"{ADJECTIVE}(?<![\w⁄]|\d,)(?P<figure>{AMOUNT})(?:(?P<hyphen>-)| )?"
        rf"{_SQUARE}(?!{_INITIAL})(?P<unit>{_UNIT}){_UNIT_END}",
        _measure,
    ),
    Rule(  # 0.5 s, 20 N
        rf"{ADJECTIVE}(?<![\w⁄]|\d,)(?!{YEAR} )(?P<figure>{NUMBER})"
        rf"(?:(?: |(?<=\.\d+))(?!{_INITIAL})(?P<unit>{_LETTER_UNIT})|(?P<unit>{_SECONDS}))"
        rf"(?!-){_UNIT_END}",
        _measure,
    ),
    Rule(
        rf"(?<![\w.])({NUMBER}) K\b(?![-.]\w|\. \p{{Lu}}\.| \p{{Lu}})",
        lambda m: f"{cardinal(m[1])} kelvin",
    ),
    Rule(  # 100 million kg, 10³ m
        rf"(?<=(?:\b(?:hundred|thousand|[mb]illion|trillion|many|few|several)|\d{RAISED}+) )"
        rf"{_SQUARE}(?P<unit>(?!ha\b|mo\b){_UNIT}|(?<={RAISED} )[ANJsl]){_UNIT_END}",
        lambda m: several(_unit_name(m)),
    ),
    Rule(r"(?<=\d)″", " inches "),
    Rule(
        rf"(?<![\w.-])(?!401k)({NUMBER})({_THOUSANDS_OR_MORE})\b",
        lambda m: f"{cardinal(m[1])} {SCALES[m[2]]}",
    ),
)

# Older books print "five ft. seven in."
SPELT_MEASURES: Rules = (
    Where(
        r" (?:ft|lbs?|oz|yds?|cwt)\.",
        (
            Rule(rf"(?<= ft\. {_NUMBER_WORD} )in\.(?!{ENDS})", "inches"),
            Rule(
                rf"(?<=\b(?P<number>{_NUMBER_WORD}) )(ft|lbs?|oz|yds?|cwt)\b{DOT}",
                lambda m: _UNITS[m[2]] if m["number"] == "one" else several(_UNITS[m[2]]),
            ),
        ),
    ),
)

MEASURES: Rules = (
    Where("[°º′]", _ANGLES_AND_HEIGHTS),
    Where(rf"(?:\d|{RAISED})[ -]?[\p{{L}}°′″]", _WITH_UNITS),
    Rule(rf"(?<![\w.])({AMOUNT}) ?%", lambda m: f"{amount(m[1])} percent"),
    Rule(rf"(?<![\d⁄])(?:{WHOLE} )?\d++⁄\d++", lambda m: amount(m[0])),
)
