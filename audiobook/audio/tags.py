"""A book's metadata, under the names that audiobook players look for."""

import re
from dataclasses import dataclass
from pathlib import Path

from mutagen import MutagenError
from mutagen.mp4 import MP4, MP4Cover, MP4FreeForm

from audiobook.book import Metadata

_AUDIOBOOK_KIND = 2
_FREEFORM = "----:com.apple.iTunes:"
# Control characters end or garble a tag, and lone surrogates cannot be encoded.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")


@dataclass(frozen=True)
class Tags:
    metadata: Metadata
    narrator: str
    cover_jpeg: bytes | None = None


def writable(text: str) -> str:
    return _UNWRITABLE.sub(" ", text).strip()


def tag_mp4(path: Path, tags: Tags) -> None:
    try:
        file = MP4(path)
        file.update(_atoms(tags))
        file.save()
    except MutagenError as error:
        raise OSError(str(error)) from error


def has_mp4_tags(path: Path, tags: Tags) -> bool:
    try:
        file = MP4(path)
    except MutagenError:
        return False
    return all(file.get(name) == values for name, values in _atoms(tags).items())


def _atoms(tags: Tags) -> dict[str, list[str | bytes | int]]:
    book = tags.metadata
    authors = ", ".join(book.authors)
    numbered = book.series and book.series_index
    texts = {
        "©nam": book.title,
        "©alb": book.title,
        "©ART": authors,
        "aART": authors,
        "©wrt": tags.narrator,
        "©gen": "Audiobook",
        "©grp": f"{book.series} #{book.series_index}" if numbered else book.series,
        "©day": book.date,
        "desc": book.description,
        f"{_FREEFORM}PUBLISHER": book.publisher,
        f"{_FREEFORM}ISBN": book.isbn,
        f"{_FREEFORM}LANGUAGE": book.language,
    }
    atoms: dict[str, list[str | bytes | int]] = {"stik": [_AUDIOBOOK_KIND]}
    for name, value in texts.items():
        if text := writable(value or ""):
            atoms[name] = [MP4FreeForm(text.encode()) if name.startswith(_FREEFORM) else text]
    if tags.cover_jpeg:
        atoms["covr"] = [MP4Cover(tags.cover_jpeg, MP4Cover.FORMAT_JPEG)]
    return atoms
