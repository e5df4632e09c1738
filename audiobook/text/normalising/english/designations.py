"""Numbers that name a thing and count nothing: models, flights, rooms and calibres."""

from audiobook.text.normalising.english.context import DETERMINER
from audiobook.text.normalising.english.numbers import digit_by_digit, in_pairs, plural
from audiobook.text.normalising.rewriting import Match, Rule, Rules, Where, one_of

_MAKER = one_of("""
    Boeing Airbus Cessna Learjet Messerschmitt Heinkel Junkers Porsche Ferrari Peugeot Fiat Volvo
    Saab BMW Mercedes Datsun Mazda Chrysler Nokia Xbox Intel IBM GTX RTX Remington Mossberg Levi's
""")
_LABEL = one_of("room flight route highway interstate apartment suite model cell unit form gate")
_GUN_MAKER = one_of("Colt Winchester Webley Ruger Wesson Remington Glock Enfield Magnum Browning")
_GUN = one_of("""
    caliber calibre cal automatic revolver pistol rifle magnum special bullet slug round cartridge
    shell handgun acp ammunition ammo
""")
_CALIBRE = one_of("17 22 25 30 32 38 40 44 45 50 223 243 270 300 303 308 338 357 380 410 450 455")
_MODEL_END = r"(?P<plural>s\b)?(?![\d%]|[.,:/]\d)"


def _in_pairs(match: Match) -> str:
    words = in_pairs(match["digits"])
    return plural(words) if match["plural"] else words


def _calibre(match: Match) -> str:
    words = digit_by_digit("223") if match["digits"] == "223" else in_pairs(match["digits"])
    words += " aught six" * bool(match["year"])
    return plural(words) if match["plural"] else words


_OWNED = rf"\b(?:(?i:{DETERMINER})(?: \p{{Ll}}+)?|{_GUN_MAKER}|\w+'s|two|twin)"
_MEASURED = one_of("percent per chance inch second average correlation level m mm")
_CALIBRES: Rules = (
    Rule(  # a .45, but not a .45 chance
        rf"(?<![\w.])\.(?P<digits>{_CALIBRE})(?P<year>-06)?{_MODEL_END}(?:(?=[ -](?i:{_GUN})s?\b)"
        rf"|(?<={_OWNED}(?<!\b(?:was|is|of|to|by|at)) [.\w-]+)(?![ -]{_MEASURED}(?:e?s)?\b))",
        _calibre,
    ),
    Rule(r"(?<=\b(?:thirty|forty five))-(?=\d\d\b)", " "),  # .30-30
    # A batting average is said as a calibre is.
    Rule(
        rf"(?<=\b(?:bat(?:ted|ting|s)|hit(?:ting)?) )\.(?P<digits>\d{{3}}){_MODEL_END}", _in_pairs
    ),
)

_DIGITS = rf"(?P<digits>\d{{3,4}}){_MODEL_END}"
_COUNTED = one_of("feet yards meters metres miles times years people men page foot mile")
_MODEL_PREFIX = (
    r"(?<![\w$])(?!USD|EUR|GBP|AD|BC)(?:\p{Lu}{1,3}|(?:\p{Lu}\.){1,2}\p{Lu}|Bf|Me|Ju|Tu)"
)
_MODELS: Rules = (
    Rule(  # Boeing 747, Room 101
        rf"(?<=\b(?:{_MAKER}|(?i:{_LABEL})(?: number)?) ){_DIGITS}"
        rf"(?! {_COUNTED}\b|(?<!7\d7)-\d)",
        _in_pairs,
    ),
    Rule(  # a 747, but not the 747 soldiers
        rf"(?<=\b(?i:{DETERMINER}) )(?=7\d7(?!\d)){_DIGITS}"
        rf"(?![ -](?!was\b|is\b|has\b)(?:\p{{Ll}}+s|{_COUNTED})\b)",
        _in_pairs,
    ),
    Rule(rf"(?<={_MODEL_PREFIX})-?{_DIGITS}(?![A-Z]\d)", _in_pairs),  # F-117, A380
    Rule(r"\b(?:401|480|720|1080|1440)(?=[pik]\b)", lambda m: in_pairs(m[0])),
)

DESIGNATIONS: Rules = (Where(r"(?<!\d)\.\d", _CALIBRES), Where(r"\d{3}", _MODELS))

# A model's letters are said by name, though they spell "us" or "at". Its hyphen is no range.
MODEL_LETTERS: Rules = (
    Where(
        r"\p{Lu}-?\d",
        (
            Rule(r"(?<=\b\p{Lu}{1,3}\d{1,3})-(?=\d+\b)", " "),
            Rule(
                r"\b(?!LV|NO|USD|EUR|GBP)(?:\p{Lu}{2}|[^\P{Lu}AEIOU]{3})(?=-\d|\d{2,}+(?!\p{Lu}))",
                lambda m: ".".join(m[0]),
            ),
        ),
    ),
)
