"""Words whose sound follows from their form: old verb forms, hyphened compounds and grunts."""

from collections.abc import Iterator

import regex
from misaki.token import MToken

from audiobook.text.normalising.rewriting import one_of
from audiobook.text.phonemes.english.derivation import demoted
from audiobook.text.phonemes.english.dictionary import Dictionary

_OLD_VERB = regex.compile(r"(?P<stem>[a-z]{2,}?)(?P<past>'d)?(?P<ending>'e?st|est|eth|(?<='d)st)")
_OLD_ENDINGS = {"'st": "st", "st": "st", "'est": "ɪst", "est": "ɪst", "eth": "əθ"}
_THOU = regex.compile(r"(?i)\b(?:thou|thee|thy|thine)\b")
_WHOLE_STEMS = ("can", "did", "had", "met", "sat", "led", "got", "put", "let", "sit", "run")
_SIBILANTS = "szʃʒʧʤ"
# Spellings with no vowel, which would be read out letter by letter.
_GRUNTS = {
    r"h+'?m+p+[hf]+": "hˈʌmf",
    r"m+p+[hf]{1,9}(?<!^mph)": "ˈʌmf",
    r"h+'?[mn]{2,}|h+r+m+": "hmm",
    r"m+h+m+": "əmhˈʌm",
    r"p+f+t+|pff+": "pft",
    r"ps+t+(?<!^pst)": "pst",
    r"p?ts+h+|h+s+h+|ps+hh*": "ʃʃ",
    r"tss+|sss+": "ss",
    r"u+g+h+": "ˈʌɡ",
}
_GRUNT = regex.compile("|".join(f"({spelling})" for spelling in _GRUNTS))
# These only qualify the next word, which keeps the stress: "self-control", but "card-table".
_QUALIFIER = regex.compile(
    one_of("""
    all anti arch back brother chief co ex fellow front gold great half head iron lady lieutenant
    major mid non north post pre pro quarter self semi sergeant silver sister south sub top vice
    """)
)
_PARTICLES = ("up", "out", "off", "down", "in", "on", "by", "general")
_SHORTEST_PART = 3  # letters
_VOWEL_OR_STRESS = regex.compile("[ˈˌ]|[AIOQWYaeiuæɑɒɔəɛɜɪʊʌᵊᵻɐː]+")
_ALIKE = str.maketrans("ɾTʔ", "ttt")


def with_word_forms(tokens: list[MToken], dictionary: Dictionary, text: str) -> list[MToken]:
    """Give their phonemes to the tokens that misaki would get wrong."""
    for token in tokens:
        if token.phonemes is None and token.text[-1] in "thfmns" and not token.text.isupper():
            token.phonemes = _grunt(token.text.lower()) or _old_verb(token, dictionary, text)
    return list(_with_compounds(tokens, dictionary)) if "-" in text else tokens


def _grunt(word: str) -> str | None:
    grunt = _GRUNT.fullmatch(word)
    return list(_GRUNTS.values())[grunt.lastindex - 1] if grunt and grunt.lastindex else None


def _old_verb(token: MToken, dictionary: Dictionary, text: str) -> str | None:
    """The verb's own sound, with the ending of "say'st", "comest" or "prayeth"."""
    word = token.text.lower()
    form = word.endswith(("st", "eth")) and _OLD_VERB.fullmatch(word)
    if not form or word in dictionary.golds:
        return None
    if form["ending"] == "est" and not _THOU.search(text):  # a superlative
        return None
    if token.text.istitle() and "'" not in word and token.tag == "NNP":  # Kenneth
        return None
    for verb in _infinitives(form["stem"]):
        if verb in dictionary.golds:
            past = verb.removesuffix("e") + "ed"
            said = dictionary.say(past, "VBD") if form["past"] else dictionary.say(verb, "VB")
            ending = _OLD_ENDINGS[form["ending"]]
            if ending == "st" and said.endswith(tuple(_SIBILANTS)):
                ending = "ɪst"
            # A British "hear" regains its r before a vowel.
            links = ending != "st" and verb.endswith(("r", "re")) and not said.endswith("ɹ")
            return said + "ɹ" * links + ending if said else None
    return None


def _infinitives(stem: str) -> list[str]:
    """What a stem may be short for, the likeliest first: "hop" is hope, and "hopp" is hop."""
    if stem.endswith("i"):
        return [stem[:-1] + "y", stem + "e"]
    if stem[-1] == stem[-2] and stem[-1] not in "eoflsz":
        return [stem[:-1], stem] if stem[3:] else [stem]
    lost_its_e = regex.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]|.*(?:[cuv]|th|[^s]s)", stem)
    if lost_its_e and stem not in _WHOLE_STEMS:
        return [stem + "e", stem]
    return [stem, stem + "e", stem.removesuffix("l")]


def _with_compounds(tokens: list[MToken], dictionary: Dictionary) -> Iterator[MToken]:
    at = 0
    while at < len(tokens):
        token = tokens[at]
        if _starts_pair(tokens, at) and (said := _compound(token, tokens[at + 2], dictionary)):
            at += 2
            token.text += "-" + tokens[at].text
            token.whitespace, token.end_ts = tokens[at].whitespace, tokens[at].end_ts
            token.phonemes = said
        yield token
        at += 1


def _starts_pair(tokens: list[MToken], at: int) -> bool:
    """Whether exactly two words, whose sounds are still open, are joined by a hyphen here."""
    if at + 2 >= len(tokens) or tokens[at + 1].text != "-" or (at and tokens[at - 1].text == "-"):
        return False
    first, hyphen, second, *after = tokens[at : at + 4]
    if first.whitespace or hyphen.whitespace or first.phonemes or second.phonemes:
        return False
    return not (after and not second.whitespace and after[0].text[0] in "-'")


def _compound(first: MToken, second: MToken, dictionary: Dictionary) -> str | None:
    """misaki stresses the longer half, but "hill-side" and other noun pairs stress the head."""
    head, tail = first.text.lower(), second.text.lower()
    if min(len(head), len(tail)) < _SHORTEST_PART or f"{head}-{tail}" in dictionary.golds:
        return None
    parts = dictionary.say(head, first.tag), dictionary.say(tail, second.tag)
    if not all(parts):
        return None
    closed = dictionary.say(head + tail, second.tag)
    if closed and _outline(closed) == _outline("ˈ".join(parts)):  # not "now-here"
        return closed
    are_nouns = first.tag in ("NN", "VBG") and second.tag in ("NN", "NNS")
    if are_nouns and not _QUALIFIER.fullmatch(head) and tail not in _PARTICLES:
        return parts[0] + demoted(parts[1]) if "ˈ" in parts[0] else None
    return None


def _outline(phonemes: str) -> str:
    """The consonants, which stay the same when a word loses its stress."""
    return _VOWEL_OR_STRESS.sub("", phonemes.translate(_ALIKE))
