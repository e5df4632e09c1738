"""Dates, times, money, measures and numbers in Spanish, French, Italian and Portuguese."""

from dataclasses import dataclass

import regex
from num2words import num2words

from audiobook.text.normalising.figures import is_code, only_digits
from audiobook.text.normalising.formula_notation import LOWERED, RAISED, flattened
from audiobook.text.normalising.rewriting import Match, Rule, Rules, Where, one_of
from audiobook.text.normalising.symbol_names import SymbolNames

Changes = tuple[tuple[str, str], ...]  # patterns and their replacements, applied in order

_FIGURE = r"\d++(?:[,.]\d++)?"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_YEAR = r"(?:1[1-9]|20)\d\d\b"
_LARGE_NUMBER = r"(?:mil|mila|mille|mil[hl]?i?[oóõã]\w*|bilh\w+|mill?iard\w*)\b"
_LONGEST_DECIMALS = 3  # digits that are said as one number; more are said singly
_LAST_FRACTION = 10  # the largest denominator that is said as an ordinal


def changed(words: str, changes: Changes) -> str:
    for pattern, replacement in changes:
        words = regex.sub(pattern, replacement, words)
    return words


@dataclass(frozen=True)
class Numbers:
    """How one language says a number, alone and before a noun."""

    language: str  # num2words' name for it
    little_words: str  # articles, prepositions and pronouns, which no number counts
    feminine_noun: str  # a pattern for a whole word, singular or plural
    plural_noun: str  # a pattern for its end
    plural: Changes  # of a noun
    masculine: Changes = ()  # of a number and its noun: "uno día" is "un día"
    feminine: Changes = ()
    mended: Changes = ()  # num2words' slips, and elisions

    def cardinal(self, digits: str) -> str:
        if is_code(digits):
            return " ".join(map(self.cardinal, digits))
        words = str(num2words(int(digits), lang=self.language)).replace(",", "")
        return changed(words, self.mended)

    def ordinal(self, value: int, feminine: bool = False) -> str:
        words: str = num2words(value, lang=self.language, to="ordinal") if value else "zero"
        words = changed(words, self.mended)
        return regex.sub(r"o\b", "a", words).replace("premier", "première") if feminine else words

    def is_feminine(self, noun: str) -> bool:
        return bool(regex.fullmatch(self.feminine_noun, noun.lower()))

    def before(self, noun: str, digits: str) -> str:
        """The number as it agrees with a noun, which is not repeated."""
        changes = self.feminine if self.is_feminine(noun) else self.masculine
        return changed(f"{self.cardinal(digits)} {noun}", changes).removesuffix(noun).rstrip()


