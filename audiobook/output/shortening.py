"""Whether a conversion would put a mere part of an audiobook in its place."""

from collections.abc import Iterable, Sequence

from audiobook.book import Block, BlockKind, Chapter, Skipped
from audiobook.catalog.manifest import Manifest
from audiobook.identity.sections import Section, match_sections

# A correction may cut this much of the text, or this many letters of a very short one.
_CORRECTION_SHARE = 0.1
_CORRECTION_LETTERS = 12
_WHOLE_SHARE = 0.9  # of a chapter's fingerprint, from which all of it counts as being there


def what_would_go(
    earlier: Manifest, chapters: Sequence[Chapter], left_out: Sequence[Skipped], is_edited: bool
) -> str | None:
    """What `chapters` lack of the earlier audiobook, in words, or None if they lack nothing.

    `is_edited` says that the book's text may read otherwise now, so that small cuts are expected.
    The pieces that are `left_out` count as being there.
    """
    blocks = tuple(Block(BlockKind.PARAGRAPH, piece.text) for piece in left_out)
    chapters = [*chapters, *(Chapter(-n, "", (block,)) for n, block in enumerate(blocks, 1))]
    spoken = earlier.spoken_chapters()
    letters = _letters(spoken)
    letters_lost = letters - _letters(chapters)
    matching = match_sections(list(map(Section.of, spoken)), chapters)
    for chapter in spoken:
        if chapter.number not in matching.pairs:
            was_joined = (
                max(matching.shares[chapter.number].values(), default=0) >= _WHOLE_SHARE
                and letters_lost < _letters([chapter]) / 2
            )
            if not was_joined:
                return f"“{chapter.title}”"
    allowed = max(letters * _CORRECTION_SHARE, _CORRECTION_LETTERS) if is_edited else 0
    return (
        f"{max(letters_lost / letters, 0.01):.0%} of its text" if letters_lost > allowed else None
    )


def _letters(chapters: Iterable[Chapter]) -> int:
    return sum(sum(map(str.isalnum, chapter.text)) for chapter in chapters)
