"""Words and names of other languages, with the sounds that an English narrator gives them."""

import random
import unicodedata
from collections.abc import Iterator

import jaconv
import regex
from alignment import Entry, aligned
from english_sources import is_usable, olaph_entries, packaged_file, replaced, stress_on_vowels
from pypinyin import lazy_pinyin
from wordfreq import top_n_list

from audiobook.text.normalising.rewriting import table
from audiobook.text.phonemes.english.accents import VOWELS

Foreign = dict[str, dict[str, list[str]]]

_COMMON_WORDS = 25_000  # of each language
_V = f"[{VOWELS}aeo]"

_NEAREST = table("""
    ʁ ʀ r ɾ = ɹ, x χ ç c q = k, g ɣ ɟ = ɡ, β = b, ʝ = j, ɥ = w, ɲ = nj, ʎ = lj, ɬ ɫ = l, ɦ = h,
    tʃ tʂ tɕ = ʧ, dʒ dʐ dʑ = ʤ, ʂ ɕ = ʃ, ʐ ʑ = ʒ, ʋ = v, ɱ = m, y yː = u, ʏ = ʊ, ø œ øː = ɜ,
    ɨ ɘ = ɪ, ɨː = i, ɐ = əɹ, ɐ̯ = ɹ, ɑ̃ ɔ̃ = ɒn, ɛ̃ = æn, œ̃ = ʌn, i̯ = j, u̯ = w, eː ɛː = A, oː = O,
    aɪ̯ aɪ ai̯ aɨ̯ əi̯ aj = I, aʊ̯ aʊ au̯ aw əu̯ = W, ɔɪ̯ ɔʏ̯ ɔʏ ɔɪ oi̯ ɔi̯ ɔɨ̯ ɔj = Y, ei̯ ɛi̯ ej ɛj = A,
    n̩ ŋ̩ = ən, l̩ = əl, m̩ = əm, ɑ = a
""")
_OWN_NEAREST = {
    "fr": table("ɔ̃ = On"),
    "es": table("θ = s, ð = d, x = h, ʎ = j, ai = I, au = W, ei = A, oi = Y"),
    "de": table("ɜ = əɹ"),
    "it": table("ʊ = u, ɪ = i, ai = I, au = W, ei ɛi = A, oi ɔi = Y"),
    "pl": table("ɛ̃ = ɛn, j̃ = n, w̃ = n"),
    "ga": table("ɤ = ʌ, ɯ = i"),
}
# In order, these give "a", "e" and "o" the English vowel that suits their place.
_VOWEL_RULES = (
    ("[^ˈˌ\\p{Ll}AIOWY]|ʔ", ""),
    ("([^aeo])([ˈˌ]?)\\1", r"\2\1"),
    (f"([ˈˌ])([^{VOWELS}aeo]+)", r"\2\1"),
    (f"(?<={_V}[^ˈ]*|ˈ.*)(?<![ˈˌ])a(?![ˈˌ]?{_V})", "ə"),
    ("a", "ɑ"),
    (f"[eɛ]$|e(?=[ˈˌ]?{_V})|(?<=ˈ)e(?=[^ɹ]{_V})", "A"),
    ("e", "ɛ"),
    ("[oɔ](?=ɹ)", "ɔ"),
    (f"[oɔ](?=[^{VOWELS}oˈˌ]{{2}})|ɔ(?=[^{VOWELS}oɹˈˌ])", "ɒ"),
    ("o|ɔ(?!ɹ)", "O"),
    ("ɒn(?=[pb])", "ɒm"),
    ("ɪ$", "i"),
    ("A(?=ɹ)", "ɛ"),
    ("t(?=ʧ)|d(?=ʤ)", ""),
)

