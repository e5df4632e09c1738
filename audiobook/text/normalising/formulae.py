"""Says formulae and signs in any language. Their figures are left for that language's rules."""

import unicodedata
from dataclasses import dataclass

import regex

from audiobook.text.normalising.formula_notation import (
    LOWERED,
    RAISED,
    RELATION,
    VARIABLE,
    flattened,
)
from audiobook.text.normalising.rewriting import Match, Rule, Rules, Where, one_of
from audiobook.text.normalising.symbol_names import GREEK_LETTERS, SymbolNames

_ELEMENT = one_of("""
    H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se Br
    Kr Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb Dy Ho
    Er Tm Yb Lu Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu Am Cm D R
""")
_CHARGE = "[²³⁴]?[⁺⁻](?![¹²³⁴-⁹])"
_GROUP = rf"(?:{_ELEMENT}|\((?:{_ELEMENT}[₀-₉\d]{{0,2}}){{1,6}}\))"
_COMPOUND = rf"(?<!\p{{Latin}})(?:{_GROUP}(?:[₀-₉]{{1,3}}|(?:1\d|[2-9])(?!\d))?){{1,16}}+"
_ISOTOPE = rf"(?<!\w)([¹²³⁴-⁹][⁰¹²³⁴-⁹]{{0,2}})(?!(?:I|O|In|He|As|At|Be|Am)\b)({_ELEMENT})\b"
# Words of two letters, in the languages that print Latin ones. Other pairs are two variables.
_SHORT_WORD = one_of("""
    ad ah al am an as at au be by ça ce ci da de di do du el em en es et eu go ha he hi if il in io
    is it je la le li lo me mi my ne ni no of oh ok on or os ou ox pi sa se si so su ta te ti to tu
    um un up us va vi we ya ye yo
""")
# Raised and lowered letters are Latin too, but are no part of a word.
_IN_WORD = r"[a-zA-ZÀ-ÖØ-öø-ž']"
_VARIABLES = rf"(?<!{_IN_WORD})(?!(?i:{_SHORT_WORD})(?![a-z]))[a-zA-Z]{{1,2}}(?!{_IN_WORD})"
_SIGN = rf"(?:(?![<>]){RELATION}|[＜＞−+±×÷⋅∕∈∉⊂⊆∪∩√∫∂∑])"
_FUNCTION = one_of("sin cos tan log ln sine cosine tangent")
_TERM_END = rf"(?:[\d)%°]|{VARIABLE}|{RAISED}|{LOWERED})"
_TERM_START = rf"(?:[\d(−√∞\p{{Sc}}]|{VARIABLE})"
_AFTER_SIGN = rf"(?<=(?:{_SIGN} ?[\d(]{{0,9}}|\p{{Greek}})\w\w?)"
_ARTICLE = r"(?<!\d|\b\p{L} ?\S ?)a(?= \p{Ll}{3,}\b)"  # "love = a lie"
# What can be raised to a power. After a word or a year, a raised figure marks a note.
_BASE = rf"\d|{_VARIABLES}{LOWERED}{{0,3}}|\p{{Greek}}|\b{_FUNCTION}|{_TERM_END}\)"
_BEFORE_NOTE = rf"\b(?:1\d|20)\d\d\)?|(?<!{_SIGN} ?)\bI|[a-z]{{3}} a(?=. [a-z]{{3}})"
_TYPED_EXPONENT = r"\([^()]{1,30}\)|[-−]?\d++(?:\.\d++)?(?![a-z])|[a-z]\b"
# Mathematics has uses for these, but books far more often draw with them.
_ORNAMENTS = "|~<>∗⋆∘∙⋅◻◼◽◾▷◁◸◹◺◿⋄∼≈∴∵⁓≀∞⊹⊱⊰⋇⟡⧫⬦∀∇"
# Once known to compare, these take a form that no bracket has. Typed text has lost it by now.
_COMPARISONS = {"<": "＜", ">": "＞"}
_HEART = r"<3(?![\d%]|[.,]\d| \p{Ll}+s\b)"
_NAME_NOISE = regex.compile(r"\b(?:sign|symbol|operator|n-ary)\b")


