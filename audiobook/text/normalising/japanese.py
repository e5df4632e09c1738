"""Reading rules for Japanese."""

from num2words import num2words

from audiobook.text.normalising import symbol_names
from audiobook.text.normalising.east_asian_figures import LETTERS, EastAsianFigures
from audiobook.text.normalising.figures import is_code
from audiobook.text.normalising.rewriting import Match, Rule, Rules, one_of, table
from audiobook.text.normalising.typography import leftovers

_KANJI_FIGURE = "[一二三四五六七八九十百千万]"
_FIGURES = EastAsianFigures(
    symbol_names.JAPANESE,
    words=table("to = から, parts = 分の, hour = 時, negative = マイナス, withheld = バツ")
    | {"below zero": "マイナス", "level": "レベル"},
    units=table("""
        % = パーセント, ‰ = パーミル, °C ° = 度, °F = 華氏_度, km = キロメートル, m = メートル,
        cm = センチ, mm = ミリ, nm = ナノメートル, kg = キログラム, g = グラム, mg = ミリグラム,
        t = トン, L l = リットル, ml mL = ミリリットル, m² = 平方メートル, km² = 平方キロメートル,
        cm² = 平方センチ, m³ = 立方メートル, cm³ = 立方センチ, km/h = キロメートル毎時,
        m/s = メートル毎秒, h = 時間, min = 分, s = 秒, ms = ミリ秒, W = ワット, kW = キロワット,
        V = ボルト, Hz = ヘルツ, MHz = メガヘルツ, kcal = キロカロリー, MB = メガバイト,
        GB = ギガバイト
    """),
    in_address=table(". = ドット, / = スラッシュ, - = ハイフン, _ = アンダーバー, : = コロン"),
)
# MeCab reads a number and its counter apart, so the sounds that change where they meet are given
# here. Each key is the number's last kanji.
_DOUBLED = table("一 = イッ, 六 = ロッ, 八 = ハッ, 十 = ジュッ")


def _doubling(counter: str, after: str = "一六八十") -> dict[str, str]:
    return {number: _DOUBLED[number] + counter for number in after}


_COUNTERS = {
    "月": table("四 = シガツ, 七 = シチガツ, 九 = クガツ"),
    "時": table("四 = ヨジ, 七 = シチジ, 九 = クジ"),
    "年": table("四 = ヨネン"),
    "円": table("四 = ヨエン"),
    "人": table("四 = ヨニン"),
    "日": table("四 = ヨッカ"),
    "分": _doubling("プン") | table("三 = サンプン, 四 = ヨンプン"),
    "本": _doubling("ポン") | table("二 = ニホン, 三 = サンボン, 四 = ヨンホン, 五 = ゴホン"),
    "匹": _doubling("ピキ") | table("三 = サンビキ"),
    "杯": _doubling("パイ") | table("三 = サンバイ"),
    "個": _doubling("コ"),
    "回": _doubling("カイ"),
    "階": _doubling("カイ") | table("三 = サンガイ"),
    "巻": _doubling("カン"),
    "歳": _doubling("サイ", "一八十"),
    "冊": _doubling("サツ", "一八十"),
    "章": _doubling("ショー", "一八十"),
    "週": _doubling("シュー", "一八十"),
}
_SUFFIXES = table("間 = カン, 生 = セー, 目 = メ")


def _number(digits: str) -> str:
    """In kanji, from which MeCab knows that "1人" is "hitori"."""
    if is_code(digits):
        return " ".join(map(_number, digits))
    return str(num2words(int(digits), lang="ja")).replace("零", "ゼロ")


def _with_counter(match: Match) -> str | None:
    number = _number(match[1]) if match[1].isdigit() else match[1]
    if number + match[2] == "二十歳":
        return " ハタチ "
    said = _COUNTERS[match[2]].get(number[-1])
    if not said:
        return None
    return f"{number[:-1]} {said}{_SUFFIXES.get(match[3], '')} "


_NUMBERS: Rules = (
    Rule(r"(?<=\d)\.(\d+)", lambda m: "点" + " ".join(m[1]), in_word=True),
    # In kanji, 十分 is "enough" unless an hour comes before it. Before other kanji, a counter may
    # start a longer word.
    Rule(
        rf"(?<!\d)(\d++|(?<!{_KANJI_FIGURE}|[唯統同均]){_KANJI_FIGURE}++(?!分(?<!時{_KANJI_FIGURE}+分)))"
        rf"({one_of(_COUNTERS)})(?<!分(?=の\d))({one_of(_SUFFIXES)})?"
        rf"(?={_KANJI_FIGURE}|[半前後頃]|\P{{Han}}|$)",
        _with_counter,
        in_word=True,
    ),
    Rule(r"\d+", lambda m: _number(m[0]), in_word=True),
)

JAPANESE: Rules = (*_FIGURES.rules(), *_NUMBERS, *leftovers(LETTERS))
