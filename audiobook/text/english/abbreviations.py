"""Titles, addresses, references, Latin tags and initials.

Letters that are said by name come out joined by dots, with none at the end: "U.S.A".
"""

from collections.abc import Callable

import regex

from audiobook.text.english.context import (
    CLEARLY_ENDS,
    DOT,
    DOT_BEFORE_NAME,
    OPENER,
    SENTENCE_START,
)
from audiobook.text.english.dictionary import LETTER_A, is_listed
from audiobook.text.figures import ROMAN
from audiobook.text.rewriting import Match, Rule, Rules, one_of, table

# These are nothing else, so their dot is optional.
_TITLES = table("""
    Mr = Mister, Mrs = Missus, Ms = Miz, Messrs = Messers, Dr = Doctor, Drs = Doctors,
    Mme = Madame, Mmes = Mesdames, Mlle Mdlle = Mademoiselle, Prof = Professor, Capt Cpt = Captain,
    Lt Lieut = Lieutenant, Sgt Sergt = Sergeant, Cpl = Corporal, Pvt Pte = Private,
    Cmdr Cdr = Commander, Supt = Superintendent, Insp = Inspector, Revd = Reverend,
    Msgr Mgr = Monsignor, St = Saint, Ste = Sainte, Mt = Mount, Ft = Fort, Rt = Right
""")
_DOTTED_TITLES = table("""
    Col = Colonel, Gen Genl = General, Maj = Major, Adm = Admiral, Brig = Brigadier,
    Gov = Governor, Sen = Senator, Rep = Representative, Pres = President, Rev = Reverend,
    Hon = Honorable, Fr = Father, Br Bro = Brother, Sr = Sister, Det = Detective,
    Atty = Attorney, Amb = Ambassador, Asst = Assistant, Pt = Point, Wm = William, Geo = George,
    Thos = Thomas, Chas = Charles, Jas = James, Jno = John, Robt = Robert, Benj = Benjamin
""")
_AFTER_NAME = table("""
    Jr Jnr Jun = Junior, Sr Snr = Senior, Esq Esqr = Esquire, Bart Bt = Baronet, Co = Company,
    Corp = Corporation, Inc = Incorporated, Ltd = Limited, Bros = Brothers, Ave = Avenue,
    Rd = Road, Blvd = Boulevard, Ln = Lane, Sq = Square, Pl = Place, Ct = Court, Hwy = Highway,
    Mts = Mountains
""")
_STREETS = table("St = Street, Sts = Streets, Dr = Drive")
_BEFORE_NUMBER = table("""
    no = number, nos = numbers, p pg = page, pp = pages, vol = volume, vols = volumes,
    ch chap = chapter, chs chaps = chapters, fig = figure, figs = figures, sec sect = section,
    art = article, para par = paragraph, pt = part, bk = book, sc = scene, ll = lines,
    vv = verses, op = opus, eq = equation, apt = apartment, rm = room, ext = extension,
    ps = psalm, tel = telephone, est = established, lat = latitude, long = longitude
""")
_ALSO_WORDS = one_of("no art long fig figs chap chaps sect par sec op")
_ANYWHERE = table("""
    e.g = for example, i.e = that is, etc &c = et cetera, viz = namely, cf = compare,
    vs = versus, approx = approximately, dept = department, govt = government, ibid = ibidem,
    misc = miscellaneous, incl = including, esp = especially, vols = volumes, edn = edition,
    assn = association, univ = university, w/o = without, c/o = care of, n/a = not applicable,
    and/or = and or, a.k.a = A.K.A, ph.d phd = P.H.D, o.k = okay, lbs = pounds, mph = miles per hour
""")
_LEADS_ON = ("e.g", "i.e", "viz", "cf", "vs", "approx", "incl", "esp", "a.k.a", "dept", "univ")
_COMPASS = table("N = North, S = South, E = East, W = West")


def _either_case(forms: dict[str, str]) -> str:
    return one_of([*forms, *map(str.upper, forms)])


def _title(match: Match) -> str:
    return (_TITLES | _DOTTED_TITLES)[match["short"].capitalize()]


def _street(match: Match) -> str | None:
    """ "Wall St. Journal" has a street, and "Mount St. Helens" a saint."""
    following = match["following"]
    names_someone = following and (is_listed(following) or not is_listed(following.lower()))
    return None if names_someone else _STREETS[match["short"].capitalize()]


def _expansion(forms: dict[str, str]) -> Callable[[Match], str]:
    def expand(match: Match) -> str:
        reading = forms[match["short"].lower()]
        return reading[0].upper() + reading[1:] if match["short"][0].isupper() else reading

    return expand


def _initials(match: Match) -> str:
    letters = regex.findall(r"\p{L}", match[0].upper())
    return LETTER_A.capitalize() if letters == ["A"] else ".".join(letters)