@dataclass(frozen=True)
class Formulae:
    names: SymbolNames

    def rules(self) -> Rules:
        """For after the units, which have powers of their own, and before plain numbers."""
        return (
            Where(
                rf"{LOWERED}|{RAISED}|\p{{Lu}}\p{{Ll}}?(?:\d\d?)?\p{{Lu}}[\dl]|[A-Z]\d[A-Z]",
                self._chemistry(),
            ),
            Where(rf"[\p{{Sm}}\p{{Greek}}′^]|{LOWERED}|{RAISED}", self._algebra()),
            Where(r"[\p{S}%‰&@#§¶′]", self._signs()),
        )

    def before_figures(self) -> Rules:
        """The signs that only a figure beside them tells from brackets and ornaments."""
        rules = (
            # A line across the page, or an oath.
            Rule(r"(?![∫∮])([\p{Sm}#@&%$])(?: ?\1){2,}+|[=+&%@$#~<>|]{3,}+", " "),
            Rule(r"(?<=\p{Lu}\w+) >(?= \p{Lu}\p{Ll})", ","),  # File > Save
            Rule(
                rf"(?<={_TERM_END})[<>](?={_TERM_START})|(?<=\S )[<>](?= [\w(−√\p{{Sc}}])",
                lambda m: _COMPARISONS[m[0]],
            ),
            Rule(
                rf"(?!{_HEART})(?:(?<!\d)~ ?|[<>])(?=\p{{Sc}}?\.?\d)",
                self._before_figure,
            ),
            Rule(r"#(?= ?\d)", self._sign),
        )
        return (Where(r"[\p{Sm}#@&%$]", rules),)

    def _chemistry(self) -> Rules:
        return (
            Rule(_ISOTOPE, lambda m: f"{self._letters(m[2].upper())} {flattened(m[1])}"),
            Rule(rf"{_COMPOUND}(?:{_CHARGE})?(?![\p{{Latin}}\d])", self._compound),
        )

    def _algebra(self) -> Rules:
        signs = self.names.signs
        return (
            Rule(rf"(?<=\d|{VARIABLE})!(?= ?{_SIGN})", f" {signs['!']} "),
            Rule(rf"\|((?:[−\d.]|{VARIABLE}| ?[−+] ?){{1,12}})\|", rf" {signs['abs']} \1 "),
            Rule(r"(?<=(?<!\w)[fghFP]′?)\((−?\w{1,2})\)(?<!\(s\))", rf" {signs['of']} \1"),
            Rule(rf"([∫∑∏])({LOWERED}++)({RAISED}++)", self._limits),
            # The powers are marked before their variables gain dots.
            Rule(rf"(?={RAISED})(?<={_BASE})(?<!{_BEFORE_NOTE})", "^", in_word=True),
            Rule(
                rf"(?<!\p{{Lu}}\.){_VARIABLES}(?!\.\p{{Lu}})"
                rf"(?:(?= ?{_SIGN}|[\^′]|{LOWERED})|{_AFTER_SIGN}(?<!{_ARTICLE}))",
                lambda m: self._letters(m[0]),
                in_word=True,
            ),
            Rule(rf"\^({RAISED}+)|([⁺⁻]{RAISED}*)", self._power),
            Rule(rf"(?<=[\w)])\^({_TYPED_EXPONENT})", self._power),
            Rule(rf"{LOWERED}+", self._index),
            Rule(r"(?<!\p{Greek})\p{Greek}{1,3}(?!\p{Greek})", self._greek),
            Rule(r"(?<=\p{L})′", f" {signs['′']} "),
        )

    def _signs(self) -> Rules:
        signs = self.names.signs
        return (
            Rule(rf"(?<={VARIABLE} ?)[|~](?= ?{VARIABLE})", self._sign),
            Rule(r"(?<=[\w%)]) ?\|+(?= ?[\w(+−])", ", "),  # HP 10 | MP 5
            Rule(
                rf"(?![#′|~<>])(?:{one_of(filter(_is_sign, signs))}|[\p{{Sm}}\p{{Sc}}])",
                self._sign_or_ornament,
            ),
        )

    def _letters(self, letters: str) -> str:
        """By their names."""
        if len(letters) == 1 or self.names.letter_gap == " ":
            return " ".join(self.names.signs.get(letter, letter) for letter in letters)
        return self.names.letter_gap.join(letters.upper())

    def _compound(self, match: Match) -> str | None:
        """Without a lowered figure or a charge, "H2O" and "NaCl" must not pass for a word."""
        formula = match[0]
        is_marked = regex.search(rf"{LOWERED}|[⁺⁻]", formula)
        has_elements = len(regex.findall(r"\p{Lu}", formula)) > 1
        if not is_marked and not (has_elements and regex.search(r"\d|\p{Lu}l\b", formula)):
            return None
        parts = regex.findall(r"\p{Latin}+|[₀-₉]+|\d+|[²³⁴⁺⁻]", formula)
        return " ".join(
            self._letters(part.upper()) if part.isalpha() else flattened(part) for part in parts
        )

    def _power(self, match: Match) -> str:
        exponent, signs = match[1] or match[2], self.names.signs
        if short := {"2": "²", "3": "³"}.get(flattened(exponent)):
            return f" {signs[short]} "
        if exponent in ("⁺", "⁻"):
            return flattened(exponent)
        terms = regex.findall(r"[\d.]+|[^()]", flattened(exponent).replace("-", "−"))
        said = " ".join(self._letters(term) if term.isalpha() else term for term in terms)
        return f" {signs['^'].replace('_', said)} "

    def _limits(self, match: Match) -> str:
        before, between, after = self.names.signs["limits"].split("_")
        return f" {before}{flattened(match[2])}{between}{flattened(match[3])}{after}, {match[1]} "

    def _index(self, match: Match) -> str:
        index = flattened(match[0])
        return f" {index} " if index.isdigit() else f" {self.names.signs['sub']} {index} "

    def _greek(self, match: Match) -> str | None:
        """Two or three letters are a Greek word, unless they are capitals or touch a formula."""
        around = match.string[max(0, match.start() - 2) : match.end() + 2]
        if not (len(match[0]) == 1 or match[0].isupper() or regex.search(r"[\p{Sm}\d]", around)):
            return None
        names = dict(zip(GREEK_LETTERS, self.names.greek.split(), strict=True))
        said = [names.get(letter) for letter in match[0].casefold()]
        return " ".join(filter(None, said)) if all(said) else None

    def _before_figure(self, match: Match) -> str:
        return f" {self.names.signs[match[0][0] + 'n']} "

    def _sign(self, match: Match) -> str:
        """A sign that the language has no name for is given Unicode's."""
        sign = flattened(match[0]) if match[0] in _COMPARISONS.values() else match[0]
        name = self.names.signs.get(sign) or self.names.currencies.get(sign, "").split("/")[-1]
        return f" {name or _NAME_NOISE.sub('', unicodedata.name(sign[0], 'sign').lower())} "

    def _sign_or_ornament(self, match: Match) -> str | None:
        text, (start, end) = match.string, match.span()
        before, after = text[max(0, start - 3) : start], text[end : end + 3]
        sides = sum(any(map(str.isalnum, side)) for side in (before, after))
        is_named = flattened(match[0]) in self.names.signs
        is_money = unicodedata.category(match[0][0]) == "Sc"
        if match[0] in _ORNAMENTS:
            return self._sign(match) if sides + is_named > 1 else None
        return self._sign(match) if sides or is_named or is_money else None


def _is_sign(key: str) -> bool:
    return not key[-1].isalnum() and key not in "^!"
