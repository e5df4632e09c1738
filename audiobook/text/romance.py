"""Reading rules for Spanish, French, Italian and Portuguese: one set, and a table for each."""

from dataclasses import dataclass

import regex
from num2words import num2words

from audiobook.text.figures import ROMAN, is_code, only_digits, roman_value
from audiobook.text.rewriting import Match, Rule, Rules, Where, one_of
from audiobook.text.typography import CHARACTERS, PUNCTUATION, leftovers

_SMALL = rf"(?=[IVX]+(?:\b|\p{{Ll}})){ROMAN}"
_FEMININE_NAMES = ("a", "bel", "beth")
_FIGURE = r"\d++(?:,\d++)?"


@dataclass(frozen=True)
class Conventions:
    """How one language prints what it does not spell out."""

    numbers: str  # num2words' name for the language
    titles: dict[str, str]  # before a name; "for a man/for a woman" where one form serves both
    references: dict[str, str]  # before a number
    closers: dict[str, str]  # abbreviations whose dot may be a full stop too
    signs: dict[str, str]  # symbols, and the marks that stand between figures
    units: dict[str, str]  # "what one of them is called/what several are"
    labels: str  # words that a numeral counts, such as "chapter"
    masculine: str  # patterns for what makes a figure an ordinal
    feminine: str
    last_ordinal_ruler: int  # "Carlos quinto", but "Alfonso trece"
    ordinal_labels: str = ""  # the labels that take an ordinal

    def rules(self) -> Rules:
        return (
            *CHARACTERS,
            *PUNCTUATION,
            *self._abbreviations(),
            *self._numerals(),
            Rule(r"(?<![\w'])\p{Lu}\K\.(?= ?\p{Lu})", " "),  # initials
            Where(r"\d", self._figures()),
            Rule(r"[%&+=@]", lambda m: f" {self.signs[m[0]]} "),
            # espeak spells out some words in capitals, taking them for initials.
            Rule(r"\b(?=\p{Lu}*[AEIOUÀ-Ü])\p{Lu}{4,}\b", lambda m: m[0].capitalize()),
            *leftovers(),
        )

    def _abbreviations(self) -> Rules:
        return (
            Rule(
                rf"(?<![\w.']|\b\p{{Lu}}\. )(?!\w\. \w\.)({one_of(self.titles)})"
                r"(?:\.(?= )|(?<=\w\w)(?= \p{Lu}))(?= (?P<name>\w*))",
                self._title,
            ),
            Rule(
                rf"(?<![\w.'])({one_of(self.references)})\.?(?= ?(?:\d|[IVX]+\b))",
                lambda m: self.references[m[1]],
            ),
            Rule(
                rf"\b({one_of(self.closers)})\b(?:\.(?!$|”| \p{{Lu}}))?",
                lambda m: self.closers[m[1]],
            ),
        )

    def _numerals(self) -> Rules:
        ending = rf"(?:(?P<feminine>{self.feminine})|{self.masculine})(?!\w)"
        return (
            Rule(rf"(?<![\w.,])(?P<count>\d{{1,3}}){ending}", self._marked_ordinal),
            Rule(rf"\b(?!Ver|Ire|Vère)(?P<count>{_SMALL}){ending}", self._marked_ordinal),
            Rule(rf"\b(?P<count>[xvi]+){ending}(?= siècle)", self._marked_ordinal),
            Rule(
                rf"\b(?P<label>(?i:{one_of(self.labels)}))s? "
                rf"\K(?![DM]I?\b|vi\b)(?:{ROMAN}|(?=[xvi]{{2}}){ROMAN.lower()})(?![\w'])",
                self._labelled,
            ),
            Rule(rf"\b(?!I ){_SMALL}(?= (?P<label>{one_of(self.labels)})\b)", self._labelled),
            Rule(rf"^(?![DM]I?\b){ROMAN}(?=\.?$|(?<!^[CL])(?:[.:)] | —))", self._roman),
            Rule(
                rf"\b(?P<name>\p{{Lu}}\p{{Ll}}{{2,}}) \K{_SMALL}(?![\w']|(?<= [IX])\. \p{{Lu}})",
                self._ruler,
            ),
            Rule(rf"\b(?=[IVX]{{2}}|[MDCLXVI]{{4}})(?!VI\b){ROMAN}\b", self._roman),
        )

    def _figures(self) -> Rules:
        return (
            Rule(r"(?<![\d.,])\d{1,3}(?:[. ]\d{3})+(?!\d)", lambda m: only_digits(m[0])),
            Rule(r"\b(\d\d?) ?[:h] ?([0-5]\d)\b", self._clock),
            Rule(r"(?<![\d-])\d++\K ?[-–] ?(?=\d++(?!-\d))", f" {self.signs['–']} "),
            Rule(r"−|(?<=^|[ (])-(?=\d)", f"{self.signs['−']} "),
            Rule(rf"(R\$|[$€£]) ?({_FIGURE})", r"\2 \1"),
            Rule(r"(?<![\d,])(\d++),(\d\d) ?(R\$|[$€£])", self._price),
            Rule(rf"(?<![\d,])({_FIGURE}) ?({one_of(self.units)})(?![\w'])", self._measure),
            Rule(r"(?<=\d),(?=\d)", f" {self.signs['decimal']} "),
            Rule(r"(?<=\d)\.(?=\d)", f" {self.signs['.']} "),
            Rule(r"\d+", lambda m: self._cardinal(m[0])),
        )

    def _cardinal(self, digits: str) -> str:
        if is_code(digits):
            return " ".join(map(self._cardinal, digits))
        return str(num2words(int(digits), lang=self.numbers)).replace(",", "")

    def _ordinal(self, value: int, feminine: bool = False) -> str:
        words: str = num2words(value, lang=self.numbers, to="ordinal") if value else "zero"
        return regex.sub(r"o\b", "a", words).replace("premier", "première") if feminine else words

    def _title(self, match: Match) -> str:
        readings = self.titles[match[1]].split("/")
        return readings[-1 if match["name"].endswith(_FEMININE_NAMES) else 0]

    def _marked_ordinal(self, match: Match) -> str:
        count = match["count"]
        value = int(count) if count.isdigit() else roman_value(count)
        return self._ordinal(value, bool(match["feminine"]))

    def _roman(self, match: Match) -> str:
        return self._cardinal(str(roman_value(match[0])))

    def _labelled(self, match: Match) -> str:
        if match["label"].lower() in self.ordinal_labels.split():
            return self._ordinal(roman_value(match[0]))
        return self._roman(match)

    def _ruler(self, match: Match) -> str:
        if roman_value(match[0]) > self.last_ordinal_ruler:
            return self._roman(match)
        is_queen = match["name"].endswith(_FEMININE_NAMES)
        return self._ordinal(roman_value(match[0]), is_queen)

    def _clock(self, match: Match) -> str:
        hour, minutes = int(match[1]), int(match[2])
        return f"{hour} {self.signs[':']} {minutes}" if minutes else f"{hour} h"

    def _price(self, match: Match) -> str:
        return f"{match[1]} {match[3]} {int(match[2]) or ''}"

    def _measure(self, match: Match) -> str:
        one, _, several = self.units[match[2]].partition("/")
        return one if match[1] == "1" else f"{match[1]} {several}"