_NAME = r"(?:\p{Lu}|(?:de|du|von|van|la|le) |d')"
_PROPER = rf"(?!{OPENER}\b|{SENTENCE_START}(?:Dear|Poor|Old|Good|Ask|Call|See|Tell)\b)\p{{Lu}}\w+"

ABBREVIATIONS: Rules = (
    Rule(
        rf"(?=[SD])(?<=(?:\b{_PROPER}|\d(?:st|nd|rd|th))[ -])(?P<short>{_either_case(_STREETS)})\b"
        rf"(?=(?:\.? (?!{OPENER}\b)(?P<following>\p{{Lu}}\w+))?){DOT_BEFORE_NAME}",
        _street,
    ),
    Rule(
        rf"(?=\p{{Lu}})(?<=\b{_PROPER},? |& |\band |\d(?:st|nd|rd|th) )"
        rf"(?P<short>{_either_case(_AFTER_NAME)})\b(?![-'’]\p{{L}}{{2}}|(?<=Bart|Jun|Ave|CT|PL)(?!\.)"
        rf"|(?<=[^,] (?:Bart|Jun))){DOT_BEFORE_NAME}",
        lambda m: _AFTER_NAME[m["short"].capitalize()],
    ),
    Rule(rf"\b(?P<short>{one_of(_TITLES)})\b(?:\.(?=-| ?{_NAME})|{DOT})", _title),
    Rule(r"\b(?P<short>MRS?\b|(?:DR|ST|MT|MS|LT|CAPT|PROF|MME|SGT)(?=\. ?\p{Lu}))\.?", _title),
    Rule(
        rf"\b(?P<short>{_either_case(_DOTTED_TITLES)})\.(?!{CLEARLY_ENDS})(?=[ -]{_NAME})", _title
    ),
    Rule(rf"\b(?P<short>Col|Gen|Maj|Rev|Fr)(?= {_PROPER})(?! \w\b)", _title),
    Rule(rf"\bM\.(?<!\p{{Lu}}\w*\.? M\.|\.M\.)(?= (?:de|du|le|la|d')\b)", "Monsieur"),
    Rule(
        rf"\b(?!{_ALSO_WORDS}\. (?!\d)|(?:art|long|chap|sect|no)\. \d+ \p{{Ll}}+s\b|No\. I\b)"
        rf"(?P<short>(?i:{one_of(_BEFORE_NUMBER)}))\. ?"
        rf"(?=\d|(?!I[ ']\p{{Ll}}|[LCDM]\b|[IVX]\. \p{{Lu}}(?<=P\. ....))(?:{ROMAN}|{ROMAN.lower()})\b)"
        r"(?<!\.[Pp]\. ?|\d ?(?:p|sec|pt)\. ?)",
        lambda m: _expansion(_BEFORE_NUMBER)(m) + " ",
    ),
    Rule(r"\b(?P<short>(?i:vols?|pp|ch))(?= \d)", _expansion(_BEFORE_NUMBER)),
    Rule(r"\b([ei])\. ([ge])\.(?<=e\. g\.|i\. e\.)", r"\1.\2."),
    Rule(
        rf"(?<![\w.])(?!ESP|VS\b[^.])(?P<short>(?i:{one_of(_LEADS_ON)}))\b\.?",
        _expansion(_ANYWHERE),
    ),
    Rule(
        rf"(?<![\w.])(?P<short>(?i:{one_of(_ANYWHERE.keys() - _LEADS_ON)}))\b{DOT}",
        _expansion(_ANYWHERE),
    ),
    Rule(r"(?<=\p{Lu}\w+ )v\.?(?= \p{Lu})", "versus"),
    Rule(r"\bw/(?= )", "with"),
    Rule(rf"\b(?:et al|per cent|et seq|op\. cit)\K\.(?!{CLEARLY_ENDS})", ""),
    Rule(r"(?<=\d )([NSEW])\.(?= (?:\d|\p{Lu}\w+ (?:Street|Avenue)))", lambda m: _COMPASS[m[1]]),
)

INITIALS: Rules = (
    Rule(
        rf"(?<![\w.'])(?:\p{{Lu}}(?:\. ?\p{{Lu}}(?=\.)|\.\p{{Lu}}\b)+|[a-z](?:\.[a-z]\b)+(?=\.))"
        rf"{DOT_BEFORE_NAME}",
        _initials,
    ),
    Rule(rf"(?<![\w.'-])(?!I\.(?<!\p{{Lu}}\w+ I\.))\p{{Lu}}\.(?!{CLEARLY_ENDS}|\w)", _initials),
    Rule(r"(?<=[\p{L}\d] )(?<!\b\p{Lu}+ )A\b(?![.']\w| \p{Lu}|-\p{Ll}+ing)|\bA(?=\d)", _initials),
)
