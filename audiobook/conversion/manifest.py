"""The record of an audiobook: what it was made from, its files, and when each line is heard.

It is a file of JSON lines: a short header, which can be read alone, and then a line a chapter.
"""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from audiobook.conversion.recipe import Recipe
from audiobook.conversion.timeline import ChapterTime, ChunkTime, Delivery, Part, TextTime
from audiobook.errors import UsageError
from audiobook.files import file_sha256, replacing, writing_in
from audiobook.kokoro.speech import Voice
from audiobook.paths import state_folder
from audiobook.settings import Settings

FORMAT_VERSION = 1
SUFFIX = ".jsonl"


def manifests_folder() -> Path:
    return state_folder() / "manifests"


@dataclass(frozen=True)
class FileIdentity:
    size: int
    modified_ns: int
    sha256: str

    @classmethod
    def of(cls, path: Path) -> Self:
        status = path.stat()
        return cls(status.st_size, status.st_mtime_ns, file_sha256(path))

    def matches(self, path: Path) -> bool:
        """Reads the file only if it was touched, as a copy or a restored backup is."""
        try:
            status = path.stat()
            return status.st_size == self.size and (
                status.st_mtime_ns == self.modified_ns or file_sha256(path) == self.sha256
            )
        except OSError:
            return False


@dataclass(frozen=True)
class Manifest:
    """Its methods take the output's path anew, since a folder can be reached by several."""

    source: Path
    output: Path
    settings: Settings
    recipe: Recipe
    language: str  # the narrator's
    voices: dict[str, str]  # name -> `voice_digest`, since a voice's file can change
    files: dict[str, FileIdentity]  # by their paths from the output's folder, the audio first
    parts: tuple[Part, ...]
    chapters: tuple[ChapterTime, ...]

    @property
    def audio_seconds(self) -> float:
        return self.parts[-1].end_seconds

    @property
    def chunk_count(self) -> int:
        return sum(len(chapter.chunks) for chapter in self.chapters)

    def paths(self, output: Path) -> tuple[Path, ...]:
        return tuple(output.parent / name for name in self.files)

    def describes(self, path: Path, output: Path) -> bool:
        identity = self.files.get(path.relative_to(output.parent).as_posix())
        return identity is not None and identity.matches(path)

    def is_intact(self, output: Path) -> bool:
        return all(self.describes(path, output) for path in self.paths(output))

    def save(self, path: Path) -> None:
        header = {
            **asdict(replace(self, chapters=())),
            "version": FORMAT_VERSION,
            "settings": self.settings.to_record(),
            "chapters": len(self.chapters),
        }
        with (
            writing_in(path.parent),
            replacing(path, f"{path.name}.partial") as scratch,
            scratch.open("w", encoding="ascii") as file,
        ):
            for fields in (header, *map(vars, self.chapters)):
                file.write(json.dumps(fields, default=str, separators=(",", ":")) + "\n")

    @classmethod
    def load(cls, path: Path, *, chapters: bool = True) -> Self | None:
        """None if it is missing, damaged or of another version, and so vouches for nothing."""
        try:
            with path.open("rb") as lines:
                header = json.loads(lines.readline())
                if header["version"] != FORMAT_VERSION:
                    return None
                count = header["chapters"] if chapters else 0
                return cls(
                    Path(header["source"]),
                    Path(header["output"]),
                    Settings.from_record(header["settings"]),
                    Recipe(**header["recipe"]),
                    header["language"],
                    header["voices"],
                    {name: FileIdentity(**file) for name, file in header["files"].items()},
                    tuple(Part(*part) for part in header["parts"]),
                    tuple(_chapter_time(json.loads(lines.readline())) for _ in range(count)),
                )
        except (OSError, ValueError, KeyError, TypeError, AttributeError, UsageError):
            return None


def all_headers() -> Iterator[tuple[Path, Manifest]]:
    """Every manifest's path, and the manifest without its chapters."""
    for path in sorted(manifests_folder().glob(f"*{SUFFIX}")):
        if manifest := Manifest.load(path, chapters=False):
            yield path, manifest


def voice_digest(voice: Voice) -> str:
    return hashlib.sha256(voice.styles.tobytes()).hexdigest()


def _chapter_time(fields: dict[str, Any]) -> ChapterTime:
    chunks = tuple(
        ChunkTime(signature, start, end, Delivery(*how))
        for signature, start, end, how in fields.pop("chunks")
    )
    sentences = tuple(TextTime(*sentence) for sentence in fields.pop("sentences"))
    return ChapterTime(**fields, chunks=chunks, sentences=sentences)
