import pytest

from audiobook.book import Pronunciation
from audiobook.reading import read_book
from tests.epubs import blocks, texts

SSML = 'xmlns:ssml="http://www.w3.org/2001/10/synthesis"'
LEXICON = '<item id="{0}" href="{0}.pls" media-type="application/pls+xml"/>'


def hinted(book):
    return [
        (block.text[span.start : span.end], span.ipa, span.language)
        for block in blocks(book)
        for span in block.spans
    ]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<i ssml:ph="beɪs"> bass </i>', [("bass", "beɪs", None)]),
        ('<i ssml:ph="/beɪs/">b<b>as</b>s</i>', [("bass", "beɪs", None)]),
        ('<i ssml:ph="hɑ">ha</i> <i ssml:ph="hɑ">ha</i>', [("ha", "hɑ", None)] * 2),
        ('<i ssml:ph="ab">a <b ssml:ph="c">b</b></i>', [("a b", "ab", None)]),
        (
            '<b ssml:alphabet="x-sampa"><i ssml:ph="noUt@r \'deIm">Notre Dame</i></b>',
            [("Notre Dame", "noʊtər ˈdeɪm", None)],
        ),
        (
            '<i lang="fr">le <b ssml:ph="pɛ̃">pain</b> sec</i>',
            [("le", None, "fr"), ("pain", "pɛ̃", "fr"), ("sec", None, "fr")],
        ),
        ('<i ssml:alphabet="x-jeita" ssml:ph="a">bass</i>', []),
        ('<i ssml:ph=" ">bass</i>', []),
        ('<i ssml:ph="beɪs">one<br/><br/>two</i>', []),
    ],
)
def test_an_element_says_how_it_is_pronounced(read, markup, expected):
    assert hinted(read([f"<p {SSML}>She played the {markup} all night long.</p>"])) == expected


def read_with_lexicons(read, **lexicons):
    manifest = "".join(LEXICON.format(name) for name in lexicons)
    files = {f"OPS/{name}.pls": text for name, text in lexicons.items()}
    return read(["<p>The tide turned.</p>"], manifest=manifest, files=files)


def lexicon(language, *lexemes):
    return (
        '<lexicon xmlns="http://www.w3.org/2005/01/pronunciation-lexicon" alphabet="ipa" '
        f'xml:lang="{language}">{"".join(f"<lexeme>{text}</lexeme>" for text in lexemes)}</lexicon>'
    )


def test_lexicons_in_the_books_language_give_sounds_and_respellings(read):
    english = lexicon(
        "en-GB",
        "<grapheme>Siobhan</grapheme><grapheme>Siobhán</grapheme><phoneme>ʃɪˈvɔːn</phoneme>",
        "<grapheme>W3C</grapheme><alias>web\n consortium</alias>",
        '<grapheme>lead</grapheme><phoneme>liːd</phoneme><phoneme prefer="true">lɛd</phoneme>',
        '<grapheme>Caius</grapheme><phoneme alphabet="x-sampa">ki:z</phoneme>',
        "<grapheme>Caius</grapheme><phoneme>ˈkaɪəs</phoneme>",
        "<grapheme>nothing</grapheme><phoneme/><alias/>",
    )
    french = lexicon("fr", "<grapheme>pain</grapheme><phoneme>pɛ̃</phoneme>")
    assert read_with_lexicons(read, french=french, english=english).pronunciations == (
        Pronunciation("Siobhan", "ʃɪˈvɔːn"),
        Pronunciation("Siobhán", "ʃɪˈvɔːn"),
        Pronunciation("W3C", respelling="web consortium"),
        Pronunciation("lead", "lɛd"),
        Pronunciation("Caius", "kiːz"),
    )


def test_a_sound_for_one_part_of_speech_is_not_given_to_all(read):
    verb = lexicon("en", "<grapheme>wind</grapheme><phoneme>waɪnd</phoneme>")
    verb = verb.replace("<lexeme>", '<lexeme role="pos:verb">')
    assert not read_with_lexicons(read, verb=verb).pronunciations


@pytest.mark.parametrize("text", [None, "", "not XML", b"\x00\x01\x02", "<lexicon><lexeme>"])
def test_a_broken_lexicon_does_not_stop_the_book(read, text):
    book = read_with_lexicons(read, broken=text)
    assert (texts(book), book.pronunciations) == (["The tide turned."], ())


def test_a_published_books_lexicon(shared):
    book = read_book(shared / "books" / "idpf-accessible-epub3.epub")
    assert Pronunciation("Notre Dame", "noʊtər ˈdeɪm") in book.pronunciations
