import pytest
from hypothesis import given
from hypothesis import strategies as st

from audiobook.engines.kokoro.tokens import TOKEN_IDS
from audiobook.text.phonemes.espeak import guess_english
from audiobook.text.phonemes.ipa import SYMBOLS, foreign_symbols, from_ipa, in_vocabulary, to_ipa


@pytest.mark.parametrize(
    ("language", "ipa", "phonemes"),
    [
        ("en-us", "hɝˈmaɪ.ə.ni", "hɜɹmˈIəni"),
        ("en-us", "ˈt͡ʃɔɪs", "ʧˈYs"),
        ("en-us", "ˈlɪt̬.l̩", "lˈɪTᵊl"),
        ("en-us", "'gri:n", "ɡɹˈin"),
        ("en-us", "ˈnʌt.ʃel", "nˈʌtʃɛl"),
        ("en-us", "ˌnjuː ˈjɔːrk", "njˌu jˈɔɹk"),
        ("en-us", "ʃɪvˈɔn", "ʃɪvˈɔn"),
        ("en-us", "dʒoʊb", "ʤˈOb"),
        ("en-gb", "ˈmeəri", "mˈɛːɹi"),
        ("en-gb", "ˈkæs(ə)l", "kˈasəl"),
        ("en-gb", "ˈrəʊd", "ɹˈQd"),
        ("fr", "aʁ.ta.ɲɑ̃", "aʁtaɲˈɑ̃"),
        ("es", "ˈpe.ro", "pˈero"),
        ("it", "ˈpit.t͡sa", "pˈitʦa"),
        ("pt", "ˈsɐ̃w̃", "sˈɐ̃w̃"),
        ("zh", "ʈ͡ʂʰɑŋ³⁵", "ꭧʰɑŋ↗"),
    ],
)
def test_a_dictionarys_ipa_becomes_the_models_symbols(language, ipa, phonemes):
    assert from_ipa(ipa, language) == phonemes
    assert not foreign_symbols(ipa)


@given(st.text(st.characters(min_codepoint=0x20, max_codepoint=0x36F)))
def test_any_text_folds_into_the_vocabulary(text):
    assert set(from_ipa(text, "en-us")) <= TOKEN_IDS.keys()


@pytest.mark.parametrize("language", ["en-us", "en-gb", "zh"])
@given(word=st.text("abcdefghijklmnopqrstuvwxyzáéü", min_size=1, max_size=12))
def test_a_guess_survives_being_written_as_ipa(language, word):
    phonemes = in_vocabulary(guess_english(word, language == "en-gb"))
    assert from_ipa(to_ipa(phonemes, language), language) == phonemes


def test_the_alphabet_is_the_models():
    assert TOKEN_IDS.keys() == SYMBOLS
