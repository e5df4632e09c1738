"""Names and rare words. The expected sounds are model-labelled."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audiobook.engines.kokoro.tokens import TOKEN_IDS
from audiobook.text.phonemes.english.accents import in_accent
from audiobook.text.phonemes.english.dictionary import Dictionary
from audiobook.text.phonemes.english.letter_to_sound import LETTERS, SPELLING_SYSTEMS, guess_sounds
from audiobook.text.phonemes.english.rare_words import RareWords
from audiobook.text.phonemes.english.supplement import supplement_entry
from audiobook.text.phonemes.ipa import has_sound

WEAK_SOUNDS = str.maketrans("ᵊᵻɪTɾ", "əəətt", "ˌ.")
seeded = settings(derandomize=True, deadline=None, max_examples=150)


@pytest.fixture(scope="module")
def rare_words():
    return {british: RareWords(Dictionary(british)) for british in (False, True)}


@pytest.fixture
def assert_said(chunks_of):
    def assert_said(word, phonemes, language="en-us"):
        (chunk,) = chunks_of(f"We saw {word} go.", language=language)
        assert phonemes.translate(WEAK_SOUNDS) in chunk.phonemes.translate(WEAK_SOUNDS)

    return assert_said


@pytest.mark.parametrize(
    ("word", "american", "british"),
    [
        ("Ignatius", "ɪɡnˈAʃəs", "ɪɡnˈAʃəs"),
        ("Maupassant", "mˈOpəsɑnt", "mˈQpəsɑːnt"),
        ("Holborn", "hˈObəɹn", "hˈQbən"),
        ("Harriet’s", "hˈɛɹiəts", "hˈaɹiəts"),
        ("Bradshaws", "bɹˈædʃɔz", "bɹˈadʃɔːz"),
        ("Rosalind-like", "ɹˈɑzəlɪndl", "ɹˈɒzəlɪndl"),
        ("etc.", "ˈɛt sˈɛt", "ˈɛt sˈɛt"),
        ("Thales", "θˈAliz", "θˈAliːz"),
    ],
)
def test_a_name_from_the_supplement(assert_said, word, american, british):
    assert_said(word, american)
    assert_said(word, british, "en-gb")


@pytest.mark.parametrize(
    ("word", "phonemes"),
    [
        ("toiled", "tˈYld"),
        ("fatherland", "fˈɑðəɹlænd"),
        ("philosophic", "sˈɑfɪk "),
        ("thawing", "θˈɔɪŋ"),
        ("terminate", "tˈɜɹm"),
        ("raced", "ɹˈAst"),
        ("residing", "zˈIdɪŋ"),
        ("scavenging", "nʤɪŋ"),
        ("Pierre", "piˈɛɹ"),
    ],
)
def test_an_error_of_misaki_is_outvoted(assert_said, word, phonemes):
    assert_said(word, phonemes)


@pytest.mark.parametrize(
    ("word", "phonemes"),
    [
        ("descried", "dəskɹˈId"),
        ("merest", "mˈɪɹəst"),
        ("unrefinement", "ɹəfˈInmənt"),
        ("stageboxes", "stˈAʤbɑksəz"),
        ("highwaymen", "hˈIwAmən"),
        ("recumbant", "kˈʌmbənt"),
        ("nothin’", "nˈʌθɪn"),
        ("’usband", "ˈʌzbənd"),
        ("chu’ch", "ʧˈɜɹʧ"),
        ("thurprithe", "θəɹpɹˈIð"),
        ("do’t", "dˈut"),
        ("husban", "hˈʌzbən "),
        ("etherial", "θˈɪɹiəl"),
        ("couldn’", "kʊdən "),
        ("cweation", "kwiˈAʃən"),
    ],
)
def test_a_word_made_of_known_ones(assert_said, word, phonemes):
    assert_said(word, phonemes)


def test_a_past_tense_loses_its_adjectives_syllable(chunks_of):
    assert "lˈɛʤd" in chunks_of("She alleged that he had lied.")[0].phonemes


def test_a_british_stem_regains_its_r_before_a_vowel(assert_said):
    assert_said("vinegarless", "ɡələs", "en-gb")
    assert_said("sugarish", "ɡəɹɪʃ", "en-gb")


@pytest.mark.parametrize(
    ("word", "phonemes"),
    [
        ("Beauchâteau", "ʃætˈO"),
        ("Castiglioncello", "ʧˈɛlO"),
        ("Schwarzenbach", "ʃv"),
        ("Lavrúshka", "vɹˈuʃkə"),
        ("Xiaoqing", "ʧˈɪŋ"),
        ("Takeshige", "ʃˈiɡA"),
        ("Llanddewi", "ð"),
        ("Cranthorpe", "kɹˈænθɔɹp"),
    ],
)
def test_an_unknown_name_is_said_by_its_language(assert_said, word, phonemes):
    assert supplement_entry(word) is supplement_entry(word.lower()) is None
    assert_said(word, phonemes)


@pytest.mark.parametrize(
    ("word", "guessed"),
    [("Ignatius", False), ("fancied", False), ("toolhouse", True), ("Cranthorpe's", True)],
)
def test_only_what_no_dictionary_settles_is_a_guess(rare_words, word, guessed):
    assert rare_words[False].say(word).guessed == guessed


def test_a_respelling_is_read_as_english_and_not_as_a_name(chunks_of, lexicon_of):
    (chunk,) = chunks_of("Tashtego", lexicon=lexicon_of("Tashtego = ont une"))
    assert chunk.phonemes == "ˈɑnt jˈun."
    assert chunks_of("ont une")[0].phonemes == "ˈOn ˈun."


@pytest.mark.parametrize(
    ("neutral", "american", "british"),
    [
        ("hˈɒtəɹ", "hˈɑɾəɹ", "hˈɒtə"),
        ("tʲˈudəɹ", "tˈudəɹ", "tjˈuːdə"),
        ("mˈɛːɹi", "mˈɛɹi", "mˈɛːɹi"),
        ("fˈIɹmən", "fˈIɹmᵊn", "fˈIəmᵊn"),
        ("bˈɪɹd", "bˈɪɹd", "bˈɪəd"),
    ],
)
def test_accents(neutral, american, british):
    assert (in_accent(neutral, False), in_accent(neutral, True)) == (american, british)


@seeded
@given(st.text(LETTERS, min_size=1, max_size=30), st.sampled_from(SPELLING_SYSTEMS))
def test_a_guess_has_exactly_one_primary_stress(word, system):
    assert guess_sounds(word, system)[0].count("ˈ") == 1


@seeded
@given(st.from_regex(r"[A-Za-zé][a-zéüłж0-9'-]{0,40}", fullmatch=True), st.booleans())
def test_any_word_gets_sounds_that_the_model_has(rare_words, word, british):
    phonemes = rare_words[british].say(word).phonemes
    assert has_sound(phonemes)
    assert set(phonemes) <= set(TOKEN_IDS)
