import pytest


@pytest.mark.parametrize(
    ("language", "printed"),
    [
        ("en-us", "So did I. | Tom did not."),
        ("en-us", "We need a plan B. | Sarah had none."),
        ("en-us", "It lacks vitamin C. | Sailors knew that."),
        ("en-us", "She got an A. | Peter failed."),
        ("en-us", "Go from A to B. | Walking is best."),
        ("en-us", "He chose B. | Suddenly it rang."),
        ("en-us", "It is H₂O. | Fish like it."),
        ("en-us", "It was 20 °C. | Snow melted."),
        ("en-us", "We met at 5 p.m. | He was late."),
        ("en-us", "He left the U.S. | Nobody knew."),
        ("en-us", "J. R. Hartley met John F. Kennedy and Mr. E. Brown."),
        ("en-us", "It is by A. Smith and M. Dupin of the U.S. Army."),
        ("es", "Había un plan B. | Juan no lo sabía."),
        ("es", "Lo escribió J. R. Jiménez."),
        ("fr", "Il prit le bus C. | Il était tard."),
        ("fr", "Voici J. Le Goff et M. Roux."),
        ("hi", "डॉ. ए. पी. जे. कलाम आए। | वे बोले।"),
        ("zh", "这是J. K. 罗琳的书。 | 很好。"),
        ("ja", "J. K. ローリングの本だ。 | いいね。"),
    ],
)
def test_a_dot_after_a_letter_ends_a_sentence_unless_it_is_an_initials(
    chunks_of, language, printed
):
    text = printed.replace(" | ", " ")
    chunks = chunks_of(text, language=language)
    found = [text[link.start : link.end].strip() for chunk in chunks for link in chunk.sentences]
    assert found == printed.split(" | ")