@dataclass(frozen=True)
class Figures:
    """How one language prints quantities."""

    numbers: Numbers
    names: SymbolNames
    words: dict[str, str]  # for the marks between figures, and the parts of dates and fractions
    units: dict[str, str]  # in the singular, or "singular/plural"
    months: str
    before_time: str  # words after which "10.30" is a time
    first_is_ordinal: bool = True  # of a month

    def quantities(self) -> Rules:
        """These leave most figures as they are, for `plain` to say."""
        words = self.words
        return (
            Rule(r"(?<![\d.,]|\b0)(?!0)\d{1,3}(?:[. ]\d{3})+(?!\d)", lambda m: only_digits(m[0])),
            *self._dates_and_times(),
            Where(r"[/¼-¾⅐-⅞]", self._fractions()),
            Rule(r"(?<![\d-])\d++\K ?[-–~] ?(?=\d++(?!-\d))", f" {words['–']} "),
            Rule(r"(?<=^|[ (])[-–](?=\d)", "−"),
            Rule(r"(?<=\d) ?x ?(?=\d)", " × "),
            Rule(r"(?<=\d ?[°º]) (?=[CF]\b)", ""),
            Where(r"\p{Sc}", self._money()),
            Rule(
                rf"(?<=(?P<figure>(?<!\p{{L}}){_FIGURE}{RAISED}*|\b{_LARGE_NUMBER}(?: d[ei])?) ?)"
                rf"(?<!\p{{L}})(?P<unit>{one_of(self.units)})(?P<power>[²³])?"
                rf"(?![\w']|-\p{{L}}|{LOWERED}|(?<=\p{{Lu}})\. \p{{Lu}})",
                self._measure,
            ),
        )

    def plain(self, labels: str) -> Rules:
        """`labels` are the words whose number counts nothing, such as "chapter"."""
        little = one_of(self.numbers.little_words)
        return (
            Rule(
                r"(?<![\d.])\d++(?:\.\d++){2,}", lambda m: m[0].replace(".", f" {self.words['.']} ")
            ),
            Rule(r"(\d++)([,.])(\d++)", self._decimal),
            Rule(rf"(?<=\b(?i:{labels}) )0++(?=[1-9])", ""),
            Rule(
                rf"(?<!\b(?i:{labels}) |\w|\b(?i:{little}|an|año|ano|anno) (?={_YEAR}))(\d++)"
                rf"(?= (?!(?:{little}|{one_of(self.months)}|{self._sign_words()})\b)"
                r"(?:mil (?=\p{Ll}+s\b))?(?P<noun>\p{Ll}{2,})(?![\w']))",
                self._count,
            ),
            Rule(r"\d+", lambda m: self.numbers.cardinal(m[0])),
        )

    def _sign_words(self) -> str:
        return one_of({name.split()[0] for name in self.names.signs.values()} - {"grados", "graus"})

    def _dates_and_times(self) -> Rules:
        of, hour = self.words.get("of", ""), r"(?<![\d:,.])(?P<hour>2[0-4]|[01]?\d)"
        before_time = rf"\b(?i:{one_of(self.before_time)})"
        return (
            Rule(
                rf"(?<![\w./-])(?P<day>{_DAY})([/.-])(?P<month>1[0-2]|0?[1-9])\2"
                r"(?P<year>\d{4}|(?<=/)\d\d)\b",
                self._date,
            ),
            Rule(rf"\b(?P<year>\d{{4}})-(?P<month>1[0-2]|0[1-9])-(?P<day>{_DAY})\b", self._date),
            Rule(
                rf"(?<![\d.,])0?1(?= (?:{of} )?(?i:{one_of(self.months)})\b)",
                lambda m: self.numbers.ordinal(1) if self.first_is_ordinal else None,
            ),
            Rule(
                rf"{hour}(?: ?[:h] ?|(?<={before_time}[ ']\d+)\.|\.(?=\d\d ?h\b))"
                r"(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d))?(?: ?(?:h|hs|min|horas)\b)?"
                r"(?![\w%]|[.,]\d)",
                self._clock,
            ),
            Rule(r"\b0(?=\d ?h\b)", ""),
            Rule(r"(?<=\d):(?=\d)", f" {self.names.signs['∶']} "),
        )

    def _fractions(self) -> Rules:
        return (
            Rule(r"[¼-¾⅐-⅞]", lambda m: flattened(m[0]).replace("⁄", "/")),
            Rule(r"(?<![\d,.])(\d++) 1/2 (\p{Ll}{4,})\b", self._and_a_half),
            Rule(r"(?<![\d/,.])(?P<whole>\d++ )?(\d++)/(\d++)(?![/,.]?\d)", self._fraction),
            Rule(
                r"(?<=[\d\p{Sc}] ?\p{L}{0,5}[²³]?)(?<!km(?=/h\b))"
                r"/(?P<unit>\p{Ll}++)(?P<power>[²³])?",
                self._rate,
            ),
        )

    def _money(self) -> Rules:
        sign = rf"(?:US\$|{one_of(self.names.currencies)})"
        scale = rf"(?: {_LARGE_NUMBER})?"
        return (
            Rule(rf"(?<!\d ?)({sign}) ?({_FIGURE}{scale})", r"\2 \1"),
            Rule(
                r"(?<![\d,.])(?P<figure>\d++(?:[,.](?P<cents>\d\d)\b|[,.]\d++)?)"
                rf"(?P<scale> ?[kM](?=\p{{Sc}})|{scale})(?: d[ei])? ?(?P<sign>{sign})",
                self._price,
            ),
        )

    def _noun(self, entry: str, figure: str) -> str:
        one, _, several = entry.partition("/")
        is_one = figure == "1" or (self.numbers.language == "fr" and regex.match(r"[01]\b", figure))
        return one if is_one else several or changed(one, self.numbers.plural)

    def _measure(self, match: Match) -> str:
        words = self._noun(self.units[match["unit"]], match["figure"])
        if match["power"]:
            words += " " + self._noun(self.words[match["power"]], match["figure"])
        return words

    def _rate(self, match: Match) -> str:
        unit = self.units.get(match["unit"], match["unit"]).split("/")[0]
        power = match["power"] or ""
        power = power and (self.names.signs if match["unit"] == "s" else self.words)[power]
        return f" {self.words['per']} {unit} {power}".rstrip()

    def _price(self, match: Match) -> str:
        figure, scale, cents = match["figure"], match["scale"].strip(), match["cents"]
        entry = self.names.currencies[match["sign"].removeprefix("US")]
        if scale:
            scale = self._noun(self.words[scale], figure) if scale in self.words else scale
            linked = "" if scale in ("mil", "mila", "mille") else self.words["million of"]
            said = f"{figure} {scale} {linked} {self._noun(entry, '')}"
            return changed(said, self.numbers.mended)
        if not cents:
            return f"{figure} {self._noun(entry, figure)}"
        whole = figure[: -len(cents) - 1]
        change = self.words["cents"].replace("_", str(int(cents))) if int(cents) else ""
        return f"{whole} {self._noun(entry, whole)} {change}".rstrip()

    def _date(self, match: Match) -> str:
        month, of = self.months.split()[int(match["month"]) - 1], self.words.get("of")
        return (f" {of} " if of else " ").join((str(int(match["day"])), month, match["year"]))

    def _clock(self, match: Match) -> str:
        hour, minutes = str(int(match["hour"])), int(match["minutes"])
        hours = self._noun(self.units["h"], hour)
        said = self.numbers.before(hours, hour).replace("un'", "una")
        link = self.words[":" if minutes else ":00"].replace("_", hours).strip("-")
        after = self.numbers.cardinal(str(minutes)) if minutes else ""
        said = " ".join(filter(None, (said, link, after)))
        seconds = int(match["seconds"] or 0)
        return f"{said} {self.names.signs['&']} {seconds} s" if seconds else said

    def _and_a_half(self, match: Match) -> str | None:
        """The half follows the noun: "dos horas y media"."""
        noun, half = match[2], self.words["/2"]
        if noun in self.numbers.little_words.split():
            return None
        if self.numbers.is_feminine(noun):
            half = half[:-1] + "a" if half.endswith("o") else half + "e"
        return f"{match[1]} {noun} {self.names.signs['&']} {half}"

    def _fraction(self, match: Match) -> str | None:
        whole, above, below = match["whole"], match[2], match[3]
        if len(above) > 3 or is_code(above) or is_code(below):
            return None
        if not 0 < int(above) < int(below) <= _LAST_FRACTION:
            return f"{whole or ''}{above} {self.words['out of']} {below}"
        part = self.words.get(f"/{below}") or self.numbers.ordinal(int(below))
        said = f"{self.numbers.before('parto', above)} {self._noun(part, above)}"
        if not whole:
            return said
        return f"{whole}{self.names.signs['&']} {part if below == '2' else said}"

    def _decimal(self, match: Match) -> str:
        say, decimals = self.numbers.cardinal, match[3]
        mark = self.words["decimal" if match[2] == "," else "."]
        parts = decimals if len(decimals) > _LONGEST_DECIMALS else [decimals]
        return " ".join((say(match[1]), mark, *map(say, parts)))

    def _count(self, match: Match) -> str | None:
        digits, noun = match[1], match["noun"]
        is_noun = digits == "1" or regex.search(f"(?:{self.numbers.plural_noun})$", noun)
        return self.numbers.before(noun, digits) if is_noun else None
