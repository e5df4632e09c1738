"""Whether two dictionaries say a word alike."""

from functools import cache

import regex

_SYLLABLE = regex.compile("([ˈˌ]?)([AIOWYiuæɑɔəɛɜɪʊʌ])")
_SAME_SOUNDS = str.maketrans(
    {"ᵊ": "ə", "ᵻ": "ɪ", "ɐ": "ə", "ɾ": "t", "ʔ": "tə", "Q": "O", "a": "æ", "ɒ": "ɑ", "ŋ": "n"}
    | dict.fromkeys("ːʲj")
)


@cache
def outline(phonemes: str) -> tuple[str, list[tuple[str, str]]]:
    """Consonants and syllables, without the differences of notation between dictionaries."""
    plain = phonemes.translate(_SAME_SOUNDS)
    for pattern, sound in (
        ("(?<=n)ʧ", "ʃ"),
        ("(?<![ˈˌɹb])əw(?![ˈˌ]?ɔ)|(?<=u)w", "u"),
        ("uu", "u"),
        ("(?<=[OW])w", ""),
        ("[ɪi]ə?ɹ", "ɪɹ"),
        ("[ʊu]ə?ɹ", "ʊɹ"),
        ("[æɛ]ə?ɹ", "ɛɹ"),
        ("ɔ", "ɑ"),
        ("(?<=n)[ɡ]|h(?=w)|(?<=n)t(?=[sʃ])|(?<=m)p(?=[tʃ])|(?<=[AIWY])ə(?=[lɹ])", ""),
        ("ʧ(?=[uʊə])", "t"),
        ("ʤ(?=[uʊ])", "d"),
        (r"([^ˈˌAIOWYiuæɑəɛɜɪʊʌ])\1", r"\1"),
    ):
        plain = regex.sub(pattern, sound, plain)
    return _SYLLABLE.sub("", plain), _SYLLABLE.findall(plain)


def agree(first: str, second: str) -> bool:
    """Whether a listener would take both for the same word, rightly said."""
    if first == second:
        return True
    (consonants, ours), (other_consonants, theirs) = outline(first), outline(second)
    if consonants != other_consonants:
        return False
    if len(ours) != len(theirs):  # one may drop a weak vowel
        ours, theirs = (
            [s for s in each if s[0] == "ˈ" or s[1] not in "əɪi"] for each in (ours, theirs)
        )
    return len(ours) == len(theirs) and all(
        our_vowel == their_vowel and ((our_mark and their_mark) or our_vowel in "AIOWYɑ")
        for (our_mark, our_vowel), (their_mark, their_vowel) in zip(ours, theirs, strict=True)
        if "ˈ" in (our_mark, their_mark)
    )


def agree_across_accents(first: str, second: str) -> bool:
    def merged(phonemes: str) -> str:
        phonemes = regex.sub("[ɪɛʊ]\\Kə(?=ɹ)", "", phonemes.replace("ː", ""))
        phonemes = regex.sub("[ɪiʊu]\\Kə|ɹ(?![ˈˌ]?[AIOQWYiuæaɑɒɔəɛɜɪʊʌᵊᵻ])", "", phonemes)
        return phonemes.replace("a", "ɑ").replace("æ", "ɑ").replace("ʌɹ", "ɜɹ")

    return agree(first, second) or agree(merged(first), merged(second))
