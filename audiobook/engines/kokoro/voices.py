"""Finding and loading voices: the built-in one, the user's folder, then the hub."""

import difflib
import re
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

import numpy as np

from audiobook import remedies
from audiobook.engines.kokoro import download
from audiobook.engines.kokoro.speech import Floats, Voice
from audiobook.engines.kokoro.vocabulary import MAX_TOKENS
from audiobook.engines.kokoro.voice_checksums import VOICE_CHECKSUMS
from audiobook.errors import DownloadError, UsageError, VoiceError
from audiobook.events import Listener, ignore
from audiobook.paths import voices_folder

NARRATOR = "narrator"
_STYLES_SHAPE = (MAX_TOKENS, 256)
# A name such as `bf_emma` starts with a letter for its language and one for its gender.
_LANGUAGES = {
    "a": "en-us",
    "b": "en-gb",
    "e": "es",
    "f": "fr",
    "h": "hi",
    "i": "it",
    "j": "ja",
    "p": "pt",
    "z": "zh",
}
_BLEND_TERM = re.compile(r"([^:]+)(?::\s*([0-9]{1,6}|[0-9]{0,6}\.[0-9]{1,4})\s*%?\s*)?")
_GENDERS = {"f_": "female", "m_": "male"}
_DEFAULTS = {
    "en-us": NARRATOR,
    "en-gb": NARRATOR,
    "es": "ef_dora",
    "fr": "ff_siwis",
    "hi": "hf_alpha",
    "it": "if_sara",
    "ja": "jf_alpha",
    "pt": "pf_dora",
    "zh": "zf_xiaoxiao",
}


@dataclass(frozen=True)
class VoiceInfo:
    name: str
    language: str
    gender: str  # "female", "male", or "" where the name does not tell
    installed: bool


def default_voice_name(language: str) -> str:
    return _DEFAULTS[language]


def list_voices() -> list[VoiceInfo]:
    own = _own_files()
    voices = [VoiceInfo(NARRATOR, "en-us", "female", installed=True)]
    for name in sorted((VOICE_CHECKSUMS.keys() | own.keys()) - {NARRATOR}):
        gender = _GENDERS.get(name[1:3], "")
        language = _LANGUAGES.get(name[0], "en-us") if gender else "en-us"
        installed = name in own or download.local_path(_hub_name(name)).is_file()
        voices.append(VoiceInfo(name, language, gender, installed))
    return voices


def load_voice(name: str, listener: Listener = ignore) -> Voice:
    """A voice, or a blend such as "af_heart:2,af_bella:1", in its heaviest voice's language."""
    known = {voice.name.casefold(): voice for voice in list_voices()}
    if name.strip().casefold() in known or not set(name) & set(",:"):
        return _load_named(name, known, listener)
    shares = parse_blend(name)
    weights = np.array([weight for _, weight in shares])
    voices = [_load_named(voice_name, known, listener) for voice_name, _ in shares]
    styles = np.average([voice.styles for voice in voices], axis=0, weights=weights)
    terms = (f"{voice.name}:{weight:.10g}" for voice, weight in zip(voices, weights, strict=True))
    return Voice(",".join(terms), voices[weights.argmax()].language, styles.astype(np.float32))


def parse_blend(blend: str) -> list[tuple[str, float]]:
    """Each voice's name and weight. A voice with no weight has 1."""
    return [_share(term) for term in blend.strip(", ").split(",")]


def _share(term: str) -> tuple[str, float]:
    match = _BLEND_TERM.fullmatch(term)
    weight = float(match[2] or 1) if match else 0
    if not (match and weight):
        raise UsageError(
            f"A blend cannot hold {term.strip()!r}. "
            "Give each voice with a weight above 0, such as af_heart:2,af_bella:1."
        )
    return match[1].strip(), weight


def _load_named(name: str, known: dict[str, VoiceInfo], listener: Listener) -> Voice:
    voice = known.get(name.strip().casefold())
    if voice is None:
        near = difflib.get_close_matches(name.casefold(), known, n=1)
        hint = f" Did you mean {known[near[0]].name}?" if near else ""
        raise UsageError(f"There is no voice named {name!r}.{hint}", remedies.SEE_VOICES)
    return Voice(voice.name, voice.language, _load_styles(voice.name, listener))


def _load_styles(name: str, listener: Listener) -> Floats:
    if name == NARRATOR:
        with (resources.files("audiobook.assets") / "narrator.npy").open("rb") as file:
            preset: Floats = np.load(file).astype(np.float32)
        return preset
    path = _own_files().get(name) or _fetch(name, listener)
    expected_bytes = 4 * _STYLES_SHAPE[0] * _STYLES_SHAPE[1]
    if path.stat().st_size == expected_bytes:
        styles = np.fromfile(path, "<f4").reshape(_STYLES_SHAPE)
        if np.isfinite(styles).all():
            return styles
    raise VoiceError(
        f"{path} is not a Kokoro voice, which is {expected_bytes:,} bytes of 32-bit numbers. "
        "Replace the file, or delete it."
    )


def _fetch(name: str, listener: Listener) -> Path:
    try:
        return download.fetch(_hub_name(name), VOICE_CHECKSUMS[name], listener)
    except DownloadError as error:
        raise DownloadError(
            error.message,
            f"Or put {name}.bin in a folder, and set AUDIOBOOK_VOICES to that folder.",
        ) from error


def _hub_name(name: str) -> str:
    return f"voices/{name}.bin"


def _own_files() -> dict[str, Path]:
    folder = voices_folder()
    return {path.stem: path for path in folder.glob("*.bin")} if folder else {}
