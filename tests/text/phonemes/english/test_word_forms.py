import pytest


@pytest.mark.parametrize(
    ("language", "printed", "phonemes"),
    [
        ("en-us", "Should'st thou stay?", "ʊdst "),
        ("en-us", "Thou know'st the way.", "nˈOst"),
        ("en-us", "Thou lov'dst her once.", "lˈʌvdst"),
        ("en-us", "Thou liest in thy throat.", "lˈIɪst"),
        ("en-us", "Why hopest thou?", "hˈOpɪst"),
        ("en-us", "He dodgeth the blow.", "dˈɑʤəθ"),
        ("en-us", "It signifieth nothing.", "fˌIəθ"),
        ("en-gb", "He heareth us.", "hˈɪəɹəθ"),
        ("en-us", "Thou art honest.", "ˈɑnəst"),
        ("en-us", "Thou art the longest.", "lˈɔŋɡ"),
        ("en-us", "Hmpf, said he.", "hˈʌmf"),
        ("en-us", "Ugh, how cold!", "ˈʌɡ"),
        ("en-us", "He took the arm-chair.", "ˈɑɹmʧˌɛɹ"),
        ("en-gb", "He lit the fire-place.", "fˈIəpl"),
        ("en-us", "She sat at the card-table.", "kˈɑɹdtˌAb"),
        ("en-us", "He lost his self-control.", "sˌɛlfkəntɹˈOl"),
        ("en-us", "They were fellow-creatures.", "kɹˈiʧ"),
        ("en-us", "He loved the now-here of it.", "hˈɪɹ"),
    ],
)
def test_a_words_form_gives_its_sound(chunks_of, language, printed, phonemes):
    (chunk,) = chunks_of(printed, language=language)
    assert phonemes in chunk.phonemes


def test_the_lexicon_wins_inside_a_compound(chunks_of, lexicon_of):
    (chunk,) = chunks_of("On the hill-side.", lexicon=lexicon_of("side = /zuːm/"))
    assert "zˈum" in chunk.phonemes
