"""A book's corrections as the user types them, in the file that `audiobook fix` also writes."""

from pathlib import Path

from audiobook.settings import Settings


def read_corrections(book: Path, settings: Settings) -> dict[str, str]:
    from audiobook.conversion.lexicons import corrections_path
    from audiobook.text.lexicon_file import read_entries

    path = corrections_path(book, settings)
    return {
        entry.word: entry.respelling or f"/{entry.ipa}/"
        for entry in (read_entries(path) if path.exists() else ())
        if entry.respelling != entry.word
    }


def save_correction(book: Path, settings: Settings, word: str, sound: str) -> dict[str, str]:
    """Returns them all. With no `sound`, the word is said as it is spelled again."""
    from audiobook.conversion.lexicons import corrections_path
    from audiobook.text.lexicon_file import parse_entry, save_entry

    save_entry(corrections_path(book, settings), parse_entry(f"{word} = {sound or word}"))
    return read_corrections(book, settings)
