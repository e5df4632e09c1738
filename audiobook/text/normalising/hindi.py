"""Reading rules for Hindi. espeak says its whole numbers itself."""

from audiobook.text.normalising import symbol_names
from audiobook.text.normalising.figures import ROMAN, is_code, only_digits, roman_value
from audiobook.text.normalising.formula_notation import NOTATION, flattened
from audiobook.text.normalising.formulae import Formulae
from audiobook.text.normalising.rewriting import Match, Rule, Rules, Where, one_of, table
from audiobook.text.normalising.typography import (
    CHARACTERS,
    FOREIGN_INITIALS,
    PUNCTUATION,
    leftovers,
)
from audiobook.text.normalising.web_addresses import address_rules

_ABBREVIATIONS = table("""
    डॉ डा = डॉक्टर, प्रो = प्रोफ़ेसर, पं = पंडित, कि.मी कि॰मी किमी = किलोमीटर, रु = रुपये,
    से.मी सेमी = सेंटीमीटर, कि.ग्रा किग्रा = किलोग्राम, स्व = स्वर्गीय, पृ = पृष्ठ, कु = कुमारी,
    ई.पू ई॰पू = ईसा पूर्व, उ.प्र = उत्तर प्रदेश, म.प्र = मध्य प्रदेश, नं = नंबर
""")
_UNITS = table("""
    km किमी = किलोमीटर, m मी = मीटर, cm सेमी = सेंटीमीटर, mm मिमी = मिलीमीटर, kg किग्रा = किलोग्राम,
    g = ग्राम, mg = मिलीग्राम, l L = लीटर, ml mL = मिलीलीटर, km/h = किलोमीटर प्रति घंटा,
    °C = डिग्री सेल्सियस, °F = डिग्री फ़ारेनहाइट, W = वाट, kW = किलोवाट, MW = मेगावाट, V = वोल्ट,
    MB = मेगाबाइट, GB = गीगाबाइट, ई = ईसवी
""")
_AREAS = table("² = वर्ग, ³ = घन")
_FRACTIONS = table("1/2 = आधा, 1/3 = एक तिहाई, 2/3 = दो तिहाई, 1/4 = एक चौथाई, 3/4 = तीन चौथाई")
_AND_A_HALF = table("1 = डेढ़, 2 = ढाई")
_FIRST_ORDINALS = table("1ल = पहल, 2र = दूसर, 3र = तीसर, 4थ = चौथ, 6ठ = छठ")
_MONTHS = "जनवरी फ़रवरी मार्च अप्रैल मई जून जुलाई अगस्त सितंबर अक्टूबर नवंबर दिसंबर"
_BEFORE_YEAR = one_of(f"{_MONTHS} फरवरी सितम्बर अक्तूबर नवम्बर दिसम्बर सन सन् वर्ष साल संवत संवत्")
_AFTER_YEAR = one_of("में से तक का की के को ने ईसवी ईस्वी वाला वाली वाले और था है")
_LABEL = one_of("अध्याय भाग खंड खण्ड कक्षा अंक सर्ग")
_MOST_DIGITS = 9  # in a number that espeak says in lakhs and crores
_SIGN = one_of(symbol_names.HINDI.currencies)
_FORMULAE = Formulae(symbol_names.HINDI)


def _year(match: Match) -> str:
    """Until 2000, a year is counted in hundreds."""
    return f"{match[1]} सौ {int(match[2]) or ''}".rstrip()


def _clock(match: Match) -> str:
    hour, minutes = int(match[1]), int(match[2])
    at = " पर" * (match["at"] is not None)
    return f"{hour} बजकर {minutes} मिनट{at}" if minutes else f"{hour} बजे"


def _price(match: Match) -> str:
    names = symbol_names.HINDI.currencies[match["sign"]].split("/")
    if match["paise"] and match["sign"] == "₹" and not match["scale"]:
        paise = int(match["paise"])
        return f"{match['whole']} {names[-1]}" + f" {paise} पैसे" * bool(paise)
    return f"{match['figure']} {names[0 if match['figure'] == '1' else -1]}"


def _fraction(match: Match) -> str:
    whole, fraction = match["whole"], match["fraction"]
    if whole and fraction == "1/2":
        return _AND_A_HALF.get(whole, f"साढ़े {whole}")
    said = _FRACTIONS.get(fraction) or fraction.replace("/", " बटा ")
    return f"{whole} सही {said}" if whole else said


