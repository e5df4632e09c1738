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
    }


def save_correction(book: Path, settings: Settings, word: str, sound: str) -> dict[str, str]:
    """Returns them all. With no `sound`, the word's correction is taken back."""
    from audiobook.conversion.lexicons import corrections_path
    from audiobook.text.lexicon_file import parse_entry, remove_entry, save_entry

    path = corrections_path(book, settings)
    if sound:
        save_entry(path, parse_entry(f"{word} = {sound}"))
    else:
        remove_entry(path, word)
    return read_corrections(book, settings)
