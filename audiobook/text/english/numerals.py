"""Roman numerals: "Chapter IV" is four, "Henry IV" the fourth, and "I" is mostly a person."""

import regex

from audiobook.text.english.context import DETERMINER, DOT_BEFORE_NAME, SENTENCE_START
from audiobook.text.english.dictionary import is_listed
from audiobook.text.english.numbers import cardinal, ordinal, year
from audiobook.text.figures import ROMAN, roman_value
from audiobook.text.rewriting import Match, Rule, Rules, one_of

# Divisions that run to fifty and beyond, so that even L and C are numbers after them.
_LONG_SERIES = one_of("chapter canto psalm sonnet")
_LABEL = one_of("""
    act adventure amendment annex appendix article book canto category chapter class division
    episode essay fable figure fit grade group interlude lecture lesson letter level mark number
    ode page paragraph part period phase plate psalm round rule satire scene schedule season
    section series sermon session sonnet stage stanza stave step story table tale tier title tome
    type unit verse volume war
""")
_CRAFT_OR_EVENT = one_of("Apollo Gemini Saturn Titan Vatican Olympiad Pioneer Voyager")
_RULER = one_of("""
    Abbas Adrian Ahmed Albert Alexander Alexius Alfonso Amenhotep Antiochus Artaxerxes Augustus
    Baldwin Basil Benedict Boniface Carlos Casimir Catherine Charles Christian Clement Cleopatra
    Conrad Constantine Cyrus Darius David Edmund Edward Elizabeth Emmanuel Felipe Ferdinand Francis
    François Frederick Friedrich George Gregory Gustav Gustavus Harald Harold Henri Henry Innocent
    Isabella Ivan James John Joseph Julius Justinian Leo Leopold Louis Ludwig Malcolm Manuel Mary
    Maximilian Mehmed Michael Murad Napoleon Napoléon Nicholas Otto Paul Pedro Peter Philip Pius
    Ptolemy Rameses Ramesses Ramses Richard Robert Rudolf Selim Seti Sixtus Stephen Suleiman
    Theodosius Thutmose Umberto Urban Vladimir Wilhelm William Xerxes
""")
_SOVEREIGN = one_of("King Queen Emperor Empress Pope Tsar Czar Kaiser Sultan Pharaoh Shah Duke")
# "Charles I" is a king only where his name cannot be the object of "I" ("It was Charles I meant").
_SUBJECT_PLACE = (
    rf"{SENTENCE_START}|(?<=, |\w (?:of|under|by|against) |"
    rf"\b(?i:{one_of('when after before until while because since although if that under')}) )"
)
_FIRST_PERSON = (
    r"'(?!s\b)| "
    + one_of("""
    am have do don't know think say tell mean want need love hope beg pray believe suppose wish feel
    can can't cannot shall will won't must see swear promise
""")
    + r"\b"
)
_NOT_AFTER_PRONOUN = r"'s\b|[.;:)]|,? (?:of|and|or|in|is|has|to|at|who|himself|herself|\()|$|, "

_SMALL = r"(?=[IVX]+\b)" + ROMAN
_ANY_CASE = rf"(?:{ROMAN}|(?=[ivxl]+\b|[ivxlc]{{4}}){ROMAN.lower()})"
_LOOSE_DOT = r"(?:\.(?= ?[\p{Ll}\d,;:]|'s))?"  # older books write "Henry VIII. was"
_LINK = r"(?:\.?(?:, | and |, and | or | to | through |[-–]| — ))"


def _count(match: Match) -> str:
    value = roman_value(match["numeral"])
    return year(value) if value > 1000 else cardinal(value)


def _regnal(match: Match) -> str:
    return f"the {ordinal(roman_value(match['numeral']))}"


def _after_label(match: Match) -> str | None:
    """A single letter after a label may be just a letter ("Plan C") or a word ("the part I")."""
    numeral, label = match["numeral"], match["label"]
    following = match.string[match.end() : match.end() + 20]
    if len(numeral) > 1:
        return _count(match)
    if numeral in "LCDMl":
        return _count(match) if regex.match(rf"(?i){_LONG_SERIES}", label) else None
    if label.lower() == "war":
        return _count(match) if match["world"] else None
    if numeral != "I":
        return None if match["determiner"] and label == "letter" else _count(match)
    if regex.match(_FIRST_PERSON, following.lower()):
        return None
    stands_alone = regex.match(rf"{_NOT_AFTER_PRONOUN}|[-–]", following)
    if label.islower():
        return _count(match) if stands_alone and not match["determiner"] else None
    return _count(match) if stands_alone or not match["determiner"] else None


