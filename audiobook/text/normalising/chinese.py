"""Reading rules for Mandarin."""

import cn2an

from audiobook.text.normalising import symbol_names
from audiobook.text.normalising.east_asian_figures import EastAsianFigures
from audiobook.text.normalising.figures import is_code
from audiobook.text.normalising.rewriting import Rule, Rules, Where, table
from audiobook.text.normalising.typography import leftovers

_FIGURES = EastAsianFigures(
    symbol_names.CHINESE,
    words=table(
        "to = 至, parts = 分之, hour = 点, oh = 零, negative = 负, withheld = 某, level = 等级"
    )
    | {"below zero": "零下"},
    units=table("""
        % = 百分之_, ‰ = 千分之_, °C = 摄氏度, °F = 华氏度, ° = 度, km = 公里, m = 米, cm = 厘米,
        mm = 毫米, nm = 纳米, kg = 公斤, g = 克, mg = 毫克, t = 吨, L l = 升, ml mL = 毫升,
        m² = 平方米, km² = 平方公里, cm² = 平方厘米, m³ = 立方米, cm³ = 立方厘米,
        km/h = 公里每小时, m/s = 米每秒, h = 小时, min = 分钟, s = 秒, ms = 毫秒, W = 瓦, kW = 千瓦,
        kWh = 千瓦时, V = 伏, Hz = 赫兹, MHz = 兆赫, kcal = 千卡
    """),
    in_address=table(". = 点, / = 斜杠, - = 横杠, _ = 下划线, : = 冒号"),
)
_MEASURE_WORDS = (
    "个個只隻本次位天条條张張种種岁歲点點件名辆輛块塊米斤吨周倍家份杯把台座场場句千万萬亿億"
)
# Where four figures before 年 are a length of time.
_SPAN_OF_YEARS = (
    r"(?<=[了约約近达達续續]\d{4})(?<=00)|(?<=000)(?<!2000)|(?=年(?:的?[历歷]史|之久))(?<=00)"
)


def _digit_by_digit(digits: str) -> str:
    return digits.translate(str.maketrans("0123456789", "零一二三四五六七八九"))


def _number(digits: str) -> str:
    if is_code(digits):
        return _digit_by_digit(digits)
    words = str(cn2an.an2cn(digits))
    return "两" + words[1:] if words.startswith(("二千", "二万", "二亿")) else words


_NUMBERS: Rules = (
    Rule(
        rf"(?<![\d.])\d{{4}}(?=(?:至\d{{4}})?年)(?!{_SPAN_OF_YEARS})|(?<=\d{{4}}年?至)\d{{4}}(?=年)"
        r"|(?<=[打拨撥]打?)1[12][09](?!\d)",
        lambda m: _digit_by_digit(m[0]),
        in_word=True,
    ),
    Rule(r"(?<=\d)\.(\d+)", lambda m: "点" + _digit_by_digit(m[1]), True),
    Rule(
        rf"(?<![\d第零.])2(?=[{_MEASURE_WORDS}年人]|小[时時]|分[钟鐘]|公[里斤])(?!年[级級]|次方|点[零一二三四五六七八九](?!\d+分))",
        "两",
        in_word=True,
    ),
    Rule(r"\d+", lambda m: _number(m[0]), in_word=True),
)

CHINESE: Rules = (
    *_FIGURES.rules(),
    Rule(r"(?<=\p{Han})[○〇]|[○〇](?=\p{Han})", "零", in_word=True),
    Rule(r"(\p{Han})\K々", r"\1", in_word=True),
    Where(r"\d", _NUMBERS),
    *leftovers(r"\p{Han}"),
)
