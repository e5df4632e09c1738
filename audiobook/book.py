"""A book as it will be narrated, with everything that was left out of it."""

from dataclasses import dataclass
from enum import StrEnum


class BlockKind(StrEnum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    VERSE = "verse"
    SCENE_BREAK = "scene break"
    NOTE = "note"


@dataclass(frozen=True, slots=True)
class Span:
    """What the book's markup says about `text[start:end]` of a block."""

    start: int
    end: int
    language: str | None = None  # a BCP 47 tag, where it is not the book's own
    ipa: str | None = None  # the book's own pronunciation


@dataclass(frozen=True, slots=True)
class Block:
    """Printed text, its white space collapsed. A verse is a stanza with one newline a line."""

    kind: BlockKind
    text: str
    spans: tuple[Span, ...] = ()


@dataclass(frozen=True)
class Chapter:
    number: int  # from 1
    title: str
    blocks: tuple[Block, ...]

    @property
    def text(self) -> str:
        return "\n\n".join(block.text for block in self.blocks if block.text)

    @property
    def word_count(self) -> int:
        return len(self.text.split())


@dataclass(frozen=True)
class Skipped:
    number: int  # from 1, and the same whichever pieces are put back
    reason: str
    text: str


@dataclass(frozen=True)
class Cover:
    image: bytes  # as the book holds it
    media_type: str


@dataclass(frozen=True)
class Metadata:
    title: str
    authors: tuple[str, ...] = ()
    language: str = "en"  # a BCP 47 tag
    series: str | None = None
    series_index: str | None = None
    description: str | None = None  # plain text
    publisher: str | None = None
    date: str | None = None
    isbn: str | None = None
    cover: Cover | None = None


@dataclass(frozen=True)
class Book:
    metadata: Metadata
    chapters: tuple[Chapter, ...]
    skipped: tuple[Skipped, ...] = ()


class Notes(StrEnum):
    """Where footnotes and endnotes are read."""

    SKIP = "skip"
    INLINE = "inline"
    CHAPTER_END = "chapter-end"
