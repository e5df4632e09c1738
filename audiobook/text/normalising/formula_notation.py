"""Brings formulae to one spelling, before their hyphens and stars can be taken for punctuation."""

import unicodedata

from audiobook.text.normalising.rewriting import Match, Rule, Rules, Where, one_of, table

_RAISING = str.maketrans("0123456789+−-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
RAISED = "[⁰¹²³⁴-⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀᴺ]"
LOWERED = r"\p{Decomposition_Type=Sub}"
RELATION = "[=≠≈≃≅<>≤≥≡∝]"
OPERATOR = "[-–−+±×÷⋅·*/∕]"
# Three letters in a row are a word, and one or two may be variables.
_LETTER = r"(?<![a-zA-Z]{2}|['’])[a-zA-Z](?![a-zA-Z]{2}|['’]\p{L})(?<!\p{Latin}{3}|[À-ž].)(?![À-ž])"
_PART = rf"(?:[\d()√∞′^\p{{Greek}}]|(?<=\d)[.,](?=\d)|{RAISED}|{LOWERED}|{_LETTER})"
_TERM = rf"{_PART}{{1,16}}+"
_STEPS = "{0,8}"
_RELATION_AHEAD = rf"(?= ?(?:{_TERM}!? ?{OPERATOR} ?){_STEPS}{_TERM}!? ?{RELATION})"
_RELATION_BEHIND = rf"(?<={RELATION} ?[-−]?(?:{_TERM} ?{OPERATOR} ?){_STEPS}{_TERM} ?.)"
# Follows a sign that stands between two terms of an equation.
_IN_EQUATION = rf"(?<={_PART} ?.)(?= ?{_PART})(?:{_RELATION_AHEAD}|{_RELATION_BEHIND})"
VARIABLE = r"(?:(?<![a-zA-ZÀ-ÖØ-öø-ž'’])[a-zA-Z](?![a-zA-ZÀ-ÖØ-öø-ž'’])|\p{Greek})"
_LINE_START = r"(?:^|\n) ?"
# A typed power is raised where it cannot then be taken for the mark of a note.
_SHORT_BASE = r"(?<![\w.])(?:\d{1,3}|\d*(?![aI])[a-zA-Z]|[kcm]m|ft)"
_EXPONENT = r"[-−+]?\d++(?![.,]\d)"

_TYPED = table("""
    != !== =/= = ≠, <= = ≤, >= = ≥, == === = =, ~= = ≈, +/- +/− = ±,
    -> --> –> —> => ==> ⟶ ➔ ➜ ➝ ➞ ➡ ⇨ ⭢ ↦ = →, <- <-- ⟵ ⬅ = ←, <-> ⟷ = ↔, <=> ⟺ = ⇔, ⟹ = ⇒,
    ✕ ✖ = ×, ⬆ = ↑, ⬇ = ↓, ➕ = +, ➖ = −, ➗ = ÷, \u2126 = Ω
""")
_OPERATORS = table("- – = −, * · x = ×, / = ∕")
_RAISED_ENDING = one_of("ˢᵗ ⁿᵈ ʳᵈ ᵗʰ ᵉʳ ʳᵉ ᵉ ᵉˢ ᵉᵐᵉ ⁿᵈᵉ ᵐᵉ ᵐᵉˢ ˡˡᵉ ˡˡᵉˢ ᵍʳ ʳ ʳˢ ᵗᵉ ᵒ")


def flattened(text: str) -> str:
    """Raised or lowered characters, as they are on the line."""
    return unicodedata.normalize("NFKC", text)


def _raised(match: Match) -> str:
    return (match[1] or match[2]).translate(_RAISING)


def _raised_ending(match: Match) -> str:
    return "º" if match[0] == "ᵒ" else flattened(match[0])


NOTATION: Rules = (
    Rule(r"(?<=(?<![\w.])\d(?:\.\d++|(?=e[-+])))[eE]\+?(-?\d{1,3})\b", r" × 10^\1"),  # 1.5e-9
    Where(
        rf"[\p{{S}}*]|{RAISED}",
        (
            Rule(r"(?<!\w ?)=={1,}+|=={1,}+(?! ?[\w\"'(-])", " "),  # == A heading ==
            # A line across the page, or the frame of a typed table.
            Rule(r"(?<![-=+|~])(?=-*+[=+|~])[-=+|~]{4,}+(?!>)", " "),
            Rule(r"(?<=\d\S? ?)(?:>>>?|⇒|[▶►])(?= ?\d)", "→"),
            Rule(rf"(?<![!?]){one_of(_TYPED)}(?<!<-(?=\d))", lambda m: _TYPED[m[0]], in_word=True),
            Rule(rf"(?<={_LINE_START})(?:[→⇒✓✔✗✘]|[>+]+(?= \D))(?= ?\w)", " "),  # a bullet
            Rule(
                rf"(?<={_SHORT_BASE})\^(?:({_EXPONENT})|[({{]({_EXPONENT})[)}}])",
                _raised,
                in_word=True,
            ),
            Rule(rf"(?<=\d|\b[IVX]+|\b[MDNSn]){_RAISED_ENDING}(?!{RAISED})", _raised_ending, True),
            Rule(r"([⁰¹²³⁴-⁹]+)[/⁄]([₀-₉]+)", lambda m: flattened(f" {m[1]}/{m[2]}"), in_word=True),
            Rule(rf"[-–*·/]{_IN_EQUATION}", lambda m: f" {_OPERATORS[m[0]]} "),
            Rule(rf"(?<=\d ?)x(?= ?\d){_IN_EQUATION}", " × "),
            Rule(rf"(?<={RELATION} ?)[-–](?={_PART})", "−"),
            Rule(rf"(?<=\b{VARIABLE}{RAISED}+) [-–] (?={_PART})", " − "),
            Rule(r"(?<=\d)(?: \* |\*)(?=\d)|(?<=\d) ?[x·] ?(?=10[⁰¹²³⁴-⁹⁻])", " × "),
        ),
    ),
)
