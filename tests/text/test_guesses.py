import pytest

from audiobook.book import Block, BlockKind, Chapter, Span
from audiobook.engines import engine_of
from audiobook.text.guesses import guessed_words

PHONETICS = engine_of().phonetics()
TEXT = "GAMFIELD met Dr. Kutúzov’s cook, 2 km off. Gamfield’s Gamfield-like zorbish. Zorbish!"


def chapter_of(text, *spans):
    return [Chapter(1, "One", (Block(BlockKind.PARAGRAPH, text, spans),))]


def test_forms_are_merged_and_the_most_frequent_is_first():
    assert [guess.line for guess in guessed_words(chapter_of(TEXT), "en-us", PHONETICS)] == [
        "Gamfield = /ɡˈæmfild/  # 3",
        "zorbish = /zˈɔɹbɪʃ/  # 2",
        "Kutúzov = /kutˈuzɑv/  # 1",
    ]


@pytest.mark.parametrize("language", ["en-us", "en-gb"])
def test_the_lines_pasted_unchanged_give_the_same_sound(chunks_of, lexicon_of, language):
    text = "Kutúzov’s men saw Tashtego, Enns and Ochotsh."
    lexicon = lexicon_of(
        *(guess.line for guess in guessed_words(chapter_of(text), language, PHONETICS))
    )
    (before,) = chunks_of(text, language=language)
    (after,) = chunks_of(text, language=language, lexicon=lexicon)
    assert after.phonemes == before.phonemes
    assert guessed_words(chapter_of(text), language, PHONETICS)
    assert not guessed_words(chapter_of(text), language, PHONETICS, lexicon=lexicon)


def test_words_that_are_settled_are_left_out(lexicon_of):
    chapters = chapter_of(
        "Tashtego Daggoo voudrais Yojo", Span(9, 15, ipa="du"), Span(16, 24, "fr")
    )
    guesses = guessed_words(chapters, "en-us", PHONETICS, lexicon=lexicon_of("Tashtego = Tash"))
    assert [guess.word for guess in guesses] == ["Yojo"]
