"""Money, old and new."""

from audiobook.text.normalising.english.context import DOT, TIMED
from audiobook.text.normalising.english.numbers import NUMBER, WHOLE, cardinal
from audiobook.text.normalising.english.quantities import (
    ADJECTIVE,
    AMOUNT,
    SCALES,
    counted,
    several,
)
from audiobook.text.normalising.rewriting import Match, Rule, Rules, Where, one_of, table
from audiobook.text.normalising.symbol_names import ENGLISH

_CURRENCIES = {sign: name.split("/")[0] for sign, name in ENGLISH.currencies.items()} | table("""
    US$ USD = dollar, A$ AU$ AUD = Australian dollar, C$ CA$ CAD = Canadian dollar,
    NZ$ NZD = New Zealand dollar, HK$ HKD = Hong Kong dollar, S$ SGD = Singapore dollar,
    GBP = pound, EUR = euro, JPY = yen, INR = rupee, CHF = Swiss franc, CNY RMB = yuan,
    BTC = bitcoin
""")
_SMALL_CHANGE = table("$ US$ USD € EUR = cent, £ GBP = penny")

_SIGN = rf"(?:(?=\p{{Sc}})|(?<!\w)){one_of(_CURRENCIES)}"
_SCALE = rf"(?:(?: (?=\w{{4}}|bn|mn)|(?=\w))(?P<scale>{one_of(SCALES)})\b)?"


def _money(match: Match) -> str:
    sign, figure = match["sign"], match["figure"]
    unit = _CURRENCIES[sign]
    lower = f"{cardinal(match['lower'])} to " if match.groupdict().get("lower") else ""
    whole, _, change = figure.partition(".")
    if match["scale"]:
        unit = unit if match["adjective"] else several(unit)
        return f"{lower}{cardinal(figure)} {SCALES[match['scale']]} {unit}"
    if len(change) != 2 or sign not in _SMALL_CHANGE:
        return lower + counted(figure, unit, match["adjective"])
    parts = [(whole, unit), (change.lstrip("0"), _SMALL_CHANGE[sign])]
    said = [counted(part, name, match["adjective"]) for part, name in parts if part.strip("0")]
    return lower + (" and ".join(said) or counted("0", unit))


def _pence(figure: str) -> str:
    whole, _, fraction = figure.rpartition(" ") if "⁄" in figure else (figure, "", "")
    coin = {"1⁄2": "halfpenny", "1⁄4": "farthing", "3⁄4": "three farthings"}.get(fraction, "")
    if not whole:
        return f"a {coin}" if fraction.startswith("1") else coin
    words = f"{cardinal(whole)}pence" if whole in ("2", "3", "6") else counted(whole, "penny")
    return f"{words} {coin}".rstrip()


def _old_money(match: Match) -> str:
    figures = match.groupdict()
    parts = [
        counted(figure, unit)
        for unit in ("pound", "shilling")
        if (figure := figures.get(unit)) and figure != "0"
    ]
    if (pence := figures.get("pence")) and pence != "0":
        parts += ["and"] * bool(parts) + [_pence(pence)]
    return " ".join(parts) or "nothing"


_PENCE = r"(?P<pence>(?:1[01]|\d)(?: [13]⁄[24])?|[13]⁄[24]) ?d\b"
_SHILLINGS = r"(?P<shilling>\d\d?) ?s\b"
_POUNDS = rf"(?:£ ?(?P<pound>{WHOLE})|(?<![\d.,])(?P<pound>{WHOLE}) ?l\b)"
_AGE_OR_DECADE = rf"(?<=\b{one_of('the his her my your our their early late mid and or')}[ -])\d0"

_PRICE_WORD = one_of(
    "price prices priced cost costs paid pay charged fare wage wages rent worth fee"
)
_FOR_EACH = (
    rf"(?:each|apiece|(?:a|an|per) {one_of('yard week day pound head dozen bottle pair ton hour')})"
)

# Before fractions, which "2/6" looks like.
SHILLINGS_AND_PENCE = Rule(
    r"(?<![\w/£.]|\d )(?!1/[23458]\b|2/3|3/4)(1?\d)/(1[01]|[1-9])(?![\w/]|\.\d| of\b)"
    rf"(?:(?= {_FOR_EACH}\b)|(?<=\b(?i:{_PRICE_WORD})(?: \w+){{0,2}} [\d/]+))",
    lambda m: f"{cardinal(m[1])} and {cardinal(m[2])}",
)

_OLD_MONEY: Rules = (
    # £5 10s. 6d.
    Rule(rf"{_POUNDS}[.,]* (?:{_SHILLINGS}(?:[.,]* ?{_PENCE})?|{_PENCE}){DOT}", _old_money),
    Rule(rf"£(?P<pound>{WHOLE})[/.](?P<shilling>1?\d)[/.](?P<pence>1?\d)\b", _old_money),  # £5/10/6
    Rule(rf"(?<![\w.,]){_SHILLINGS}[.,]* ?{_PENCE}{DOT}", _old_money),  # 2s. 6d.
    Rule(
        rf"(?<![\w.,'])(?!{_AGE_OR_DECADE}|(?<={TIMED})){_SHILLINGS}(?=\.){DOT}", _old_money
    ),  # 5s.
    Rule(rf"(?<![\w.,⁄]|\bthe ){_PENCE}(?=\.){DOT}", _old_money),  # 6d.
    Rule(rf"(?<![\w.,])(?P<pound>{WHOLE})(?:(?<=00) )?l(?=\.){DOT}", _old_money),  # 500l.
    Rule(r"\b(?P<shilling>\d\d?)/[-–]", _old_money),  # 10/-
    Rule(rf"(?<![\w.,])({WHOLE}) ?gns?\b{DOT}", lambda m: counted(m[1], "guinea")),
)

MONEY: Rules = (
    Where(r"£|[\d½¼¾] ?(?:[sdl]\b|gn|/[-–])", _OLD_MONEY),
    Rule(r"\b(?<![Tt]he )(\d\d?)p\b", lambda m: counted(m[1], "penny")),
    Rule(r"\bRs\.? ?(?=\d)", "₹"),
    Where(
        r"\p{Sc}|[A-Z]{3}",
        (
            Rule(  # 30€, 50 USD
                rf"{ADJECTIVE}(?<![\d,]|\p{{Sc}})(?P<figure>{NUMBER}){_SCALE} ?"
                rf"(?P<sign>{one_of(_CURRENCIES)})(?!\w| ?\d)",
                _money,
            ),
            Rule(  # $3.50, £3m, $5–10
                rf"{ADJECTIVE}(?P<sign>{_SIGN}) ?(?:(?P<lower>{NUMBER}) to (?=\d))?"
                rf"(?P<figure>{AMOUNT}){_SCALE}(?: (?:dollars|pounds|euros|USD|GBP|EUR)\b)?",
                _money,
            ),
        ),
    ),
)
