"""The lexicon files of a book: the user's, its corrections, then the one in its settings."""

from pathlib import Path

from audiobook.catalog.source import Source
from audiobook.settings import Settings
from audiobook.text.lexicon import Lexicon


def lexicon_for(source: Source | None, settings: Settings) -> Lexicon:
    corrections = [source.identify(settings).corrections_path] if source else []
    return Lexicon.load(*filter(Path.exists, corrections), *filter(None, [settings.lexicon]))


def corrections_path(source: Source, settings: Settings) -> Path:
    """Where a correction for this book goes, so that it wins. The file need not exist."""
    return settings.lexicon or source.identify(settings).corrections_path
