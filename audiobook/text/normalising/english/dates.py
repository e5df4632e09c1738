"""Dates, eras and times of day."""

from audiobook.text.normalising.english.context import DOT, DOT_BEFORE_NAME
from audiobook.text.normalising.english.numbers import YEAR, cardinal, ordinal, two_digits, year
from audiobook.text.normalising.english.quantities import counted
from audiobook.text.normalising.rewriting import Match, Rule, Rules, one_of, table

_MONTHS = table("""
    Jan = January, Feb = February, Mar = March, Apr = April, May = May, Jun = June, Jul = July,
    Aug = August, Sep Sept = September, Oct = October, Nov = November, Dec = December
""")
_MONTH_NAMES = list(dict.fromkeys(_MONTHS.values()))
_WEEKDAYS = table("""
    Mon = Monday, Tue Tues = Tuesday, Wed = Wednesday, Thu Thur Thurs = Thursday, Fri = Friday,
    Sat = Saturday, Sun = Sunday
""")
_LIFE_EVENTS = table("b = born, d = died, r = reigned, fl = flourished")
_MONTH = one_of([*_MONTH_NAMES, *map(str.upper, _MONTH_NAMES)])
_SHORT_MONTH = one_of(form for month in _MONTHS.keys() - {"May"} for form in (month, month.upper()))
_OF_THE_MONTH = table("inst = instant, ult = ultimo, prox = proximo")
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_SUFFIX = r"(?:st|nd|rd|th|d)?\b"
_HALF_DAY = r"(?i:(?P<half>[ap])(?:\. ?m|m)\b)"
_AFTER_TIME = r"(?:train|express|bus|boat|sharp|tomorrow|tonight|in the (?:morning|evening))"
_A_TRAIN = r"(?<=\b(?:by|caught|catch|missed|on) the [\d.]+)(?=[,.;!?”]\D|\.?$| (?:from|to|and)\b)"


def _month(match: Match) -> str:
    return _MONTHS[match[1].title()]


def _numeric_date(match: Match) -> str:
    """In "3/4/1984" either figure may be the month, so the listener is given the figures."""
    first, second = int(match["first"]), int(match["second"])
    when = year(match["year"]) if len(match["year"]) == 4 else two_digits(match["year"])
    if second <= 12 < first:
        return f"the {ordinal(first)} of {_MONTH_NAMES[second - 1]}, {when}"
    if first <= 12 and (second > 12 or first == second):
        return f"{_MONTH_NAMES[first - 1]} {ordinal(second)}, {when}"
    return f"{cardinal(first)}, {cardinal(second)}, {when}"


def _day_before_month(match: Match) -> str:
    article = "" if match["article"] else "the "
    return f"{article}{ordinal(match['day'])} of"


def _clock(match: Match) -> str:
    hour, minutes = cardinal(int(match["hour"])), match["minutes"]
    if minutes != "00":
        return f"{hour} {two_digits(minutes)}"
    if match["named"]:
        return hour
    return f"{hour} o'clock" if 1 <= int(match["hour"]) <= 12 else f"{hour} hundred"


def _with_seconds(match: Match) -> str:
    """With no hours it is a length of time, as on a timer."""
    hours, minutes = int(match[1]), int(match[2])
    seconds = counted(f"{int(match[3])}{match[4] or ''}", "second")
    if hours and minutes:
        return f"{cardinal(hours)} {two_digits(match[2])} and {seconds}"
    longer = [counted(str(n), unit) for n, unit in ((hours, "hour"), (minutes, "minute")) if n]
    return " and ".join(longer + [seconds] * (not longer or not seconds.startswith("zero s")))


def _military(match: Match) -> str:
    minutes = "hundred" if match[2] == "00" else two_digits(match[2])
    return f"{two_digits(match[1])} {minutes}" + " hours" * bool(match["short"])


