"""Finds a chapter, or a skipped piece, again in another version of its book."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from audiobook.book import Chapter
from audiobook.identity.fingerprint import Fingerprint, fingerprint, hashes_found

_FINGERPRINT_SIZE = 16
SAME_TEXT_SHARE = 0.5  # of a section's fingerprint, from which a text counts as that section


@dataclass(frozen=True)
class Section:
    number: int
    title_hash: int
    fingerprint: Fingerprint

    @classmethod
    def of(cls, chapter: Chapter) -> Self:
        hashes = fingerprint(chapter.blocks, _FINGERPRINT_SIZE)
        return cls(chapter.number, _title_hash(chapter), hashes)


@dataclass(frozen=True)
class Numbering:
    """What the numbers of `--chapters` and `--include` stood for when they were chosen."""

    chapters: tuple[Section, ...]
    skipped: tuple[Section, ...]


@dataclass(frozen=True)
class Matching:
    """Both are keyed by the number of an earlier section."""

    pairs: dict[int, int]  # the later number of each that was found
    shares: dict[int, dict[int, float]]  # how much of its text each later chapter has


def match_sections(earlier: Sequence[Section], later: Sequence[Chapter]) -> Matching:
    """Pair them one to one: by their text, and what is left by a title that is each side's only."""
    shares = _shares(earlier, later)
    titles = {chapter.number: _title_hash(chapter) for chapter in later}
    candidates = sorted(
        (-share, section.title_hash != titles[number], section.number, number)
        for section in earlier
        for number, share in shares[section.number].items()
        if share >= SAME_TEXT_SHARE
    )
    pairs: dict[int, int] = {}
    for _, _, old, new in candidates:
        if old not in pairs and new in titles:
            pairs[old] = new
            del titles[new]
    old_titles = _unique((s.title_hash, s.number) for s in earlier if s.number not in pairs)
    new_titles = _unique((title, number) for number, title in titles.items())
    pairs |= {old: new_titles[title] for title, old in old_titles.items() if title in new_titles}
    return Matching(pairs, shares)


def _shares(earlier: Sequence[Section], later: Sequence[Chapter]) -> dict[int, dict[int, float]]:
    holders = defaultdict(list)
    for section in earlier:
        for each in section.fingerprint:
            holders[each].append(section.number)
    wanted = set(holders)
    counts: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for chapter in later:
        for each in hashes_found(wanted, chapter.blocks):
            for number in holders[each]:
                counts[number][chapter.number] += 1
    return {
        one.number: {new: count / len(one.fingerprint) for new, count in counts[one.number].items()}
        for one in earlier
    }


def _unique(titles_and_numbers: Iterable[tuple[int, int]]) -> dict[int, int]:
    numbers = defaultdict(list)
    for title, number in titles_and_numbers:
        numbers[title].append(number)
    return {title: found[0] for title, found in numbers.items() if len(found) == 1}


def _title_hash(chapter: Chapter) -> int:
    return zlib.crc32(chapter.title.casefold().encode(errors="replace"))
