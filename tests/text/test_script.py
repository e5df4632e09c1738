import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import espeakng_loader
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from audiobook.book import Block, BlockKind, Span
from audiobook.engines import engine_of
from audiobook.engines.kokoro.tokens import MAX_TOKENS, TOKEN_IDS
from audiobook.text.chunks import Pause
from audiobook.text.script import ScriptWriter

LANGUAGES = ["en-us", "en-gb", "es", "fr", "it", "pt", "hi", "zh", "ja"]
SENTENCES = [
    f"The {animal} walked slowly down to the {place} and waited there until dark."
    for animal in ("horse", "goat", "badger", "fox")
    for place in ("river", "mill", "gate")
]
PIECES = [
    *"0123456789 .,:;-–—/'’‘\"“”()[]$£%°½²_*&#@\n",
    *("  ", "I", "IV", "Chapter ", "Henry ", "St.", "No. ", "s.", "d.", "p.m.", "May ", "km", "A"),
    *(
        "=",
        "<",
        "->",
        "^",
        "⁻",
        "ⁿ",
        "₂",
        "π",
        "×",
        "x",
        "H",
        "h",
        "€",
        "HP",
        "Matt. ",
        ", Va",
        "時",
    ),
    *("word", "NASA", "b-b", "İ", "é", "ß", "Я", "λ", "漢", "々", "っ", "ー", "क", "ि", "\ud800"),
]
odd_text = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=25).map("".join)


def assert_nothing_is_lost(printed, chunks):
    assert "".join("".join(chunk.text for chunk in chunks).split()) == "".join(printed.split())
    heard = set()
    for chunk in chunks:
        assert 0 < len(chunk.phonemes) <= MAX_TOKENS
        assert set(chunk.phonemes) <= TOKEN_IDS.keys()
        for word in chunk.words:
            assert any(map(str.isalpha, chunk.phonemes[word.phonemes_start : word.phonemes_end]))
            heard.update(range(word.start, word.end))
        assert all(a.phonemes_end <= b.phonemes_start for a, b in pairwise(chunk.words))
    letters = {at for at, c in enumerate(printed) if c.isascii() and c.isalpha()}
    assert letters <= heard


@pytest.mark.parametrize("language", LANGUAGES)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(text=odd_text)
def test_any_text_is_said_whole_in_the_models_symbols(chunks_of, language, text):
    printed = f"{text} end"
    assert_nothing_is_lost(printed, chunks_of(printed, language=language))


@pytest.mark.parametrize(
    "printed",
    ["7" * 400, "word " * 400, "x" * 700, "W.W.W, " * 90, "antidisestablishment" * 40, "Да " * 200],
    ids=["digits", "no marks", "one word", "initials", "long word", "Cyrillic"],
)
def test_nothing_is_cut_off_however_long(chunks_of, printed):
    chunks = chunks_of(printed)
    assert len(chunks) > 1
    assert_nothing_is_lost(printed, chunks)


def test_every_digit_of_a_long_number_is_said(chunks_of):
    assert sum(chunk.phonemes.count("sˈɛvən") for chunk in chunks_of("7" * 400)) == 400


def test_chunks_are_whole_sentences_of_a_comfortable_length(chunks_of):
    chunks = chunks_of(" ".join(SENTENCES))
    assert all(100 <= len(chunk.phonemes) <= 250 for chunk in chunks)
    assert all(chunk.text.startswith("The") and chunk.text.endswith("dark.") for chunk in chunks)
    assert [chunk.pause for chunk in chunks[-2:]] == [Pause.SENTENCE, Pause.PARAGRAPH]


def test_a_long_sentence_is_cut_at_its_strongest_mark(chunks_of):
    half = ", ".join(sentence.lower().rstrip(".") for sentence in SENTENCES[:3])
    first, second = chunks_of(f"{half}; {half}.")
    assert (first.text, first.pause, second.text) == (f"{half};", Pause.CLAUSE, f"{half}.")


def test_replacing_a_word_changes_one_chunk(chunks_of):
    before = chunks_of(" ".join(SENTENCES))
    after = chunks_of(" ".join(SENTENCES).replace("horse", "ox", 1))
    assert sum(a.phonemes != b.phonemes for a, b in zip(before, after, strict=True)) == 1


def test_pauses_follow_the_blocks(chunks_of):
    chunks = chunks_of(
        Block(BlockKind.HEADING, "II"),
        "One.",
        "…",
        "Two.",
        Block(BlockKind.SCENE_BREAK, "* * *"),
        Block(BlockKind.VERSE, "Red sky\nAt night"),
    )
    assert [(chunk.block_index, chunk.phonemes, chunk.pause) for chunk in chunks] == [
        (0, "tˈu.", Pause.HEADING),
        (1, "wˈʌn.", Pause.PARAGRAPH),
        (3, "tˈu.", Pause.SCENE_BREAK),
        (5, "ɹˈɛd skˈI, ˌæt nˈIt.", Pause.PARAGRAPH),
    ]


