import pytest

from audiobook.readers.decoding import decode
from tests.epubs import SENTENCE, page, texts

ASCII_NOVEL = f"{SENTENCE}\n" * 6000
CZECH = "Když se příliv obrátil, čluny se vrátily domů a všichni lidé šli k řece."
RUSSIAN = "Когда начался прилив, лодки вернулись домой, и весь город вышел на берег."
JAPANESE = "潮が満ちると、舟は港へ帰ってきた。町の人々は岸に集まっていた。"
TEXTS = [
    ("cp1252", "It cost £5."),
    ("cp1252", "“Not the café,” said Zoë, who had walked 2½ miles."),
    ("cp1252", "El señor volvió al puerto cuando subió la marea. ¿Y el niño?"),
    ("cp1252", "Où est le bateau ? Il était déjà là, près de la jetée, ma sœur."),
    ("cp1252", "La barca è già tornata, perché lì la marea non sale più."),
    ("cp1250", CZECH),
    ("cp1251", RUSSIAN),
    ("shift_jis", JAPANESE),
    ("gb18030", "涨潮的时候，小船都回到了港口。镇上的人们站在岸边等着他们。"),
    ("utf-8", JAPANESE),
    ("utf-16", JAPANESE),
    ("utf-16-le", CZECH),
    ("utf-16-be", RUSSIAN),
    ("utf-32", CZECH),
    ("ascii", "One +AGE- two ~{<:~} three."),
]


@pytest.mark.parametrize(("encoding", "text"), TEXTS)
def test_a_short_text(read_file, encoding, text):
    assert texts(read_file("a.txt", text, encoding, language="en")) == [text]


@pytest.mark.parametrize(("encoding", "text"), TEXTS)
def test_a_novel_after_a_long_preface_in_ascii(encoding, text):
    novel = ASCII_NOVEL + f"{text}\n" * 500
    is_right = decode(novel.encode(encoding)) == novel  # a failure prints no diff of a novel
    assert is_right


@pytest.mark.parametrize("word", ["£5", "café", "señor", "“no”", "naïve", "2½", "30°"])
def test_an_english_novel_with_one_word_of_windows_1252(word):
    novel = f"{ASCII_NOVEL}{word} {ASCII_NOVEL}"
    assert decode(novel.encode("cp1252"))[len(ASCII_NOVEL) :].split()[0] == word


def test_a_bad_byte_far_into_a_text_costs_one_character():
    start = "Zoë’s café was shut. " * 1000
    assert decode(start.encode() + b"\x81" + "Zoë".encode())[len(start) - 21 :] == (
        "Zoë’s café was shut. \ufffdZoë"
    )


@pytest.mark.parametrize(
    ("encoding", "bad", "read_as"), [("utf-8", b"\x85", "…"), ("utf-16-le", b"\x00\xd8", "\ufffd")]
)
def test_a_byte_order_mark_is_believed(encoding, bad, read_as):
    data = "\ufeffZoë’s".encode(encoding) + bad + " café".encode(encoding)
    assert decode(data) == f"Zoë’s{read_as} café"


@pytest.mark.parametrize(
    "declaration", ['<?xml version="1.0" encoding="{}"?>', '<meta charset="{}">']
)
@pytest.mark.parametrize(
    ("label", "encoding", "text", "bad", "read_as"),
    [
        ("UTF-8", "utf-8", "Zoë’s café", b"\x97", "—"),
        ("UTF-8", "cp1252", "“Zoë’s café”", b"", ""),
        ("UTF-16", "utf-8", "Zoë’s café", b"", ""),
        ("ISO-8859-1", "cp1252", "Zoë’s café", b"\x81", "\ufffd"),
        ("windows-1250", "cp1250", "Ł5", b"\x81", "\ufffd"),
        ("Shift_JIS", "cp932", f"①{JAPANESE}", b"\x81", "\ufffd"),
        ("no-such-thing", "cp1251", RUSSIAN, b"", ""),
    ],
)
def test_a_declared_encoding_is_believed(read, declaration, label, encoding, text, bad, read_as):
    document = declaration.format(label) + page(f"<p>{text}</p><p>End# here.</p>")
    book = read([document.encode(encoding).replace(b"#", bad)])
    assert texts(book) == [text, f"End{read_as} here."]


def test_references_to_windows_characters(read):
    assert texts(read(["<p>&#147;It isn&#x92;t&#148;</p>"])) == ["“It isn’t”"]
