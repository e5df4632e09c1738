"""The sounds of "'s", "'d", "'ll" and "ed", which depend on the sound before them."""

import regex

# The first pattern that fits the end of the word's phonemes gives the ending's.
_SOUNDS = {
    "s": (("[szʃʒʧʤʦʣ]", "ᵻz"), ("[ptkfθx]", "s"), ("", "z")),
    "d": (("[td]", "ᵻd"), ("", "d")),
    "ed": (("[tdɾ]", "ᵻd"), ("[pkfθsʃʧ]", "t"), ("", "d")),
    "ll": (("[AIOQWYiuɑɔəː]", "l"), ("", "ᵊl")),
    "": (("", ""),),
}


def with_ending(phonemes: str, ending: str, british: bool) -> str:
    sound = next(sound for last, sound in _SOUNDS[ending] if regex.search(f"{last}$", phonemes))
    return phonemes + (sound.replace("ᵻ", "ɪ") if british else sound)
