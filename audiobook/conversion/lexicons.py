"""The lexicon files of a book: the user's, its corrections, then the one in its settings."""

import hashlib
import os
from pathlib import Path

from audiobook.conversion.naming import safe_name
from audiobook.paths import state_folder
from audiobook.settings import Settings
from audiobook.text.lexicon import Lexicon


def lexicon_for(book_path: Path | None, settings: Settings) -> Lexicon:
    corrections = [_own_corrections_path(book_path)] if book_path else []
    return Lexicon.load(*filter(Path.exists, corrections), *filter(None, [settings.lexicon]))


def corrections_path(book_path: Path, settings: Settings) -> Path:
    """Where a correction for this book goes, so that it wins. The file need not exist."""
    return settings.lexicon or _own_corrections_path(book_path)


def _own_corrections_path(book_path: Path) -> Path:
    place = book_path.resolve()
    digest = hashlib.sha256(os.fsencode(os.path.normcase(place))).hexdigest()[:12]
    return state_folder() / "lexicons" / f"{safe_name(place.stem)} {digest}.txt"
