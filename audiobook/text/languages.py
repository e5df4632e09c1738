"""The languages: the tags that mean each, what it needs installed, and its phonemiser."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.util import find_spec

import regex

from audiobook.errors import LanguageError
from audiobook.events import Listener
from audiobook.remedies import NAME_LANGUAGE
from audiobook.text.phonemes.english.tagger import tagger_folder
from audiobook.text.phonemes.phonemiser import Phonemiser, in_vocabulary

# A process has one phonemiser a language, and espeak and MeCab serve one thread at a time.
PHONEMISING = threading.Lock()


@dataclass(frozen=True)
class _Language:
    name: str
    tags: str  # the ISO 639 codes, and the names and slips that books have in their place
    module: str  # has `load(language) -> Phonemiser`, and is slow to import
    letters: str = r"\p{Latin}"
    extra_modules: str = ""  # what the extra that is named after the language installs

    @property
    def is_installed(self) -> bool:
        return all(map(find_spec, self.extra_modules.split()))


_LANGUAGES = {
    "en-us": _Language("English", "en eng", "english.phonemiser"),
    "es": _Language("Spanish", "es spa esp español espanol castellano", "espeak_languages"),
    "fr": _Language("French", "fr fra fre français francais", "espeak_languages"),
    "it": _Language("Italian", "it ita italiano", "espeak_languages"),
    "pt": _Language("Portuguese", "pt por português portugues", "espeak_languages"),
    "hi": _Language("Hindi", "hi hin हिन्दी हिंदी", "espeak_languages", r"\p{Devanagari}"),
    "zh": _Language(
        "Chinese",
        "zh zho chi cmn cn 中文",
        "chinese",
        r"\p{Han}",
        "cn2an jieba ordered_set pypinyin",
    ),
    "ja": _Language(
        "Japanese",
        "ja jpn jp 日本語",
        "japanese",
        r"[\p{Han}\p{Hiragana}\p{Katakana}]",
        "fugashi jaconv mojimoji unidic_lite",
    ),
}
_BY_VOICE = _LANGUAGES | {"en-gb": _LANGUAGES["en-us"]}
_BY_TAG = {
    tag: code
    for code, language in _LANGUAGES.items()
    for tag in (language.name.lower(), *language.tags.split())
}


def spoken_language(tag: str) -> str:
    """The `Voice.language` for a tag such as "en-GB", "fre" or "pt_BR"."""
    if code := _code(tag):
        return code
    known = ", ".join(f"{language.name} ({code[:2]})" for code, language in _LANGUAGES.items())
    raise LanguageError(
        f"No voice speaks the language {tag!r}. The voices speak {known}. "
        "If the book is in one of these and its tag is wrong,",
        NAME_LANGUAGE,
    )


def passage_language(tag: str, text: str, narrated_in: str) -> str | None:
    """The language for a passage with a tag of its own, if it is another one that can be said.

    Word processors leave tags on text in the wrong script, and those are not believed.
    """
    code = _code(tag)
    if not code or (language := _BY_VOICE[code]) is _BY_VOICE[narrated_in]:
        return None
    in_its_script = 2 * len(regex.findall(language.letters, text)) > sum(map(str.isalpha, text))
    return code if in_its_script and language.is_installed else None


def _code(tag: str) -> str | None:
    return _BY_TAG.get(regex.split(r"[-_,;.(\s]", tag.strip().lower())[0])


def prepare_language(code: str, listener: Listener) -> None:
    """Fetch what a `Voice.language` needs, or say how to install it."""
    language = _BY_VOICE[code]
    if not language.is_installed:
        raise LanguageError(
            f"{language.name} needs packages that are not installed. In the folder that you "
            f'installed this program from, run: pip install ".[{code}]"'
        )
    if language.name == "English":
        tagger_folder(listener)


@cache
def _built_in_phonemiser(code: str) -> Phonemiser:
    phonemiser: Phonemiser = import_module(f"{__package__}.phonemes.{_BY_VOICE[code].module}").load(
        code
    )
    return phonemiser


@dataclass(frozen=True)
class Phonetics:
    """How one engine wants text turned into phonemes. The defaults write misaki's alphabet."""

    cache_tag: str  # sets its entries in the phoneme cache apart from other engines'
    max_phonemes: int  # in one chunk
    prepare: Callable[[str, Listener], None] = prepare_language
    phonemiser: Callable[[str], Phonemiser] = _built_in_phonemiser  # asked often, so it must cache
    fold: Callable[[str], str] = in_vocabulary  # into the symbols that the engine knows

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Take this thread's turn at phonemising, with `load_phonemiser` giving these."""
        with PHONEMISING:
            token = _LOADER.set(self.phonemiser)
            try:
                yield
            finally:
                _LOADER.reset(token)


_LOADER: ContextVar[Callable[[str], Phonemiser]] = ContextVar("phonemiser")


def load_phonemiser(code: str) -> Phonemiser:
    return _LOADER.get(_built_in_phonemiser)(code)