_FIGURES: Rules = (
    Rule(
        r"(?<![\d/.-])(3[01]|[12]\d|0?[1-9])([/.-])(1[0-2]|0?[1-9])\2(\d{4})\b",
        lambda m: f"{int(m[1])} {_MONTHS.split()[int(m[3]) - 1]} {m[4]}",
    ),
    Rule(
        r"(?<![\d.,]|\p{Sc} ?|रुपये )(1[1-9])(\d\d)(?![.,]?\d)"
        rf"(?:(?<={_BEFORE_YEAR},? \d+|\b1\d{{3}}[-–]\d+)"
        rf"|(?= {_AFTER_YEAR}\b| ?ई\b|[-–]\d|[).,]|$))",
        _year,
    ),
    Rule(r"(?<![\d,])\d{1,3}(?:,\d\d\d?)*,\d{3}(?!\d)", lambda m: only_digits(m[0])),
    Rule(r"\b(?:Rs\.?|रुपये) {0,2}(?=\d)(?<!\d ?रुपये *)", "₹"),
    Rule(
        rf"(?P<sign>{_SIGN}) ?(?P<figure>(?P<whole>\d++)(?:\.(?P<paise>\d\d)\b|\.\d++)?"
        r"(?P<scale> (?:हज़ार|हजार|लाख|करोड़|अरब|मिलियन|बिलियन))?)(?:/-| रुपये)?",
        _price,
    ),
    Rule(
        r"(?<![\d:])(2[0-4]|[01]?\d):([0-5]\d)(?![\d:])"
        r"(?: बजे(?P<at>(?! (?:से|तक|क[ाीे]|है|हैं|थे)\b))?)?",
        _clock,
    ),
    Rule(rf"(?<!\d)({one_of(_FIRST_ORDINALS)})(?=[ाीे]\b)", lambda m: _FIRST_ORDINALS[m[1]], True),
    Rule(r"(?<=\d)-(?=व[ाीे])", " "),
    Rule(r"[¼-¾⅐-⅞]", lambda m: flattened(m[0]).replace("⁄", "/")),
    Rule(r"(?<![\d/])(?:(?P<whole>\d++) )?(?P<fraction>\d{1,3}/\d{1,3})(?![\d/])", _fraction),
    Rule(
        rf"(?<=\d ?)({one_of(_UNITS)})([²³])?(?!\w)(?:(?<=\p{{Devanagari}})[.॰](?= \w))?",
        lambda m: f"{_AREAS.get(m[2], '')} {_UNITS[m[1]]}".strip(),
    ),
    Rule(r"(?<=\d ?[\w ]{0,12})/(?=घं|दिन|माह|महीन|वर्ष|किलो|सेकंड|लीटर)", " प्रति "),
    Rule(r"(?<=\d)[-–~](?=\d)", " से "),
    Rule(r"(?<=^|[ (])[-–](?=\d)", "−"),
)
_NUMBERS: Rules = (
    Rule(r"(?<=\d)\.(\d+)", lambda m: f" दशमलव {' '.join(m[1])}"),
    Rule(r"(?<=\d):(?=\d)", " "),
    Rule(rf"(?<={_LABEL} )0++(?=[1-9])", ""),
    Rule(r"\d+", lambda m: " ".join(m[0]) if is_code(m[0]) or m[0][_MOST_DIGITS:] else None),
)

HINDI: Rules = (
    *CHARACTERS,
    *address_rules(table(". = डॉट, / = स्लैश, - = डैश, _ = अंडरस्कोर, : = कोलन")),
    Rule(rf"\b({one_of(_ABBREVIATIONS)})[.॰]", lambda m: _ABBREVIATIONS[m[1]] + " "),
    # "ए. पी. जे." are initials, where a danda would end a sentence.
    Rule(
        rf"\b{one_of('ए बी सी डी एफ जी एच आई जे के एल एम एन ओ पी आर एस टी यू वी')}\K[.॰](?= ?\w)", " "
    ),
    Rule(r"(?<=\p{Devanagari} ?)\|+", "।"),  # a typist's danda
    *NOTATION,
    FOREIGN_INITIALS,
    *PUNCTUATION,
    *_FORMULAE.before_figures(),
    Rule(
        rf"(?<={_LABEL}[ -]){ROMAN}\b|\b(?=[IVX]{{2}}){ROMAN}\b", lambda m: str(roman_value(m[0]))
    ),
    Where(r"\p{N}", _FIGURES),
    *_FORMULAE.rules(),
    Where(r"\d", _NUMBERS),
    *leftovers(r"\p{Devanagari}"),
)
