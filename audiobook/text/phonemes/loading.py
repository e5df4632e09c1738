"""Loads the phonemisers that the table of languages names. An engine offers them as its own."""

from functools import cache
from pkgutil import resolve_name

from audiobook.errors import LanguageError
from audiobook.events import Listener
from audiobook.languages import LANGUAGES
from audiobook.text.phonemes.english.tagger import tagger_folder
from audiobook.text.phonemes.phonemiser import Phonemiser


def prepare_language(code: str, listener: Listener) -> None:
    """Fetch what a `Voice.language` needs, or say how to install it."""
    language = LANGUAGES[code]
    if not language.is_installed:
        raise LanguageError(
            f"{language.name} needs packages that are not installed. In the folder that you "
            f'installed this program from, run: pip install ".[{code}]"'
        )
    if language.name == "English":
        tagger_folder(listener)


@cache
def load_phonemiser(code: str) -> Phonemiser:
    language = LANGUAGES[code]
    rules = resolve_name(f"audiobook.text.normalising.{language.rules}")
    phonemiser: Phonemiser = resolve_name(f"{__package__}.{language.phonemiser}")(code, rules)
    return phonemiser