DATES: Rules = (
    Rule(  # 2001-09-11
        rf"\b({YEAR})-(0[1-9]|1[0-2])-({_DAY})\b",
        lambda m: f"{_MONTH_NAMES[int(m[2]) - 1]} {ordinal(m[3])}, {year(m[1])}",
    ),
    Rule(  # 25/12/1999
        rf"(?<![\w./-])(?P<first>{_DAY})([/.-])(?P<second>{_DAY})\2"
        rf"(?P<year>{YEAR}|(?<=/)\d\d)\b(?![/.-]\d)",
        _numeric_date,
    ),
    Rule(rf"\b({_SHORT_MONTH})(?:\.(?= ?\d)|(?= \d))", _month),  # Jan. 5
    Rule(rf"\d{_SUFFIX} (?:of )?\K({_SHORT_MONTH})\b{DOT}", _month),  # 5th of Jan.
    Rule(  # the 3d inst.
        rf"\d(?:st|nd|rd|th|d)\.? \K({one_of(_OF_THE_MONTH)})\b{DOT}", lambda m: _OF_THE_MONTH[m[1]]
    ),
    Rule(  # Mon., Feb. 2
        rf"\b({one_of(_WEEKDAYS)})\.?(?=,? (?:{_DAY}{_SUFFIX} )?{_MONTH})",
        lambda m: _WEEKDAYS[m[1]],
    ),
    Rule(  # 5–7 May
        rf"(?<![\w.,:]|(?i:chapter|part|book) ){_DAY}(?=[-–]{_DAY} {_MONTH}\b)",
        lambda m: f"the {ordinal(m[0])}",
    ),
    Rule(rf"(?<=\d{{4}}) ?[-–] ?(?={_DAY} {_MONTH}\b|{_MONTH} \d)", " to "),
    Rule(rf"(?<=(?:st|nd|rd|th))[-–](?={_DAY} {_MONTH}\b)", " to "),
    Rule(  # 5 May
        rf"(?<![\w.,:]|(?i:chapter|part|book) )(?P<day>{_DAY}){_SUFFIX}(?= {_MONTH}\b(?! {_DAY}\b))"
        r"(?<=(?P<article>\b[Tt]he )?\b\w+)",
        _day_before_month,
    ),
    Rule(rf"\b{_MONTH} {_DAY}\K[-–]({_DAY})\b", lambda m: f" to {ordinal(m[1])}"),  # May 5–7
    Rule(rf"\b{_MONTH} (?:the )?\K{_DAY}{_SUFFIX}(?![.,:]\d)", lambda m: ordinal(m[0])),  # May 5
    # May 1848 counts nothing, whatever follows it.
    Rule(rf"\b{_MONTH}(?: [a-z]+){{0,2}},? \K{YEAR}\b(?![-–/.,]?\d)", lambda m: year(m[0])),
    Rule(r"(?<=\d) ?(?:B\. ?C\. ?E|BCE)\b" + DOT, " B.C.E"),
    Rule(r"(?<=\d) ?(?:B\. ?C|BC|b\.c)\b" + DOT, " B.C"),
    Rule(r"(?<=\d) ?(?:A\. ?D|AD|a\.d)\b" + DOT + r"|\b(?:A\. ?D\.|AD)(?= \d)", " A.D"),
    Rule(r"(?<!\d ?)\b(?:c|ca)\. ?(?=\d{3,4}s?\b)", "circa "),
    Rule(r"(?<=[(,;] ?)([bdr]|fl)\. ?(?=\d{4})", lambda m: f"{_LIFE_EVENTS[m[1]]} "),
)

TIMES: Rules = (
    # 10.15 p.m.
    Rule(rf"\b(?:1[0-2]|0?\d)\K\.(?=[0-5]\d ?(?:{_HALF_DAY}|o'clock))", ":", in_word=True),
    Rule(  # by the 3.10 train
        rf"(?<![\d.])(?:1[0-2]|[1-9])\K\.(?=[0-5]\d(?: {_AFTER_TIME}\b|{_A_TRAIN}))",
        ":",
        in_word=True,
    ),
    Rule(r"(?<=\d:\d\d)[-–](?=\d)", " to "),
    Rule(rf"(?<=\d) ?{_HALF_DAY}{DOT_BEFORE_NAME}", lambda m: f" {m['half'].upper()}.M"),
    Rule(r"(?<=\.M) ?[-–] ?(?=\d)", " to "),
    Rule(r"(?<![\d:])(\d\d?):([0-5]\d):([0-5]\d)(\.\d++)?(?![\d:])", _with_seconds),  # 1:02:03
    Rule(  # a runner's 3:59.4
        r"(?<![\d:])(\d\d?):([0-5]\d)(\.\d++)",
        lambda m: f"{cardinal(int(m[1]))} {two_digits(m[2])} {cardinal(m[3])}",
    ),
    Rule(  # 9:05
        r"(?<![\d:])(?P<hour>2[0-4]|[01]?\d):(?P<minutes>[0-5]\d)(?![\d:])"
        r"(?=(?P<named> (?:[AP]\.M|o'clock|noon|midnight))?)",
        _clock,
    ),
    Rule(  # 0800 hours, at 1430 hours
        r"\b(0\d|(?<=\b(?i:at|by) )(?:1\d|2[0-3]))([0-5]\d)"
        r"(?:(?= hours)|(?P<short> ?hrs\b)|(?<=\bat 0...)\b)",
        _military,
    ),
    # A ratio; after a name, it is chapter and verse.
    Rule(r"(?<![\d:]|\p{Lu}\w+\.? )\d++\K:(?=\d++(?!:\d))", " to "),
)
