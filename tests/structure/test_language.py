import pytest

from audiobook.conversion.edition import Edition
from audiobook.events import WrongLanguageTag
from audiobook.reading import read_book
from audiobook.settings import Settings
from audiobook.structure import language

TEXTS = {
    "en": "The carrier would not take the piano over the pass. He had lost a mule there in March, "
    "and he said so twice. In the end they left it at the inn with a woman who could not play.",
    "es": "El arriero no quiso llevar el piano por el puerto. Había perdido una mula en marzo, "
    "y lo dijo dos veces. Al final lo dejaron en la posada con una mujer que no sabía tocar.",
    "fr": "Le muletier ne voulut pas porter le piano au col. Il avait perdu une mule en mars, et "
    "il le dit deux fois. On le laissa donc à l’auberge, chez une femme qui ne savait pas jouer.",
    "it": "Il mulattiere non volle portare il pianoforte oltre il passo. Vi aveva perso una mula a "
    "marzo, e lo disse due volte. Alla fine lo lasciarono a una donna che non sapeva suonare.",
    "pt": "O almocreve não quis levar o piano pela serra. Tinha perdido lá uma mula em março, e "
    "disse isso duas vezes. No fim deixaram-no na estalagem com uma mulher que não sabia tocar.",
    "hi": "गाड़ीवान पियानो को दर्रे के पार ले जाने को तैयार नहीं था। मार्च में उसका एक खच्चर वहीं "
    "खो गया था। आखिर में उन्होंने उसे सराय में एक औरत के पास छोड़ दिया जो बजाना नहीं जानती थी।",
    "zh": "赶车的人不肯把钢琴运过山口。三月里他在那儿丢过一头骡子，这件事他说了两遍。"
    "最后他们把琴留在客店里，交给一个不会弹琴的女人。",
    "ja": "馬方はピアノを峠の向こうへ運ぼうとしなかった。三月にそこで騾馬を失ったと二度も言った。"
    "結局、弾けない女のいる宿屋に置いていくことになった。",
    "cs": "Vozka nechtěl vézt klavír přes průsmyk. V březnu tam přišel o mezka a řekl to dvakrát. "
    "Nakonec ho nechali v hostinci u ženy, která neuměla hrát.",
}


def tagged(epub, tag, *languages):
    pages = [f"<p>{TEXTS[each]}</p>" * 4 for each in languages]
    return epub(pages, metadata=f"<dc:language>{tag}</dc:language>")


@pytest.mark.parametrize(
    ("tag", "text"),
    [
        *(("en-US", text) for text in TEXTS if text != "en"),
        *((tag, "en") for tag in ("fr", "zh", "nl")),
        *[("es", "pt"), ("pt", "es"), ("it", "es"), ("es", "fr"), ("ja", "zh"), ("zh", "ja")],
    ],
)
def test_the_text_wins_over_a_wrong_tag(epub, tag, text):
    book = read_book(tagged(epub, tag, text))
    assert (book.metadata.language, book.wrong_language_tag) == (text, tag)


@pytest.mark.parametrize("tag", TEXTS)
def test_a_right_tag_needs_no_detector(epub, monkeypatch, tag):
    monkeypatch.delattr(language, "_detector")
    book = read_book(tagged(epub, tag, tag))
    assert (book.metadata.language, book.wrong_language_tag) == (tag, None)


@pytest.mark.parametrize("languages", [("en", "fr", "fr"), ("es", "fr", "it")])
def test_a_book_in_several_languages_keeps_its_tag(epub, languages):
    assert read_book(tagged(epub, "en", *languages)).metadata.language == "en"


@pytest.mark.parametrize(("given", "told"), [(None, [WrongLanguageTag("en", "es")]), ("en", [])])
def test_a_conversion_tells_of_a_wrong_tag_unless_the_language_is_given(epub, given, told):
    events = []
    edition = Edition.prepare(tagged(epub, "en", "es"), Settings(language=given), events.append)
    assert edition.narrator.language.startswith(given or "es")
    assert [event for event in events if isinstance(event, WrongLanguageTag)] == told
