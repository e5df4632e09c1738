"""Writes exponents and indices with Unicode's raised and lowered characters, which are said."""

import re

from audiobook.manuscript import Formula, Passage, Run

_RAISED = str.maketrans(
    "0123456789+−-–=()abcdefghijklmnoprstuvwxyzTN", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀᴺ"
)
_LOWERED = str.maketrans("0123456789+−-–=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ")
# A number, a variable or two, a bracket, a large operator, or an index that was just lowered.
_BASE = re.compile(r"(?:\d|(?<![a-zA-Z])[a-zA-Z]{1,2}|\b(?:log|lim)|[Α-ω)\]∑∏∫₀-ₜᵢ-ᵪⱼ])$")
# A base and the letters raised after it, in an ordinal or an abbreviation: 1st, XIXe, Mr, ye.
_ABBREVIATION = re.compile(
    r"(?:\d\^[adeor°º]|\b[IVXLC]+\^[eo]|\b[A-Z][a-z]?\^[cdemorst]|\b(?:y\^[emrst]|w\^[ht]|n\^o)"
    r"|\^[a-zà-ÿA-Z]{2,})\.?$"
)
_TERM = re.compile(r"[\w+−–=()/,.*′-]{1,20}")
_FIGURES = re.compile(r"[\d+−–-]+")
_BASE_LENGTH = 4  # characters


def mark_scripts(passages: list[Passage]) -> None:
    """Left on the line, x² would be read as "x2", and 2ⁿ as "2n"."""
    for passage in passages:
        if len(passage.runs) > 1 and any(run.raised or run.lowered for run in passage.runs):
            before = ""
            for run in passage.runs:
                if not run.left_out:
                    if before and (run.raised or run.lowered) and not (run.link or run.formula):
                        _mark(run, before)
                    before = (before + run.text)[-_BASE_LENGTH:]
            passage.refresh()


def _mark(run: Run, before: str) -> None:
    term = "".join(run.text.split())
    is_abbreviation = run.raised and _ABBREVIATION.search(f"{before}^{term}")
    is_script = _FIGURES.fullmatch(term) or (_BASE.search(before) and not is_abbreviation)
    if not (is_script and _TERM.fullmatch(term)):
        return
    table = _RAISED if run.raised else _LOWERED
    if all(ord(character) in table for character in term):
        run.text = term.translate(table) + " " * run.text[-1].isspace()
    elif any(character.isascii() or "Α" <= character <= "ω" for character in term):
        tex = rf"\text{{{term}}}" if len(term) > 2 and term.isalpha() else term
        run.formula = Formula((f"{{}}{'^' if run.raised else '_'}{{{tex}}}",), "", term)
