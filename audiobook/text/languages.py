"""Which of Kokoro's languages a book's language tag means."""

from audiobook.errors import LanguageError

# A voice's language -> its name, and the ISO 639 codes and names that books write for it.
_LANGUAGES = {
    "en-us": ("English", "en eng english"),
    "es": ("Spanish", "es spa esp spanish español espanol castellano"),
    "fr": ("French", "fr fra fre french français francais"),
    "it": ("Italian", "it ita italian italiano"),
    "pt": ("Portuguese", "pt por portuguese português portugues"),
    "hi": ("Hindi", "hi hin hindi हिन्दी हिंदी"),
    "zh": ("Chinese", "zh zho chi cmn chinese 中文"),
    "ja": ("Japanese", "ja jpn jp japanese 日本語"),
}
_BY_CODE = {code: spoken for spoken, (_, codes) in _LANGUAGES.items() for code in codes.split()}


def spoken_language(tag: str) -> str:
    """The `Voice.language` for a tag such as "en-GB", "fre" or "pt_BR"."""
    code = tag.casefold().translate(str.maketrans("-_,;(.", "      ")).split()[:1]
    if code and code[0] in _BY_CODE:
        return _BY_CODE[code[0]]
    spoken = ", ".join(f"{name} ({codes.split()[0]})" for name, codes in _LANGUAGES.values())
    raise LanguageError(
        f"No voice speaks the language {tag!r}. The voices speak {spoken}. "
        "If the book is in one of these and its tag is wrong, name it with --language."
    )
