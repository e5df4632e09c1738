"""What Chinese and Japanese do alike with figures: one set of rules, and a table for each."""

from dataclasses import dataclass

from audiobook.text.normalising.figures import ROMAN, roman_value
from audiobook.text.normalising.formula_notation import NOTATION, RAISED, flattened
from audiobook.text.normalising.formulae import Formulae
from audiobook.text.normalising.rewriting import Match, Rule, Rules, Where, one_of
from audiobook.text.normalising.symbol_names import SymbolNames
from audiobook.text.normalising.typography import CHARACTERS, FOREIGN_INITIALS, PUNCTUATION
from audiobook.text.normalising.web_addresses import address_rules

_FIGURE = r"(?<![\d.])\d++(?:\.\d++)?"
LETTERS = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_NATIVE = f"[{LETTERS}]"


@dataclass(frozen=True)
class EastAsianFigures:
    """In `words` and `units`, "_" stands for the figure where that does not come first."""

    names: SymbolNames
    words: dict[str, str]
    units: dict[str, str]
    in_address: dict[str, str]

    def rules(self) -> Rules:
        """These leave the figures themselves for the language's own rules."""
        formulae = Formulae(self.names)
        return (
            *CHARACTERS,
            *address_rules(self.in_address),
            # Between words, these are brackets, a drawn-out vowel, or the hyphen of a name.
            Rule(rf"(?<={_NATIVE})(?<!\d.)~+|(?<=\p{{Katakana}}ー?)[=゠](?=\p{{Katakana}})", " "),
            *NOTATION,
            FOREIGN_INITIALS,
            *PUNCTUATION,
            Rule(rf"(?<=\d{_NATIVE}?|[%°])[~〜](?=\p{{Sc}}?\d)", self.words["to"], in_word=True),
            # Crosses stand for a name or a date that is withheld.
            Rule(
                r"×(?=×)|(?<=×)×|(?<![\d\p{Latin})] ?)×(?=[年月日])",
                self.words["withheld"],
                in_word=True,
            ),
            Rule(r"(?<![a-zA-Z])(?i:lvl?)\.? ?(?=\d)", self.words["level"], in_word=True),
            *formulae.before_figures(),
            Rule(
                rf"(?<![a-zA-Z])(?:(?=[IVX]{{2}})|(?<=第)|(?=[IVX][世章部巻卷期型])){ROMAN}(?![a-zA-Z])",
                lambda m: str(roman_value(m[0])),
                in_word=True,
            ),
            Where(r"\p{N}", self._quantities()),
            *formulae.rules(),
            # A space would part a figure from its counter.
            Rule(rf"(?<=\d) +(?={_NATIVE})|(?<={_NATIVE}) +(?=\d)", ""),
        )

    def _quantities(self) -> Rules:
        words = self.words
        return (
            Rule(r"(?<=\d),(?=\d{3}(?!\d))", ""),
            Rule(
                r"(?<![\d/.-])(\d{4})([/.-])(1[0-2]|0?[1-9])\2(3[01]|[12]\d|0?[1-9])(?!\d)",
                lambda m: f"{m[1]}年{int(m[3])}月{int(m[4])}日",
                in_word=True,
            ),
            Rule(r"(?<![\d.])0+(?=[1-9]\d?[月日号號時时点點章話话回])", ""),
            Rule(  # a telephone number
                r"(?<![\d.-])(?:\d{2,4}-\d{3,4}-\d{4}|0\d{2,3}-\d{7,8}|1[3-9]\d{9})(?![\d-])",
                lambda m: ", ".join(" ".join(group) for group in m[0].split("-")),
            ),
            Rule(
                r"(?<![\d:])(2[0-4]|[01]?\d):([0-5]\d)(?::([0-5]\d))?(?![\d:])", self._clock, True
            ),
            Rule(r"(?<=\d):(?=\d)", self.names.signs["∶"], in_word=True),
            Rule(r"(?<=\d[年月日分点時%]?)[-–](?=\d)", words["to"], in_word=True),
            Rule(r"[¼-¾⅐-⅞]", lambda m: " " + flattened(m[0]).replace("⁄", "/"), in_word=True),
            Rule(r"(?<![\d/.])(\d{1,4})/(\d{1,4})(?![\d/])", rf"\2{words['parts']}\1", True),
            Rule(r"(?<![a-zA-Z])No\. ?(?=\d)", self.names.signs["#"]),
            Rule(
                rf"({one_of(self.names.currencies)}) ?({_FIGURE}[万萬亿億]?)",
                lambda m: m[2] + self.names.currencies[m[1]],
                in_word=True,
            ),
            Rule(
                rf"(?P<minus>(?<![a-zA-Z\d)] ?)[-−])?(?P<figure>{_FIGURE}{RAISED}*+[万萬亿億]?)"
                rf" ?(?P<unit>{one_of(self.units)})(?![a-zA-Z₀-₉])",
                self._measure,
                in_word=True,
            ),
            Rule(rf"(?<![a-zA-Z\d)] ?|{RAISED} ?)[-−](?=\d)", words["negative"], in_word=True),
        )

    def _clock(self, match: Match) -> str:
        hour, minutes, seconds = (int(part or 0) for part in match.groups())
        said = f"{hour}{self.words['hour']}"
        if minutes:
            said += self.words.get("oh", "") * match[2].startswith("0") + f"{minutes}分"
        return said + f"{seconds}秒" * bool(seconds)

    def _measure(self, match: Match) -> str:
        unit = self.units[match["unit"]]
        minus = self.words["below zero" if "°" in match["unit"] else "negative"]
        said = unit.replace("_", match["figure"]) if "_" in unit else match["figure"] + unit
        return minus + said if match["minus"] else said
