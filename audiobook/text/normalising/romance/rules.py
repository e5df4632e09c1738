"""Reading rules for Spanish, French, Italian and Portuguese: one set, and a table for each."""

from dataclasses import dataclass

import regex

from audiobook.text.normalising.figures import ROMAN, roman_value, value_of
from audiobook.text.normalising.formula_notation import NOTATION
from audiobook.text.normalising.formulae import Formulae
from audiobook.text.normalising.rewriting import Match, Rule, Rules, Where, one_of
from audiobook.text.normalising.romance.figures import Changes, Figures, changed
from audiobook.text.normalising.typography import CHARACTERS, PUNCTUATION, leftovers
from audiobook.text.normalising.web_addresses import address_rules

_SMALL = rf"(?=[IVX]+(?:\b|\p{{Ll}})){ROMAN}"
_FEMININE_NAMES = ("a", "bel", "beth", "ine", "Anne", "Marie", "Jeanne", "Leonor", "Inês", "Inés")
# What a letter alone can name, so that the dot after it is a full stop and "X" is no numeral.
_LETTERED = (
    r"(?i:plano?|piano|vitamin[ae]|letra|lettre|lettera|ra[yi]os?|rayons?|raggi|malcolm|serie)"
)
_BEFORE_INITIAL = rf"[\w.]|'(?=\w\.)|\b\p{{Lu}}\. |\b{_LETTERED} |\p{{Lu}}\p{{Ll}}+ (?=[DS]\. )"
_TITLE_WITHOUT_DOT = r"(?<=\w\w)(?<!\p{Lu}{2}(?<!MME|MLLE))(?=[ -]\p{Lu}| d[eu']| l[ae'])"
_WORD_NOT_NUMERAL = r"[DM]I?\b|vi\b|(?<=\p{Lu} )[CL]I \p{Lu}|DIX\b"
_ARTICLE = r"(?P<feminine>(?:l|dell|nell|all)?a|[dn]a)|el|il|del|al|nel|[dn]?o"
_NAME = r"\p{Lu}\p{Ll}{2,}|\p{Lu}{4,}(?= [IVX]{2})(?! VI \p{Lu})"
_BESIDE_CAPITALS = r"(?<=^\w+|\p{Lu}{2}\W{1,2}(?:\p{Lu}\W)?\w+)|(?=\W{1,2}(?:\p{Lu}\W)?\p{Lu}{2})"
_VOWEL = "[AEIOUYÀ-ÆÈ-ÏÒ-ÖÙ-Ü]"