_CYRILLIC = table("""
    а = a, б = b, в = v, г = g, д = d, е э = e, ё = yo, ж = zh, з = z, и = i, й ы = y, к = k, л = l,
    м = m, н = n, о = o, п = p, р = r, с = s, т = t, у = u, ф = f, х = kh, ц = ts, ч = ch, ш = sh,
    щ = shch, ю = yu, я = ya, ий ый = y, ье ъе = ye, ия = ia
""") | {"ь": "", "ъ": ""}
_RUSSIAN = table("""
    zh = ʒ, kh = k, ch = ʧ, sh = ʃ, shch = ʃʧ, g = ɡ, r = ɹ, y = ɪ, ya = ja, ye = jɛ, yo = jo,
    yu = ju, e = ɛ, o = ɔ, ay = I, ey = A, oy = Y, aya = Ia, oye = Yɛ, oya = Ya, eya = Aa
""")
_OLDER_RUSSIAN_SPELLINGS = (
    ("(?<=[oeóé])v$", "ff"),
    ("(?<!sh)ch", "tch"),
    ("y$", "i"),
    ("(?<=[^aeiou])y(?=[aeou])", "i"),
    ("(?<=[aeoáéó])y$", "i"),
    ("u", "ou"),
    ("ks", "x"),
)
_ROMAJI = table("""
    sh = ʃ, ch = ʧ, tch = ʧ, j = ʤ, y = j, g = ɡ, r = ɹ, ai = I, ei = A, ou oo = O, uu = u
""")
_PINYIN_INITIALS = table("zh j = ʤ, ch q = ʧ, sh x = ʃ, c = ts, z = dz, r = ɹ, g = ɡ, y = j")
_PINYIN_FINALS = table("""
    a = ɑ, o uo = wɔ, e = ʌ, ai = I, ei = A, ao = W, ou = O, an = ɑn, en = ʌn, ang = ɑŋ, eng = ʌŋ,
    ong = ʊŋ, i = i, ia = jɑ, ie = jɛ, iao = jW, iu = jO, ian = jɛn, in = ɪn, iang = jɑŋ, ing = ɪŋ,
    iong = jʊŋ, u = u, ua = wɑ, uai = wI, ui = wA, uan = wɑn, un = ʊn, uang = wɑŋ, ue = wɛ
""")


def _with_english_vowels(sounds: str) -> str:
    for pattern, replacement in _VOWEL_RULES:
        sounds = regex.sub(pattern, replacement, sounds)
    return stress_on_vowels(sounds)


def _anglicised(ipa: str, language: str) -> str:
    ipa = regex.sub("[\u0361\u035c\u032a\u0320\u031eˠʲʰ]", "", unicodedata.normalize("NFC", ipa))
    ipa = regex.sub("([ɲʎ])(ˈ?)\\1", r"\2\1", ipa)
    sounds = replaced(ipa, _NEAREST | _OWN_NEAREST.get(language, {}))
    if language == "fr":
        sounds = regex.sub(f"(?r)(?=(?!ə){_V})", "ˈ", sounds, count=1)
        sounds = regex.sub("(?<![ˈw])a", "æ", regex.sub("e(?!ɹ)", "A", sounds))
    return _with_english_vowels(sounds)


def _spanish_stress(word: str, ipa: str) -> str:
    """Its list marks few stresses, which Spanish spelling settles."""
    vowels = [match.start() for match in regex.finditer("[aeo]|(?<![aeo])[iu]", ipa)]
    if "ˈ" in ipa or len(vowels) < 2 or regex.search("[áéíóú]", word):
        return ipa
    at = vowels[-2 if word[-1] in "aeiouns" else -1]
    return f"{ipa[:at]}ˈ{ipa[at:]}"


def _european(language: str) -> Iterator[Entry]:
    common = set(top_n_list(language, _COMMON_WORDS))
    for word, ipa in olaph_entries(f"{language}/{language}"):
        if word.lower() in common or (language == "fr" and word.istitle()):
            ipa = _spanish_stress(word, ipa) if language == "es" else ipa
            yield word, _anglicised(ipa, language)


def _russian(cyrillic: str, ipa: str) -> Iterator[Entry]:
    """Said by its usual English spelling, with the stress that it has in Russian."""
    letters = [match.start() for match in regex.finditer("[аеёиоуыэюя]", cyrillic.lower())]
    vowel = "[aeiouæɐəɛɨɪɵʉʊ]"
    if not letters or len(letters) != len(regex.findall(vowel, ipa)):
        return
    stressed = letters[len(regex.findall(vowel, ipa.partition("ˈ")[0])) if "ˈ" in ipa else 0]
    lower = regex.sub("(?<=^|[аоу])е", "ъе", cyrillic.lower()[: stressed + 1])
    head, tail = (
        replaced(lower, _CYRILLIC),
        regex.sub("(?<=[аоу])е", "ъе", cyrillic[stressed + 1 :]),
    )
    word = head + replaced(tail, _CYRILLIC)
    before = len(regex.findall(_V + "|ɪ", replaced(head, _RUSSIAN))) - 1
    parts = regex.split(f"(?={_V})", replaced(word, _RUSSIAN))
    sounds = "".join(parts[: before + 1]) + "ˈ" + "".join(parts[before + 1 :])
    sounds = regex.sub(f"(?<={_V}.*)(?<!ˈ)ɔ(?!v$|ɹ|$)", "ə", sounds)
    sounds = _with_english_vowels(regex.sub("(?<!ˈ)i(?=[^aeɛɔouˈ])", "ɪ", sounds))
    accented = unicodedata.normalize("NFC", f"{head}\u0301") + word[len(head) :]
    for spelling in (word, accented):
        older = spelling
        for pattern, replacement in random.Random(word).sample(_OLDER_RUSSIAN_SPELLINGS, 5):
            older = regex.sub(pattern, replacement, older)
        for each in dict.fromkeys((spelling, older)):
            said = regex.sub("v$", "f", sounds) if each.endswith("ff") else sounds
            yield each.capitalize() if cyrillic.istitle() else each, said


