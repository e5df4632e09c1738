import pytest

from tests.epubs import skipped, texts, titles

STORY = "　その冬は雪が深く、誰も村から出られなかった。\n" * 20
LEGEND = """\
-------------------------------------------------------
【テキスト中に現れる記号について】

《》：ルビ
（例）峠《とうげ》

［＃］：入力者注　主に外字の説明や、傍点の位置の指定
-------------------------------------------------------
"""


def test_an_aozora_text(read_file):
    chapters = "".join(
        f"［＃改ページ］\n［＃３字下げ］［＃中見出し］{title}［＃中見出し終わり］\n\n{STORY}"
        for title in ("雪の峠《とうげ》", "春の川")
    )
    book = read_file("a.txt", f"冬の村\n\n{LEGEND}\n{chapters}", "shift_jis")
    assert titles(book) == ["雪の峠", "春の川"]
    assert not set("".join(texts(book))) & set("《》［］＃【")
    assert dict(skipped(book))["typed ruby readings"] == "《とうげ》"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("彼は|魔法の剣《Magic Sword》を抜いた。", "彼は魔法の剣を抜いた。"),
        ("<b>硝子</b>《ガラス》が割れた。", "硝子が割れた。"),
        ("そっと［＃「そっと」に傍点］歩いた。", "そっと歩いた。"),
        ("髪を※［＃「てへん＋劣」、第3水準1-84-77］《むし》った。", "髪をむしった。"),
        ("峠（とうげ）の茶屋（ちゃや）で蕎麦(そば)を食べた。", "峠の茶屋で蕎麦を食べた。"),
        ("他读完了《红楼梦》，又读《水浒传》。", None),
        ("彼は《ファイア》と唱えた。称号《竜殺し》を得た。", None),
        ("兄（たぶん）が来た。", None),
    ],
)
def test_readings_and_notes_are_left_out(read, typed, expected):
    assert texts(read([f"<p>{typed}</p>"])) == [expected or typed]


def test_readings_can_be_put_back(read):
    typed = "｜峠《とうげ》を越えた。"
    assert texts(read([f"<p>{typed}</p>"], include=[1])) == [typed]