@dataclass(frozen=True)
class Conventions:
    """How one language prints what it does not spell out."""

    figures: Figures
    titles: dict[str, str]  # before a name; "for a man/for a woman" where one form serves both
    references: dict[str, str]  # before a number
    closers: dict[str, str]  # abbreviations whose dot may be a full stop too
    in_address: dict[str, str]  # the marks in a web address
    labels: str  # words that a numeral counts, such as "chapter"
    masculine: str  # patterns for what makes a figure an ordinal
    feminine: str
    last_ordinal_ruler: int  # "Carlos quinto", but "Alfonso trece"
    ordinal_labels: str = ""  # the labels that take an ordinal, as far as a ruler does
    before_noun: Changes = ()  # of an ordinal: "primero piso" is "primer piso"
    article: str = "(?!)"  # a pattern for a numeral that is a word here

    def rules(self) -> Rules:
        formulae = Formulae(self.figures.names)
        labels = one_of([*self.labels.split(), *self.references.values()])
        return (
            *CHARACTERS,
            *address_rules(self.in_address),
            *NOTATION,
            Rule(r"(?<= )['’‘](?=\d\d0?\b(?!['’]))", ""),  # nel '900
            *PUNCTUATION,
            *formulae.before_figures(),
            *self._abbreviations(),
            *self._numerals(),
            Rule(  # an initial, unless a sentence starts after it
                rf"(?<![\w'°₀-₉]|(?:\b{_LETTERED}|\p{{Sm}}) )\p{{Lu}}\K\.(?= ?\p{{Lu}})"
                rf"(?! (?i:{self._little_word()})[ ']\p{{Ll}})",
                " ",
            ),
            Where(r"\p{N}", self.figures.quantities()),
            *formulae.rules(),
            Where(r"\d", self.figures.plain(labels)),
            Where(r"\p{Lu}{2}", self._capitals()),
            *leftovers(),
        )

    def _little_word(self) -> str:
        return one_of(self.figures.numbers.little_words)

    def _abbreviations(self) -> Rules:
        titles = {form.upper(): name for form, name in self.titles.items()} | self.titles
        references = {form.capitalize(): name for form, name in self.references.items() if form[1:]}
        references |= self.references
        return (
            Rule(
                rf"(?<!{_BEFORE_INITIAL})(?!\w\. \w\.)({one_of(titles)})"
                rf"(?:\.(?= )|{_TITLE_WITHOUT_DOT})(?=[ -](?P<name>\w*))",
                lambda m: titles[m[1]].split("/")[-1 if self._is_woman(m["name"]) else 0],
            ),
            Rule(
                rf"(?<![\w.']|\d ?)(?!s\. ?\d)({one_of(references)})(?:\.|(?<=\w\w|[°º]))"
                r"(?= ?(?:\d|[IVX]+\b))",
                lambda m: references[m[1]],
            ),
            Rule(
                rf"\b({one_of(self.closers)})(?!\w)(?:\.(?!$|”| \p{{Lu}}))?",
                lambda m: self.closers[m[1]],
            ),
        )

    def _numerals(self) -> Rules:
        ending = rf"(?:(?P<feminine>{self.feminine})|{self.masculine})(?!\w)(?=(?: (?P<next>\w+))?)"
        label = rf"(?P<label>(?i:{one_of(self.labels)}))"
        return (
            Rule(rf"(?<![\w.,])(?P<count>\d{{1,3}}){ending}", self._marked_ordinal),
            Rule(
                rf"\b(?!Ver|Vère|(?<!\p{{Lu}}\w+ )Ire|Vie\b)(?P<count>{_SMALL}){ending}",
                self._marked_ordinal,
            ),
            Rule(rf"\b(?P<count>[xvi]+){ending}(?= siècle)", self._marked_ordinal),
            Rule(
                rf"\b{label}s? \K(?!{_WORD_NOT_NUMERAL}|(?<!^\w+ )(?:{self.article}))"
                rf"(?:{ROMAN}|(?=[xvi]{{2}}){ROMAN.lower()})(?![\w'])",
                self._labelled,
            ),
            Rule(rf"\b(?!I ){_SMALL}(?= {label}\b)", self._labelled),
            Rule(rf"^(?![DM]I?\b|DIX){ROMAN}(?=\.?$|(?<!^[CL])(?:[.:)] | —))", self._roman),
            Rule(  # la II Guerra Mundial
                rf"\b(?P<count>{_SMALL})(?<=\b(?i:{_ARTICLE}) \w+)(?<!\bX|\bI(?<!\b(?:la|el) I))"
                r"(?= (?P<next>\p{Lu}\p{Ll}+|guerra))",
                self._marked_ordinal,
            ),
            Rule(
                rf"\b(?!{_LETTERED}\b|(?i:{self._little_word()})\b)(?P<name>{_NAME}) "
                rf"\K(?!{self.article}){_SMALL}(?![\w']|(?<= [IX])\. \p{{Lu}})",
                self._ruler,
            ),
            Rule(rf"\b(?=[IVX]{{2}}|[MDCLXVI]{{4}})(?!VI\b){ROMAN}\b", self._roman),
        )

    def _capitals(self) -> Rules:
        """espeak spells out some words in capitals, taking them for initials."""
        word = rf"(?=\p{{Lu}}*{_VOWEL})\p{{Lu}}"
        return (
            Rule(
                rf"\b{word}{{2,3}}\b(?:{_BESIDE_CAPITALS})"
                rf"(?<=\b(?:(?i:{self._little_word()})|\p{{Lu}}{_VOWEL}\p{{Lu}}))",
                lambda m: m[0].capitalize(),
            ),
            Rule(rf"\b{word}{{4,}}\b", lambda m: m[0].capitalize()),
        )

    @staticmethod
    def _is_woman(name: str) -> bool:
        return name.title().endswith(_FEMININE_NAMES)

    def _marked_ordinal(self, match: Match) -> str:
        numbers = self.figures.numbers
        words = numbers.ordinal(value_of(match["count"]), bool(match["feminine"]))
        if regex.search(r"\dn?de?s?$", match[0]) and numbers.language == "fr":
            return "seconde" if match["feminine"] else "second"
        has_noun = match["next"] and match["next"].lower() not in numbers.little_words.split()
        return changed(words, self.before_noun) if has_noun else words

    def _roman(self, match: Match) -> str:
        return self.figures.numbers.cardinal(str(roman_value(match[0])))

    def _ordinal_or_roman(self, match: Match, feminine: bool) -> str:
        if roman_value(match[0]) > self.last_ordinal_ruler:
            return self._roman(match)
        return self.figures.numbers.ordinal(roman_value(match[0]), feminine)

    def _labelled(self, match: Match) -> str:
        label = match["label"].lower()
        if label in self.ordinal_labels.split():
            return self._ordinal_or_roman(match, self.figures.numbers.is_feminine(label))
        return self._roman(match)

    def _ruler(self, match: Match) -> str:
        return self._ordinal_or_roman(match, self._is_woman(match["name"]))