def _after_name(match: Match) -> str | None:
    """A ruler or an heir is "the second"; a film or a ship, named by a common word, is "two"."""
    return None if is_listed(match["name"].lower()) and not match["forename"] else _regnal(match)


NUMERALS: Rules = (
    Rule(r"\bWW ?(II?|[12])\b", lambda m: f"World War {'one' if m[1] in 'I1' else 'two'}"),
    # A heading that is a numeral, or starts with one.
    Rule(rf"^[ —(]*\K(?!(?:MIX|[DM]I?)\b)(?P<numeral>{_ANY_CASE})(?=[.) —]*$)", _count),
    Rule(
        rf"^(?![CDM]\b|L\.)(?P<numeral>{ROMAN})(?=[:)]|\. (?!\p{{Lu}}\.)| — [^I\p{{Ll}}])", _count
    ),
    # Backwards along a list, "Acts I, II and III", while its label is still followed by a numeral.
    Rule(
        rf"\b(?P<numeral>{_ANY_CASE})\b(?<=\b(?i:{_LABEL}s) (?:{_ANY_CASE}{_LINK}){{1,9}}\w+)"
        rf"(?!{_FIRST_PERSON}){_LOOSE_DOT}",
        _count,
    ),
    Rule(rf"\b(?i:{_LABEL})s? {_ANY_CASE}\K[-–](?=\w)", " to "),
    Rule(
        rf"\b(?P<determiner>(?i:{DETERMINER}) )?(?P<world>(?i:world) )?"
        rf"(?P<label>(?i:{_LABEL}s?)|{_CRAFT_OR_EVENT}) \K(?P<numeral>{_ANY_CASE})\b"
        rf"(?!\.\p{{Lu}}\.|(?<=\b[^I])-\p{{L}}){_LOOSE_DOT}",
        _after_label,
    ),
    Rule(
        rf"\b{_SOVEREIGN}(?: \p{{Lu}}\w+){{1,2}} \K(?P<numeral>I)\b(?!{_FIRST_PERSON}){_LOOSE_DOT}",
        _regnal,
    ),
    Rule(
        rf"(?:{_SUBJECT_PLACE}){_RULER} \K(?P<numeral>I)\b(?!{_FIRST_PERSON}| —|…){_LOOSE_DOT}",
        _regnal,
    ),
    Rule(
        rf"\b(?i:{_RULER}) \K(?P<numeral>I)(?={_NOT_AFTER_PRONOUN})(?<!\p{{Ll}}{{3}}\b(?<!\p{{Lu}}\w*) I)"
        rf"(?!\. (?!{'The'}|He|She)\p{{Lu}}\w+[,.]){_LOOSE_DOT}",
        _regnal,
    ),
    Rule(
        rf"\b(?=\p{{Lu}})(?i:{_RULER}) \K(?!I\b)(?P<numeral>{_SMALL})\b"
        rf"(?:(?<=\w\w)|(?=\.?$|[^.]|\. ?[^\p{{Lu}} ])|(?!{DOT_BEFORE_NAME}(?<=\.))){_LOOSE_DOT}",
        _regnal,
    ),
    Rule(
        rf"\b(?P<forename>(?:{_SOVEREIGN}|{_RULER}|\p{{Lu}}\.) )?(?P<name>\p{{Lu}}\p{{Ll}}+),? "
        rf"\K(?=\w\w)(?P<numeral>{_SMALL})\b{_LOOSE_DOT}",
        _after_name,
    ),
    Rule(rf"\b(?P<numeral>{_SMALL})(?:th|nd|rd)\b", lambda m: ordinal(roman_value(m["numeral"]))),
    Rule(
        r"(?<=\b(?:an|the|his|her|my|your) )IV\b|\bIV(?= (?:drip|line|bag|fluid|drug|tube))", "I.V"
    ),
    Rule(
        rf"\b(?=[IVX]{{2}}|[MDCLXVI]{{4}}|L[VX]|XL[IV])(?P<numeral>{ROMAN})\b{_LOOSE_DOT}", _count
    ),
    Rule(
        rf"\b(?=ii|i[vx]\b|vii|x[xv]|xi[ivx]|(?<=\()[iv]+\))(?P<numeral>{_ANY_CASE})\b{_LOOSE_DOT}",
        _count,
    ),
)
