"""No sign of mathematics or money is dropped in silence, and no ornament is read out."""

import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from audiobook.text.normalising import symbol_names
from audiobook.text.normalising.rewriting import Spoken
from audiobook.text.phonemes.loading import load_phonemiser

LANGUAGES = ["en-us", "es", "fr", "it", "pt", "hi", "zh", "ja"]
NAMES = [each for each in vars(symbol_names).values() if isinstance(each, symbol_names.SymbolNames)]
SIGNS = {
    category: [c for c in map(chr, range(sys.maxunicode)) if unicodedata.category(c) == category]
    for category in ("Sm", "Sc")
}
SIGNS["Sm"].remove("⋯")  # an ellipsis, which is heard as a pause


@pytest.fixture(scope="module", params=LANGUAGES)
def words(request, chunks_of):
    """The letters that the rules make of a text."""
    chunks_of("", language=request.param)
    rules = load_phonemiser(request.param).rules
    return lambda text: "".join(filter(str.isalnum, Spoken.of(text).rewritten(rules).text))


@pytest.mark.parametrize(
    ("category", "frame"), [("Sm", "k {} n"), ("Sm", "k{}n"), ("Sc", "{}47"), ("Sc", "47 {}")]
)
def test_every_sign_is_said(words, category, frame):
    without = len(words(frame.format(" ")))
    assert [sign for sign in SIGNS[category] if len(words(frame.format(sign))) <= without] == []


@given(
    # Between figures, a bar parts the cells of a row.
    sign=st.sampled_from([sign for sign in SIGNS["Sm"] if sign not in "|｜"]),
    left=st.integers(3, 99),
    right=st.integers(4, 99),
    gap=st.sampled_from(["", " "]),
)
def test_a_sign_between_any_figures_is_said(words, sign, left, right, gap):
    assert words(f"{left}{gap}{sign}{gap}{right}") != words(f"{left}; {right}")


@given(exponent=st.text("⁰¹²³⁴⁵⁶⁷⁸⁹", min_size=1, max_size=3), minus=st.sampled_from(["", "⁻"]))
def test_a_power_is_said(words, exponent, minus):
    assert len(words(f"7{minus}{exponent}")) > len(words("7")) + len(minus)


@pytest.mark.parametrize(
    "ornament", ["~~~", "∗ ∗ ∗", "⋆", "+++", "=====", "<><><>", "◇◆◇", "★★★", "-=-=-=-", "~", "|"]
)
def test_an_ornament_is_silent(words, ornament):
    assert words(ornament) == ""


@pytest.mark.parametrize("names", NAMES)
def test_each_language_names_what_the_rules_ask_for(names):
    needed = "+ − × ÷ ∕ = ≠ < > ≤ ≥ & # ∶ ′ ! ² ³ ^ sub of abs limits ~n <n >n"
    assert set(needed.split()) <= names.signs.keys()
    assert len(names.greek.split()) == len(symbol_names.GREEK_LETTERS)
