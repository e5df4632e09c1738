import unicodedata

import pytest

from audiobook.book import Pronunciation
from audiobook.errors import LexiconError
from audiobook.text.lexicon.file import parse_entry, read_entries, remove_entry, save_entry

TEXT = "# Names\n\nZoë = Zo-ee  # the cook\nC# = see sharp\nO’Shea = /oʊˈʃeɪ/\n"
ENTRIES = (
    Pronunciation("Zoë", respelling="Zo-ee"),
    Pronunciation("C#", respelling="see sharp"),
    Pronunciation("O’Shea", ipa="oʊˈʃeɪ"),
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "names.txt"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_is_read_and_edited_as_it_was_saved(path, encoding, line_end):
    path.write_text(TEXT.rstrip(), encoding, newline=line_end)
    assert read_entries(path) == ENTRIES
    save_entry(path, parse_entry("Zoë = /ˈzoʊi/"))
    save_entry(path, parse_entry("zoë = zoh"))
    expected = TEXT.replace("Zo-ee", "/ˈzoʊi/") + "zoë = zoh\n"
    assert path.read_bytes() == expected.replace("\n", line_end).encode(encoding)


@pytest.mark.parametrize(
    "text",
    [
        unicodedata.normalize("NFD", TEXT),
        TEXT.replace(" = ", "\t=\u00a0"),
        TEXT.replace(" = ", "＝"),
        TEXT + "\ufeff" + TEXT,
        TEXT.replace("Zoë", "\x1b[1;32mZoë\x1b[0m"),
        "# lexicon format 1\n" + TEXT,
    ],
)
def test_other_ways_to_type_it(path, text):
    path.write_text(text, "utf-8")
    assert read_entries(path) == ENTRIES


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"Ahab: Ayhab", "one `=`"),
        (b"Ahab = a = b", "one `=`"),
        (b"Ahab =", "empty"),
        (b" = ", "empty"),
        (b"Ahab = /eihab", "slash"),
        ("Ahab = ˈeɪhæb".encode(), "slash"),
        (b"Ahab = /Hab/", "`H`"),
        (b"Ahab = /?hab/", r"`\?`"),
        (b"Ahab = /'/", "nothing to say"),
        (b"Ahab = ...", "nothing to say"),
        (b"Ahab = " + b"a" * 101, "100 characters"),
        (b"Stubb = Stob", "Line 1"),
        (b"Zo\xeb = Zoey", "UTF-8"),
        (b"# lexicon format 2", "newer version"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(path, line, cause):
    path.write_bytes(b"Stubb = Stoob\n\n" + line)
    with pytest.raises(LexiconError, match=rf"names\.txt, line 3: .*{cause}"):
        read_entries(path)


def test_a_missing_file_is_named(path):
    with pytest.raises(LexiconError, match=r"names\.txt"):
        read_entries(path)


def test_saving_makes_the_file_and_knows_a_word_however_it_is_typed(path):
    save_entry(path, parse_entry("O’Shea = Oshay"))
    save_entry(path, parse_entry("O'Shea = Oshee"))
    assert path.read_text("utf-8") == "# lexicon format 1\nO'Shea = Oshee\n"


@pytest.mark.parametrize("respelling", ["", "a\nb = c", "a = b"])
def test_an_entry_that_could_not_be_read_back_is_not_saved(path, respelling):
    with pytest.raises(LexiconError):
        save_entry(path, Pronunciation("Ahab", respelling=respelling))
    assert not path.exists()


def test_removing_an_entry_leaves_the_rest_of_the_file_as_it_was(path):
    path.write_bytes("# Crew\r\nO’Shea = Oshay  # Irish\r\n\r\nStubb = Stoob".encode("utf-16"))
    remove_entry(path, "O'Shea")
    assert path.read_bytes() == "# Crew\r\n\r\nStubb = Stoob".encode("utf-16")
