"""Postal addresses: states, counties, points of the compass and house numbers."""

import regex

from audiobook.text.normalising.english.context import DOT
from audiobook.text.normalising.english.numbers import digit_by_digit, in_pairs
from audiobook.text.normalising.rewriting import Match, Rule, Rules, Where, one_of, table

_REGIONS = table("""
    AL Ala = Alabama, AK = Alaska, AZ Ariz = Arizona, AR Ark = Arkansas, CA Cal Calif = California,
    CO Colo = Colorado, CT Conn = Connecticut, DE Del = Delaware, FL Fla = Florida, GA Ga = Georgia,
    HI = Hawaii, ID = Idaho, IL Ill = Illinois, IN Ind = Indiana, IA Ia = Iowa,
    KS Kan Kans = Kansas,
    KY Ky = Kentucky, LA La = Louisiana, ME Me = Maine, MD Md = Maryland, MA Mass = Massachusetts,
    MI Mich = Michigan, MN Minn = Minnesota, MS Miss = Mississippi, MO Mo = Missouri,
    MT Mont = Montana, NE Neb Nebr = Nebraska, NV Nev = Nevada, NH N.H = New Hampshire,
    NJ N.J = New Jersey, NM N.M = New Mexico, NY N.Y = New York, NC N.C = North Carolina,
    ND N.D = North Dakota, OH = Ohio, OK Okla = Oklahoma, OR Ore Oreg = Oregon,
    PA Pa Penn Penna = Pennsylvania, RI R.I = Rhode Island, SC S.C = South Carolina,
    SD S.D = South Dakota, TN Tenn = Tennessee, TX Tex = Texas, UT = Utah, VT Vt = Vermont,
    VA Va = Virginia, WA Wash = Washington, WV W.Va = West Virginia, WI Wis Wisc = Wisconsin,
    WY Wyo = Wyoming, Ont = Ontario, Que = Quebec, NSW N.S.W = New South Wales, Qld = Queensland,
    Hants = Hampshire, Herts = Hertfordshire, Berks = Berkshire, Lancs = Lancashire,
    Yorks = Yorkshire, Wilts = Wiltshire, Middx = Middlesex
""")
# After a name and a comma, these may be a person who is spoken to, a degree or a word.
_ALSO_PERSONS = {"Pa", "Miss", "Me", "MD", "MA", "MS", "OK", "OH", "HI", "ME"}
_ALSO_WORDS = {"Cal", "Del", "Mo", "Tex", "Nev", "Penn", "Wash", "Mont", "Ill", "Ark", "Mass", "La"}
_ALSO_WORDS |= {"AL", "CO", "DE", "ID", "IN", "LA", "MI", "OR", "PA", "Kan", "Conn", "Ore"}
_COMPASS = table("""
    N = North, S = South, E = East, W = West, NE N.E = Northeast, NW N.W = Northwest,
    SE S.E = Southeast, SW S.W = Southwest
""")
_ROAD = one_of(
    "Street Avenue Road Boulevard Drive Lane Place Court Terrace Parkway Square Broadway"
)
_ROAD_NAME = rf"(?:(?:\d+(?:st|nd|rd|th)|\p{{Lu}}[\w']+) ){{0,3}}{_ROAD}\b"
_TOWN = r"\p{Lu}\p{Ll}[\w.]*(?: \p{Lu}\p{Ll}+){0,2}"
_ZIP_CODE = r"\d{5}(?:-\d{4})?\b"
_BEFORE_ZIP_CODE = rf", {one_of(_REGIONS.values())},?|, [A-Z]\.?[A-Z]\.?|\b(?i:zip(?: code)?)"


def _region(match: Match) -> str | None:
    form = match["form"].replace(" ", "")
    if not (form.isupper() or match["dot"]):
        return None
    is_sure = match["zip"] or (match["dot"] and not match[0].endswith(form) and match["goes_on"])
    if form in _ALSO_PERSONS:
        return _REGIONS[form] if is_sure or match["place"] in ("in", "near") else None
    return _REGIONS[form] if is_sure or match["place"] or form not in _ALSO_WORDS else None


_REGION = regex.sub(r"\\\.", r"\\. ?", one_of(_REGIONS))

# Before abbreviations, which would take "Mt." for a mountain.
STATES: Rules = (
    Where(
        r", \p{Lu}(?:\p{Lu}|\p{Ll}{0,4}\.)(?<=\p{Lu}\p{Ll}+, .{2,6})",
        (
            Rule(
                rf"(?<=, )(?P<form>{_REGION})(?![\w'-]|\. ?\p{{Lu}}\.| \p{{Lu}}{{2}})"
                rf"(?<=(?:\b(?P<place>in|near|from|of|at|to) )?\b{_TOWN}, [\w. ]{{2,7}})"
                rf"(?=(?P<dot>\.)?(?P<zip>,? {_ZIP_CODE})?(?P<goes_on>,| \p{{Ll}})?){DOT}",
                _region,
            ),
        ),
    ),
)

# After abbreviations, which spell out the kind of road.
STREETS: Rules = (
    Where(
        _ROAD,
        (
            Rule(
                rf"(?<=\d )({one_of(_COMPASS)})\.?(?= (?!{_ROAD}\b(?<!way)){_ROAD_NAME})",
                lambda m: _COMPASS[m[1]],
            ),
            Rule(rf"(?<={_ROAD},? )([NS]\.?[EW])\b{DOT}", lambda m: _COMPASS[m[1]]),
            Rule(  # 221B Baker Street
                rf"(?<![\w.,]|\b(?i:in|by|since) )\d{{3,4}}(?=[A-Da-d]? {_ROAD_NAME})",
                lambda m: in_pairs(m[0]),
            ),
        ),
    ),
    Where(
        r"\d{5}",
        (
            Rule(
                rf"(?<=(?:{_BEFORE_ZIP_CODE}) ){_ZIP_CODE}(?! \p{{Ll}}+s\b)",
                lambda m: ", ".join(map(digit_by_digit, m[0].split("-"))),
            ),
        ),
    ),
)
