"""American and British sounds from a neutral accent, in which rare words are stored and guessed.

The neutral accent has misaki's American symbols with every "r" and "t" said. It adds what only
British speech tells apart: "ɒ" in "lot", "ɛː" in "Mary" and "ʲ" in "tune".
"""

import regex

VOWELS = "AIOQWYiuæɑɒɔəɛɜɪʊʌ"

_VOWEL_FOLLOWS = f"[ˈˌ]?[{VOWELS}]"
_SYLLABIC = (f"(?<=[{VOWELS}].*[^{VOWELS}ɹjwˈˌː])ə(?=[ln](?!{_VOWEL_FOLLOWS}))", "ᵊ")
# Habits of the sources, and sounds of other languages, that English does not allow.
_EITHER = (
    ("ˌ(?=i(?:$|[əO]))", ""),
    (f"ɪ(?=[ˈˌ][{VOWELS}])", "i"),
    ("ii", "i"),
    ("ˈə(?=ɹ)", "ˈɜ"),
    ("ˈə", "ˈʌ"),
    ("(?<![ˈˌ])æ$", "ə"),
    ("^h(?=w)|(?<=[in])j$|(?<=[ʧʤ])j", ""),
    ("On(?=[pb])", "ɒm"),
    (f"(?<=[bdfkmpstvzɡ])(?=[ln](?![ˈˌ]?[{VOWELS}jwʲ]))", "ə"),
)
_AMERICAN = (
    *_EITHER,
    ("[ʲː]", ""),
    (f"ɒ(?=ɹ|[ŋfθ](?!{_VOWEL_FOLLOWS}))", "ɔ"),
    ("ɒ", "ɑ"),
    ("æ(?=ɹ)", "ɛ"),
    (f"(?<=[{VOWELS}]ɹ?)t(?=[iɪO]|ə(?!n))", "ɾ"),
    _SYLLABIC,
)
_BRITISH = (
    *_EITHER,
    ("ʲ", "j"),
    ("O", "Q"),
    (f"(?<=[IWY])ɹ(?!{_VOWEL_FOLLOWS})", "ə"),
    (f"ɛɹ(?!{_VOWEL_FOLLOWS})", "ɛː"),
    (f"[iɪ]ə?ɹ(?!{_VOWEL_FOLLOWS})", "ɪə"),
    (f"[uʊ]ə?ɹ(?!{_VOWEL_FOLLOWS})", "ʊə"),
    ("[ɑɔɜ]|(?<=[ˈˌ])[iu]|u(?![ˈˌ]?[AIQWYæɑɒɔəɛɪ])", r"\g<0>ː"),
    _SYLLABIC,
    (f"ɹ(?![ˈˌ]?[{VOWELS}ᵊ])", ""),
    ("æ", "a"),
)
_RULES = [
    [(regex.compile(pattern), sound) for pattern, sound in rules] for rules in (_AMERICAN, _BRITISH)
]


def in_accent(neutral: str, british: bool) -> str:
    for pattern, sound in _RULES[british]:
        neutral = pattern.sub(sound, neutral)
    return neutral


def with_italian_vowels(word: str, neutral: str) -> str:
    """English speakers go by Italian spelling: a vowel is short only before a double consonant."""
    if regex.search(r"e([^aeiou])\1[^aeiou]?[aeiou]+$", word):
        return regex.sub("ˈA(?=.)", "ˈɛ", neutral)
    if regex.search("o[^aeiour][aeiou]+$", word):
        return neutral.replace("ˈɒ", "ˈO")
    return neutral
