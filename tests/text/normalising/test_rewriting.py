from hypothesis import given
from hypothesis import strategies as st

from audiobook.text.normalising.figures import roman_value
from audiobook.text.normalising.rewriting import Rule, Spoken, Where

RULES = (Rule("ab", "x", in_word=True), Rule("c", ""), Where("x", (Rule("x+", "long run"),)))


def test_a_reading_points_at_all_that_it_replaced():
    spoken = Spoken.of("dabcabe").rewritten(RULES)
    assert spoken.text == "d long run e"
    assert spoken.printed_range(2, 6) == spoken.printed_range(7, 10) == (1, 6)


@given(st.text("abcd "))
def test_origins_keep_their_order_and_untouched_characters_their_place(printed):
    spoken = Spoken.of(printed).rewritten(RULES)
    assert len(spoken.text) == len(spoken.starts) == len(spoken.ends)
    assert list(spoken.starts) == sorted(spoken.starts)
    kept = [spoken.starts[at] for at, character in enumerate(spoken.text) if character == "d"]
    assert kept == [at for at, character in enumerate(printed) if character == "d"]


def test_roman_values():
    assert [roman_value(numeral) for numeral in ("iv", "XLIX", "MCMXC")] == [4, 49, 1990]
