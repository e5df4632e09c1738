"""The lexicon files of a book: the user's, its corrections, then the one in its settings."""

from contextlib import suppress
from pathlib import Path

from audiobook.book import Pronunciation
from audiobook.catalog.manifest import manifests_folder
from audiobook.catalog.source import Source
from audiobook.errors import LexiconError, OutputError
from audiobook.serialization import read_record, write_record
from audiobook.settings import Settings
from audiobook.text.lexicon import Lexicon


def lexicon_for(source: Source | None, settings: Settings) -> Lexicon:
    """A book's entries are also kept as they stand, so that a later run can tell what changed."""
    corrections = [source.identify(settings).corrections_path] if source else []
    lexicon = Lexicon.load(*filter(Path.exists, corrections), *filter(None, [settings.lexicon]))
    if source and any(lexicon.files) and not (path := _snapshot_path(lexicon.digest)).exists():
        with suppress(OutputError):  # a full disk is reported where it matters
            write_record(path, lexicon.files)
    return lexicon


def earlier_lexicon(digest: str) -> Lexicon:
    """The entries that had this digest. If they were not kept, every entry counts as new."""
    return Lexicon(read_record(_snapshot_path(digest), tuple[tuple[Pronunciation, ...], ...]) or ())


def corrections_path(source: Source, settings: Settings) -> Path:
    """Where a correction for this book goes, so that it wins. The file need not exist."""
    with suppress(LexiconError):
        lexicon_for(source, settings)  # which keeps the entries from before the correction
    return settings.lexicon or source.identify(settings).corrections_path


def _snapshot_path(digest: str) -> Path:
    return manifests_folder() / "lexicons" / f"{digest}.json"
