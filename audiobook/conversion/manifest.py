"""The record of a finished output: what it was made from, and when each chunk is heard in it."""

import hashlib
import json
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

from audiobook.errors import BookError
from audiobook.kokoro.speech import MODEL_VERSION, Voice
from audiobook.paths import replacing, writing_in
from audiobook.settings import Settings

FORMAT_VERSION = 1

# Every other setting shapes the audiobook, so a new one counts unless it is named here.
_INAUDIBLE_SETTINGS = ("output", "device", "overwrite")

Recipe = dict[str, Any]


@dataclass(frozen=True, slots=True)
class ChunkTime:
    key: str  # of its clip
    text: str
    block_index: int
    start_seconds: float
    end_seconds: float  # of the speech, before its pause
    trimmed_seconds: float  # the clip's token durations begin this long before `start_seconds`


@dataclass(frozen=True)
class ChapterTime:
    number: int
    title: str
    start_seconds: float
    end_seconds: float
    chunks: tuple[ChunkTime, ...]


@dataclass(frozen=True)
class FileIdentity:
    size: int
    modified_ns: int
    sha256: str

    @classmethod
    def of(cls, path: Path) -> Self:
        status = path.stat()
        return cls(status.st_size, status.st_mtime_ns, _sha256(path))

    def matches(self, path: Path) -> bool:
        """Reads the file only if it was touched, as a copy or a restored backup is."""
        try:
            status = path.stat()
            return status.st_size == self.size and (
                status.st_mtime_ns == self.modified_ns or _sha256(path) == self.sha256
            )
        except OSError:
            return False


@dataclass(frozen=True)
class Manifest:
    source: str
    output: str
    recipe: Recipe
    voices: dict[str, str]  # name -> `voice_digest`, since a voice's file can change
    file: FileIdentity
    chapters: tuple[ChapterTime, ...]

    @property
    def audio_seconds(self) -> float:
        return self.chapters[-1].end_seconds

    @property
    def chunk_count(self) -> int:
        return sum(len(chapter.chunks) for chapter in self.chapters)

    def save(self, path: Path) -> None:
        with writing_in(path.parent), replacing(path, f"{path.name}.partial") as scratch:
            scratch.write_text(json.dumps({"version": FORMAT_VERSION, **asdict(self)}), "ascii")

    @classmethod
    def load(cls, path: Path) -> Self | None:
        """None if it is missing, damaged or of another version, and so vouches for nothing."""
        try:
            fields = json.loads(path.read_bytes())
            if fields.pop("version") != FORMAT_VERSION:
                return None
            file = FileIdentity(**fields.pop("file"))
            chapters = tuple(map(_chapter_time, fields.pop("chapters")))
            return cls(**fields, file=file, chapters=chapters)
        except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
            return None


def recipe_for(book_path: Path, settings: Settings) -> Recipe:
    """All that decides the audiobook and is known without parsing the book, as JSON holds it."""
    if book_path.exists() and not book_path.is_file():
        raise BookError(f"{book_path} is not a file. Name the book's own file.")
    try:
        source_sha256 = _sha256(book_path)
    except OSError as error:
        raise BookError(
            f"Cannot read {book_path}: {error.strerror}. Check its name and its permissions."
        ) from error
    recipe = {
        "program_version": version("kokoro-audiobook"),
        "model_version": MODEL_VERSION,
        "source_sha256": source_sha256,
        "settings": {
            name: value
            for name, value in json.loads(settings.to_json()).items()
            if name not in _INAUDIBLE_SETTINGS
        },
    }
    return dict(json.loads(json.dumps(recipe)))


def voice_digest(voice: Voice) -> str:
    return hashlib.sha256(voice.styles.tobytes()).hexdigest()


def _chapter_time(fields: dict[str, Any]) -> ChapterTime:
    chunks = tuple(ChunkTime(**chunk) for chunk in fields.pop("chunks"))
    return ChapterTime(**fields, chunks=chunks)


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
