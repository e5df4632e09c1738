"""The sounds of a word that is made of known ones: by affixes, as a compound, or spelt oddly."""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass

import regex

from audiobook.text.normalising.rewriting import table
from audiobook.text.phonemes.english.accents import VOWELS, in_accent
from audiobook.text.phonemes.english.endings import with_ending

# Sounds are in the neutral accent. Those of "s" and "ed" depend on the stem.
_INFLECTIONS = {"s": "", "es": "", "ed": ""} | table("""
    ing = ɪŋ, er = əɹ, est = ɪst, ly = li, ness = nəs
""")
_SUFFIXES = _INFLECTIONS | table("""
    less = ləs, ful full = fəl, ment = mənt, ish = ɪʃ, ism = ˌɪzəm, ist = ɪst, like = lˌIk,
    ship = ʃˌɪp, hood = hˌʊd, dom = dəm, able = əbəl, ably = əbli, ability = əbˈɪlɪti, y ey ie = i,
    ward = wəɹd, some = səm, man men = mən, ize ise = ˌIz, ization isation = ɪzˈAʃən, ess = ɪs,
    eth = ɪθ, ous = əs, ery = əɹi, ry = ɹi, in = ɪn, id = ɪd, pence = pəns, most = mˌOst,
    ton = tən, ham = əm, ford = fəɹd, son = sən, land = lənd, mouth = məθ, shire = ʃəɹ,
    bury = bəɹi, borough = bəɹə, ley leigh = li, worth = wəɹθ, wick = wɪk, combe = kəm
""")
_VERB_SUFFIXES = ("ed", "ing", "in", "er", "eth", "able", "ably")
_PREFIXES = table("""
    un = ʌn, re = ɹi, dis = dɪs, mis = mɪs, over = ˌOvəɹ, under = ˌʌndəɹ, out = ˌWt, non = nˌɒn,
    pre = pɹi, be = bɪ, fore = fɔɹ, inter = ˌɪntəɹ, anti = ˌænti, semi = sˌɛmi, super = sˌupəɹ,
    sub = sˌʌb, counter = kˌWntəɹ, en = ɪn, em = ɪm, in = ɪn, im = ɪm, up = ʌp, ultra = ˌʌltɹə
""")
# Old, British and careless spellings, and what the dictionary may have in their place.
_VARIANTS = [
    (regex.compile(pattern), replacement)
    for pattern, replacement in (
        ("(?<=...)our", "or"),
        ("(?<=...)or", "our"),
        ("(?<=..[iy])s(?=[eia])", "z"),
        (r"(?<=..)([b-df-hj-np-tv-z])\1", r"\1"),
        ("(?<=..)l(?=[fm]|$)", "ll"),
        ("(?<=..i)ck", "c"),
        ("(?<=[bgt])re(?=s?$)", "er"),
        ("(?<=en)c(?=e)", "s"),
        ("(?<=en)s(?=e)", "c"),
        ("(?<=e)x(?=ion)", "ct"),
        ("^in", "en"),
        ("^en", "in"),
        ("[ao]e(?=[^s].)", "e"),
        ("(?<=.[^aeiou])y(?=[^aeiou])", "i"),
        ("(?<=..)e(?=ment|able|ing)", ""),
        ("(?<=....)a(?=n(?:t|ce|cy))", "e"),
        ("(?<=...)(?:ie|ey)$", "y"),
        ("(?<=...)ah(?=s?$)", "er"),
    )
]
VOWEL = f"[{VOWELS}aᵊᵻ]"
_FLAPPED_T = "(?<=[AIOWYiuæɑɔəɛɪɹʊʌ])t$"
_MOST_STEPS = 3  # as in "un-grace-ful-ness"
_SHORTEST_PART = 3  # letters
_SHORTEST_RARE_STEM = 5  # letters; a shorter stem has to be a common word
_SHORTEST_VARIANT = 5  # letters
# A short word is found by chance in "Car-olina", "Chip-pen", "Hat-herley" and "May-lie".
_CHANCE_CUT = regex.compile(
    r"^...-(?:[aeiouy]|h(?<=[cpst]-h))|-[aeiouy]..$|(.)-\1..$|-.(?:ie|e[dnrst])$"
)
# One vowel letter before the last consonant: "hoping" is from "hope", since "hop" would double.
_LOST_ITS_E = regex.compile(
    r"(?:^|[^aeiou]|qu)[aeiouy][^aeiouwxy]$|(?:[cguv]|th|[^s]s|[^aeioulr]l)$"
)


