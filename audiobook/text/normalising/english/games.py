"""The statistics of games, as stories about them print them."""

from audiobook.text.normalising.english.numbers import cardinal
from audiobook.text.normalising.rewriting import Match, Rule, Rules, Where, one_of, table

_ATTRIBUTES = table("""
    STR = strength, DEX = dexterity, CON = constitution, INT = intelligence, WIS = wisdom,
    CHA = charisma, AGI = agility, VIT = vitality, LUK LCK = luck, END = endurance,
    PER = perception, STA STM = stamina, DEF = defense, ATK = attack, DMG = damage,
    SPD = speed, EXP = experience, RES = resistance, MAG = magic, PTS = points
""")
_COINS = table("g = gold, s = silver, c = copper")
_POINTS = one_of("HP MP SP XP AP PP DPS")
_POOL = one_of("""
    hp mp sp xp ap exp health mana stamina energy experience durability shield shields progress
    ammo charges qi life points level slots capacity armor armour kills uses
""")
_SHORT = one_of({*_ATTRIBUTES, *map(str.title, _ATTRIBUTES), "dmg", "pts"})
_FIGURE = r"\d[\d,.]*"
_MOST_STARS = 10
_NOT_A_TALLY = r"\b(?i:date|time|size|scale|ratio|pressure|BP)"
_PART_OF = one_of("cup tsp tbsp teaspoon tablespoon of inch lb mile")
# HP: 45/100, Wolves slain: 3/10, 12/80 MP
_TALLY = (
    rf"(?<=(?:\b(?i:{_POOL})\W{{1,3}}|\p{{L}}(?<!{_NOT_A_TALLY}): \(?){_FIGURE} ?/ ?)"
    rf"(?![\d,]+(?:/| {_PART_OF}))|(?={_FIGURE} ?(?i:{_POOL})\b)"
)
# +5 STR, Dex: 12, 9 INT. The ordinary words among them need the clearer signs.
_BESIDE_FIGURE = (
    rf"(?<=[-+−]{_FIGURE}%? ?\w+)|(?=(?:: ?| [-+−]| ?[=→] ?)[-+−]?\d)(?<!End|Per|Mag|THE END)"
    r"|(?<=\p{Lu}{3}|dmg|pts)(?<!END|PER)(?:(?= \d)|(?<=\d ?\w+))"
)


def _attribute(match: Match) -> str:
    return _ATTRIBUTES[match[0].upper()]


def _coin(match: Match) -> str:
    return _COINS[match[0]]


def _stars(match: Match) -> str:
    filled = len(match[1])
    said = f" {cardinal(filled)} star{'s' * (filled > 1)}"
    return f"{said} out of {cardinal(len(match[0]))} " if match[2] else said + " "


GAMES: Rules = (
    Rule(r"\b(?i:lvl?)\b\.?(?=:? ?\d)|\b(?i:lvl?)(?=\d)", "level "),
    Where(r"\d ?/ ?\d", (Rule(rf"(?<=\d) ?/ ?(?=\d)(?:{_TALLY})", " out of "),)),
    Where(_SHORT, (Rule(rf"\b{_SHORT}\b(?:{_BESIDE_FIGURE})", _attribute),)),
    Rule(r"(?<=\b\d+)(?:g(?= \d\d?[sc]\b)|s(?= \d\d?c\b)|(?<=\d[gs] \d+)[sc]\b)", _coin),
    Rule(rf"(?<=\d){_POINTS}\b", r" \g<0>"),
    Where(  # 2d6-1
        r"[dD]\d",
        (
            Rule(r"(?<=\b\d*[dD]\d+) ?[-–] ?(?=\d\b)(?<=\d[dD].+)", " minus "),
            Rule(r"(?<=\b\d{0,2})d(?=(?:4|6|8|10|12|20|100)s?\b)", "D"),
        ),
    ),
)

_GRADE = r"\b(?:(?i:grade|rank|tier|rating):?|an?) [A-FS]"
RANKS: Rules = (
    Rule(rf"(?<={_GRADE})[-−](?=[ ,.;)]|$)(?! (?:and|or|to) \S+-)", " minus"),
    # Filled stars alone may be an ornament, so they need a label.
    Rule(rf"(?:(?<=\w: )|(?<![★☆])(?=★{{1,9}}☆☆|★★+☆))(★{{1,{_MOST_STARS}}}+)(☆*+)(?!★)", _stars),
)
