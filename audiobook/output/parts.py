"""Divides an audiobook among its files."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import count, pairwise

from audiobook.audio.tags import Mark
from audiobook.catalog.timeline import ChapterTime
from audiobook.settings import Format, Settings

# Signed 32-bit counts of samples end at 24.86 hours, and phones run out of memory on long indexes.
LONGEST_PART_SECONDS = 24 * 3600 - 60
_MOST_OPUS_MARKS = 1000  # they are numbered with three digits


def divide(chapters: Sequence[ChapterTime], settings: Settings) -> list[Sequence[Mark]]:
    """The marks of each file: the fewest files that players can take, as even as may be."""
    is_limited = settings.format is Format.M4B and not settings.one_file
    longest = LONGEST_PART_SECONDS if is_limited else math.inf
    most_marks = _MOST_OPUS_MARKS if settings.format is Format.OPUS else math.inf
    marks = [mark for chapter in chapters for mark in _marks(chapter, longest)]
    divisions = (_evenly(marks, part_count) for part_count in count(1))
    return next(
        parts
        for parts in divisions
        if all(
            len(part) <= most_marks and part[-1].end_seconds - part[0].start_seconds <= longest
            for part in parts
        )
    )


def _marks(chapter: ChapterTime, longest_seconds: float) -> Iterator[Mark]:
    """One, unless the chapter is too long for any file. Then it is cut between chunks."""
    start, end = chapter.start_seconds, chapter.end_seconds
    if end - start <= longest_seconds:
        yield Mark(chapter.title, start, end)
        return
    starts = [start, *(chunk.start_seconds for chunk in chapter.chunks[1:]), end]
    cuts = _even_cuts(starts, math.ceil(2 * (end - start) / longest_seconds))
    for number, (first, last) in enumerate(pairwise(cuts), start=1):
        yield Mark(f"{chapter.title} ({number})", starts[first], starts[last])


def _evenly(marks: Sequence[Mark], part_count: int) -> list[Sequence[Mark]]:
    times = [*(mark.start_seconds for mark in marks), marks[-1].end_seconds]
    return [marks[first:last] for first, last in pairwise(_even_cuts(times, part_count))]


def _even_cuts(times: Sequence[float], piece_count: int) -> list[int]:
    """The indexes of the times nearest to the ends of equal pieces, from the first to the last."""
    cuts = {0, len(times) - 1}
    for piece in range(1, piece_count):
        ideal = times[0] + (times[-1] - times[0]) * piece / piece_count
        after = bisect_left(times, ideal)
        cuts.add(after if times[after] - ideal < ideal - times[after - 1] else after - 1)
    return sorted(cuts)
