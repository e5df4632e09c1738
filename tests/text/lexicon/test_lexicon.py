import sqlite3
from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from audiobook.book import Block, BlockKind, Pronunciation, Span
from audiobook.text.lexicon import Lexicon
from audiobook.text.lexicon.file import user_lexicon_path

WORDS = "the a to of old whale walked read Ahab Ahab’s AHAB Ahab-like Arab Dr. 12 and, said. “Go!”"
paragraphs = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=150).map(" ".join)


@pytest.mark.parametrize(
    ("language", "entry", "printed", "phonemes"),
    [
        ("en-us", "Hermione = her-MY-oh-nee", "HERMIONE’S!", "hɜɹmˈIOniz!"),
        ("en-us", "Jean = ZHAHN", "Jean.", "ʒˈɑn."),
        ("en-us", "Niamh = Neev", "Niamh’ll, Niamh-like.", "nˈivᵊl, nˈivlˈIk."),
        ("en-us", "Keats = /kiːts/", "Keats’s, Keats’.", "kˈitsᵻz, kˈits."),
        ("en-gb", "Keats = /kiːts/", "Keats’s.", "kˈiːtsɪz."),
        ("en-us", "Job = /dʒoʊb/", "Job, job, Jobs.", "ʤˈOb, ʤˈɑb, ʤˈɑbz."),
        ("en-us", "don = /dʌn/", "Don, don’t.", "dˈʌn, dˈOnt."),
        ("en-us", "St. John = /ˈsɪndʒən/", "St.\u00a0John, John.", "sˈɪnʤən, ʤˈɑn."),
        ("en-us", "km = clicks", "5 km.", "fˈIv klˈɪks."),
        ("en-us", "O'Shé = /oʊˈʃeɪ/", "O’S\u00adhe\u0301.", "OʃˈA."),
        ("es", "México = Méjico", "¿México?", "mˈexiko?"),
        ("fr", "Athos = /atos/", "D’Athos, qu’Athos.", "datˈos, katˈos."),
        ("it", "Arno = /ˈartso/", "L’Arno.", "lˈarʦo."),
        ("pt", "Xé = /ʃɛ/", "Xé.", "ʃˈɛ."),
        ("hi", "घर = /ˈɡar/", "घर, घरों।", "ɡˈar, ɡʰˈʌɾo\u0303."),
        ("zh", "长 = 常", "长大。", "ꭧʰa↗ŋ ta↘."),
        ("ja", "私 = わたくし", "私だ。", "βatakɯɕi da."),
    ],
)
def test_an_entry_is_heard(chunks_of, lexicon_of, language, entry, printed, phonemes):
    (chunk,) = chunks_of(printed, language=language, lexicon=lexicon_of(entry))
    assert chunk.phonemes == phonemes


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(texts=st.lists(paragraphs, max_size=3), dialogue=st.booleans())
def test_an_entry_changes_exactly_the_chunks_that_hold_its_word(
    chunks_of, lexicon_of, texts, dialogue
):
    before = chunks_of(*texts, dialogue=dialogue)
    after = chunks_of(*texts, dialogue=dialogue, lexicon=lexicon_of("Ahab = Ock hob"))
    for old, new in zip(before, after, strict=True):
        assert old.text == new.text
        assert (old.phonemes != new.phonemes) == ("ahab" in old.text.lower())


def test_only_the_paragraphs_that_hold_the_word_miss_the_cache(chunks_of, lexicon_of, home):
    def stored_after(*lines):
        chunks_of("Ahab came.", "Stubb left.", "It was Ahab’s.", lexicon=lexicon_of(*lines))
        with closing(sqlite3.connect(next(home.glob("phonemes-*.sqlite")))) as cache:
            return cache.execute("SELECT count(*) FROM entries").fetchone()[0]

    assert stored_after() == 3
    assert stored_after("Ahab = Ock") == 5
    assert stored_after("Ahab = Ock", "Stubb = Stoob", "Flask = Flosk") == 6


def test_a_cut_never_parts_a_phrase(chunks_of, lexicon_of):
    chunks = chunks_of("Ba and Ka " * 61, lexicon=lexicon_of("Ba and Ka = /zu/"))
    assert len(chunks) > 1
    assert " ".join(chunk.phonemes for chunk in chunks) == " ".join(["zˈu"] * 61) + "."


def test_the_book_file_beats_the_users_and_both_beat_the_books_own_hints(chunks_of, tmp_path):
    user_lexicon_path().write_text("Ba = /bu/\nKa = /ku/", encoding="utf-8")
    (tmp_path / "book.txt").write_text("ba = /bi/", encoding="utf-8")
    hints = [Pronunciation(word, ipa="hɑ") for word in ("Ka Da", "Da", "Fa")]
    lexicon = Lexicon.load(tmp_path / "book.txt").with_hints(hints)
    spans = (Span(3, 5, ipa="mu"), Span(9, 11, ipa="mi"))
    (chunk,) = chunks_of(Block(BlockKind.PARAGRAPH, "Ba Ka Da Fa’s.", spans), lexicon=lexicon)
    assert chunk.phonemes == "bˈi kˈu hˈɑ mˈiz."


@pytest.mark.parametrize("ipa", ["ˈ", "123", "ba" * 400])
def test_a_hint_that_cannot_be_said_is_passed_over(chunks_of, ipa):
    block = Block(BlockKind.PARAGRAPH, "Hello.", (Span(0, 5, ipa=ipa),))
    assert chunks_of(block) == chunks_of("Hello.")


def test_the_digest_follows_the_entries_alone(lexicon_of):
    digest = lexicon_of("a = b", "c = d").digest
    assert digest == lexicon_of("c=d  # note", "a = b").digest
    assert digest != lexicon_of("a = b", "c = /d/").digest
    assert Lexicon.load().digest == lexicon_of().digest
