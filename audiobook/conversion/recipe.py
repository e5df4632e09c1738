"""All that decides an audiobook and is known without parsing the book."""

from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

from audiobook.conversion.lexicons import lexicon_for
from audiobook.errors import BookError
from audiobook.files import file_sha256
from audiobook.kokoro.speech import MODEL_VERSION
from audiobook.settings import Settings

PROGRAM_VERSION = version("kokoro-audiobook")

# Every other setting shapes the audiobook, so a new one counts unless it is named here.
_INAUDIBLE_SETTINGS = ("output", "device", "overwrite")
_SETTINGS_HELD_APART = ("cover", "lexicon", "usual_voice")


@dataclass(frozen=True)
class Recipe:
    program_version: str
    model_version: int
    source_sha256: str
    cover_sha256: str | None
    settings: dict[str, Any]
    # These two serve all of the user's books, and a change in them leaves most as they were.
    lexicon_digest: str
    usual_voice: str | None

    @classmethod
    def of(cls, book_path: Path, settings: Settings) -> Self:
        return cls(
            PROGRAM_VERSION,
            MODEL_VERSION,
            _input_sha256(book_path),
            _input_sha256(settings.cover) if settings.cover else None,
            {
                name: value
                for name, value in settings.to_record().items()
                if name not in (*_INAUDIBLE_SETTINGS, *_SETTINGS_HELD_APART)
            },
            lexicon_for(book_path, settings).digest,
            settings.usual_voice,
        )

    def may_equal(self, other: Self) -> bool:
        """Whether both give the same audiobook, provided that they plan the same lines."""
        return other == replace(
            self, lexicon_digest=other.lexicon_digest, usual_voice=other.usual_voice
        )


def _input_sha256(path: Path) -> str:
    try:
        if path.exists() and not path.is_file():
            raise BookError(f"{path} is not a file. Name the file itself.")
        return file_sha256(path)
    except OSError as error:
        raise BookError(
            f"Cannot read {path}: {error.strerror}. Check its name and its permissions."
        ) from error