def linked(printed, chunk, links):
    return [
        (printed[link.start : link.end], chunk.phonemes[link.phonemes_start : link.phonemes_end])
        for link in links
    ]


def test_words_and_sentences_are_linked_to_their_print(chunks_of):
    printed = "Dr. Bil\u00addad paid $3.50. “It isn’t much!” said J. Lee."
    (chunk,) = chunks_of(printed)
    assert linked(printed, chunk, chunk.words)[:4] == [
        ("Dr.", "dˈɑktəɹ"),
        ("Bil\u00addad", "bˈɪldæd"),
        ("paid", "pˈAd"),
        ("$3.50", "θɹˈi dˈɑləɹz ænd fˈɪfti sˈɛnts"),
    ]
    assert [text for text, _ in linked(printed, chunk, chunk.sentences)] == [
        "Dr. Bil\u00addad paid $3.50.",
        "“It isn’t much!” said J. Lee.",
    ]


def test_words_that_espeak_runs_together_keep_their_own_links(chunks_of):
    printed = "Il rit parce que tout le monde rit."
    (chunk,) = chunks_of(printed, language="fr")
    assert linked(printed, chunk, chunk.words)[-3:-1] == [("le", "l"), ("monde", "mˈɔ̃d")]


@pytest.mark.parametrize("language", ["en-us", "fr", "zh", "ja"])
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(parts=st.tuples(odd_text, odd_text, odd_text), tag=st.sampled_from(["en", "es", "ja", "de"]))
def test_lexicons_dialogue_and_other_languages_lose_nothing(
    chunks_of, lexicon_of, language, parts, tag
):
    before, marked, after = parts
    printed = f"{before}{marked}word{after} end"
    span = Span(len(before), len(f"{before}{marked}word"), tag)
    lexicon = lexicon_of("word = /wɜːd/", "km = clicks", "St. = street", "漢 = han", "2 = /tu/")
    block = Block(BlockKind.PARAGRAPH, printed, (span,))
    chunks = chunks_of(block, language=language, lexicon=lexicon, dialogue=True)
    assert_nothing_is_lost(printed, chunks)
    assert all(chunk.words for chunk in chunks)


def marked(printed, passage, tag):
    start = printed.index(passage)
    return Block(BlockKind.PARAGRAPH, printed, (Span(start, start + len(passage), tag),))


@pytest.mark.parametrize(
    ("language", "printed", "passage", "tag", "phonemes"),
    [
        ("en-us", "He said “mes 2 amis!”", "“mes 2 amis!”", "fr-CA", "hˌi sˈɛd “me dˈøz amˈi!”"),
        ("en-us", "Say 你好 now.", "你好", "zh", "sˈA ni↓xau↓ nˈW."),
        ("fr", "Voici l’Empire.", "Empire", "en", "vwasˌi lˈɛmpˌIəɹ."),
    ],
)
def test_a_marked_passage_is_said_in_its_language(
    chunks_of, language, printed, passage, tag, phonemes
):
    (chunk,) = chunks_of(marked(printed, passage, tag), language=language)
    assert chunk.phonemes == phonemes


@pytest.mark.parametrize("tag", ["de", "en-GB", "ja", "x-nonsense"])
def test_a_tag_that_cannot_be_followed_changes_nothing(chunks_of, tag):
    assert chunks_of(marked("He had 2 cars.", "2 cars", tag)) == chunks_of("He had 2 cars.")


def test_a_line_with_nothing_to_say_has_no_phonemes():
    with ScriptWriter("en-us", engine_of().phonetics()) as writer:
        assert [writer.phonemes(line) for line in ("", "  ", "* * *")] == ["", "", ""]


def test_threads_get_their_own_words(chunks_of, tmp_path, monkeypatch):
    names = [f"Zar{a}k{b}th went." for a in "aeiou" for b in "aeiou"]
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(chunks_of, names))
    monkeypatch.setenv("AUDIOBOOK_HOME", str(tmp_path))
    assert together == [chunks_of(name) for name in names]
    assert len({chunks[0].phonemes for chunks in together}) > 10


def test_espeak_works_from_a_deep_folder(tmp_path):
    deep = shutil.copytree(espeakng_loader.get_data_path(), tmp_path / ("d" * 150) / "data")
    program = f"""
import espeakng_loader
espeakng_loader.get_data_path = lambda: {str(deep)!r}
from audiobook.engines import engine_of
from audiobook.text.script import ScriptWriter
assert ScriptWriter("es", engine_of().phonetics()).phonemes("casa") == "k\\u02c8asa"
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