@dataclass(frozen=True)
class Derivation:
    """Words are in small letters. Each method gives None where it cannot explain the word."""

    listed: Callable[[str, str], str | None]  # a dictionary's sounds for a word and its tag
    common: Container[str]
    british: bool

    def inflected(self, word: str) -> str | None:
        """A listed word with one of the regular endings, which leave no doubt about its sound."""
        return next(self.inflections(word), None)

    def inflections(self, word: str) -> Iterator[str]:
        """One for each possible stem, the likeliest first: "singed" is from "sing" or "singe"."""
        return self._suffixed(word, _INFLECTIONS, 0)

    def derived(self, word: str) -> str | None:
        """The explanation with the fewest steps."""
        ways = (self._within(steps, word, "NN") for steps in range(1, _MOST_STEPS + 1))
        return next(filter(None, ways), None)

    def common_form(self, word: str) -> str | None:
        """Only for a common word, since a search for one finds too many among the rare."""
        return (self.listed(word, "NN") or self.inflected(word)) if word in self.common else None

    def _within(self, steps: int, word: str, tag: str) -> str | None:
        if len(word) < _SHORTEST_RARE_STEM and word not in self.common:
            return None
        if (said := self.listed(word, tag)) or not steps:
            return said
        ways = (
            self._suffixed(word, _SUFFIXES, steps - 1),
            self._prefixed(word, tag, steps - 1),
            self._variants(word, tag),
            self._compounds(word),
        )
        return next((said for way in ways for said in way), None)

    def _suffixed(self, word: str, suffixes: dict[str, str], steps: int) -> Iterator[str]:
        for suffix in sorted(filter(word.endswith, suffixes), key=len, reverse=True):
            stems = _stems(word.removesuffix(suffix), suffix)
            for stem in sorted(stems, key=lambda stem: stem not in self.common):
                if said := self._within(steps, stem, "VB" if suffix in _VERB_SUFFIXES else "NN"):
                    yield self._with_suffix(stem, said, suffix)

    def _with_suffix(self, stem: str, said: str, suffix: str) -> str:
        if suffix in ("ed", "ing", "er", "est") and not self.british:
            said = regex.sub(_FLAPPED_T, "ɾ", said)
        if not _SUFFIXES[suffix]:
            return with_ending(said, "ed" if suffix == "ed" else "s", self.british)
        sound = in_accent(_SUFFIXES[suffix], self.british)
        if "ˈ" in sound:
            said = demoted(said)
        if suffix == "ly":
            said = regex.sub("(?<=b)[ᵊə]l$|l$", "", regex.sub("(?<![ˈˌ])i$", "ə", said))
        return _joined(stem, said, sound)

    def _prefixed(self, word: str, tag: str, steps: int) -> Iterator[str]:
        for prefix in sorted(filter(word.startswith, _PREFIXES), key=len, reverse=True):
            stem = word.removeprefix(prefix)
            if len(stem) > _SHORTEST_PART and (said := self._within(steps, stem, tag)):
                yield _joined(prefix, in_accent(_PREFIXES[prefix], self.british), said)

    def _variants(self, word: str, tag: str) -> Iterator[str]:
        for pattern, replacement in _VARIANTS if len(word) >= _SHORTEST_VARIANT else ():
            if match := pattern.search(word):
                variant = word[: match.start()] + match.expand(replacement) + word[match.end() :]
                if len(variant) >= _SHORTEST_VARIANT and (said := self._within(0, variant, tag)):
                    yield said

    def _compounds(self, word: str) -> Iterator[str]:
        cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
        for cut in sorted(cuts, key=lambda cut: abs(2 * cut - len(word) - 1)):
            head, tail = word[:cut], word[cut:]
            if not _CHANCE_CUT.search(f"{head}-{tail}"):
                first = self.common_form(head)
                if first and "ˈ" in first and (second := self.common_form(tail)):
                    yield _joined(head, first, demoted(second))


def _stems(base: str, suffix: str) -> list[str]:
    """The words that are spelt `base` before the suffix, the likeliest first."""
    if len(base) < _SHORTEST_PART or (suffix == "s" and base[-1] in "suixz"):
        return []
    if base[-1] == "i":
        return [base[:-1] + "y", base + "e", base]
    if suffix == "es":
        return [base] if regex.search("(?:[sxzo]|[cs]h)$", base) else []
    if suffix[0] not in "aeiouy":
        return [base, base + "le", base + "l"] if suffix == "ly" else [base]
    if base[-1] == base[-2] or base.endswith("ick"):
        return [base, base[:-1], base + "e"]
    if not _LOST_ITS_E.search(base):
        return [base, base + "e"]
    is_short_syllable = regex.fullmatch("[^aeiouy]*[aeiouy][^aeiouy]", base)
    return [base + "e"] if is_short_syllable else [base + "e", base]


def demoted(phonemes: str) -> str:
    """With its main stress made a secondary one."""
    return phonemes.replace("ˌ", "").replace("ˈ", "ˌ")


def _joined(spelling: str, first: str, second: str) -> str:
    """A British "hear" regains its r before a vowel."""
    links = spelling.endswith(("r", "re")) and first[-1] in "əː"
    return first + "ɹ" * bool(links and regex.match(f"[ˈˌ]?{VOWEL}", second)) + second