def _japanese() -> Iterator[Entry]:
    words = packaged_file("misaki", "data/ja_words.txt").read_text("utf-8").split()
    for kana in (word for word in words if regex.fullmatch("[ぁ-ん]{3,5}", word)):
        word = jaconv.kana2alphabet(kana)
        word = word.replace("ou", "o").replace("uu", "u") if len(kana) % 2 else word
        if regex.search("[aeio]$|(?<!r)u$|n$", word) and not regex.search("[xl]", word):
            sounds = replaced(word, _ROMAJI)
            yield (
                word,
                _with_english_vowels(regex.sub(f"(?=(?:{_V}[^{_V[1:]}*){{2}}$)", "ˈ", sounds)),
            )


def _pinyin_syllable(syllable: str) -> str | None:
    match = regex.fullmatch("([zcs]h|[^aeiou])?(.+)", syllable)
    if not match or match[2] not in _PINYIN_FINALS:
        return None
    initial, final = match[1] or "", _PINYIN_FINALS[match[2]]
    if match[2] == "i" and initial in ("z", "c", "s", "zh", "ch", "sh", "r"):
        final = "ɜ"
    elif initial in ("y", "j", "q", "x"):
        final = {"e": "ɛ", "an": "ɛn", "uan": "wɛn"}.get(match[2], final)
    sounds = regex.sub(
        "(?<=[ʤʧʃ])j|(?<=[bpmfw])w", "", _PINYIN_INITIALS.get(initial, initial) + final
    )
    return stress_on_vowels(sounds)


def _chinese() -> Iterator[Entry]:
    words = [
        word for word in top_n_list("zh", _COMMON_WORDS) if regex.fullmatch(r"\p{Han}{1,2}", word)
    ]
    for syllables in map(lazy_pinyin, words):
        sounds = [sound for sound in map(_pinyin_syllable, syllables) if sound]
        if len(sounds) == len(syllables):
            yield "".join(syllables), regex.sub("ˈ(?=.*ˈ)", "ˌ", "".join(sounds))


def _from_the_general_list() -> dict[str, list[Entry]]:
    """It does not say an entry's language, but these three show in the spelling and the IPA."""
    entries: dict[str, list[Entry]] = {"ru": [], "ga": [], "cy": []}
    common_russian = set(top_n_list("ru", _COMMON_WORDS // 8))
    welsh = regex.compile(
        r"(?i)(?!.*[kqvxz])(?:.*ll.*\t.*ɬ|.*dd.*\t.*ð|.*[^aeiou]w[^aeiou].*\t.*ʊ)"
    )
    for word, ipa in olaph_entries("general"):
        if "А" <= word[0] <= "Я" or word in common_russian:
            is_russian = regex.search("[ʲɐəɨ]", ipa) and not regex.search("[ɔɦʋʼ]", ipa)
            if is_russian and regex.fullmatch("[А-я][а-яё]+", word):
                entries["ru"] += _russian(word, ipa)
        elif "ˠ" in ipa:
            entries["ga"].append((word, _anglicised(ipa, "ga")))
        elif ("ɬ" in ipa or "dd" in word or "w" in word) and welsh.match(f"{word}\t{ipa}"):
            entries["cy"].append((word, _anglicised(ipa, "cy")))
    return entries


def _with_v(word: str, shares: list[str]) -> list[str]:
    """Spanish says "v" as "b", and English speakers do not."""
    return ["v" if letter == "v" else share for letter, share in zip(word, shares, strict=True)]


def foreign_sources() -> Foreign:
    """For each language, each word's sounds, letter by letter."""
    sources = {language: list(_european(language)) for language in ("fr", "it", "de", "es", "pl")}
    sources |= _from_the_general_list() | {"ja": list(_japanese()), "zh": list(_chinese())}
    return {
        language: {
            word: _with_v(word, shares) if language == "es" else shares
            for (word, _), shares in reversed(aligned(filter(is_usable, entries)).items())
        }
        for language, entries in sources.items()
    }
