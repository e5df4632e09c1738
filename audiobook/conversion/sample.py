"""A minute of a book, on which to try the settings."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from audiobook.book import Block, Chapter
from audiobook.conversion.length.estimate import Pace, block_seconds
from audiobook.structure.keywords import OWN_SECTION
from audiobook.structure.numbering import rank_of

_SECONDS = 60
_SLACK_SECONDS = 12  # by which a whole paragraph may overrun the sample
_LEAST_CHAPTER_SHARE = 0.25  # of the median chapter's words; a shorter one is front matter
_SENTENCE_END_LETTERS = 400  # how far past a cut the end of a sentence is looked for
_OPENING_CHAPTERS = 12  # a numbered title after these is no sign of where the story starts
_SENTENCE_END = re.compile(r"""(?:(?<=\w{4})[.!?]\W*?(?=\s)|[。！？।][”’」』]*)""")


def sample_of(chapters: Sequence[Chapter], pace: Pace) -> tuple[Chapter, ...]:
    """Whole paragraphs where it can, so that the long run finds their clips made."""
    sample = []
    seconds_left = float(_SECONDS)
    last_pause = max(pace.pauses.paragraph, pace.pauses.heading, pace.pauses.scene) / pace.speed
    slack_seconds = _SLACK_SECONDS + last_pause  # cutting a paragraph would not shorten its pause
    for chapter in chapters[_first_real_chapter(chapters) :]:
        blocks = []
        for block, seconds in zip(chapter.blocks, block_seconds(chapter.blocks, pace), strict=True):
            overruns = seconds > seconds_left + slack_seconds
            blocks.append(_opening(block, seconds_left / seconds) if overruns else block)
            seconds_left -= seconds
            if seconds_left <= 0:
                break
        if blocks:
            sample.append(replace(chapter, blocks=tuple(blocks)))
            seconds_left -= pace.pauses.chapter / pace.speed
        if seconds_left <= 0:
            break
    return tuple(sample)


def _first_real_chapter(chapters: Sequence[Chapter]) -> int:
    """Past a title page and a dedication, which are short, and past a preface."""
    word_counts = [chapter.word_count for chapter in chapters]
    least = median(word_counts) * _LEAST_CHAPTER_SHARE
    long_enough = [index for index, count in enumerate(word_counts) if count >= least]

    def objections(index: int) -> tuple[bool, bool]:
        title = chapters[index].title
        return rank_of(title) is None, bool(OWN_SECTION.match(title))

    return min(long_enough[:_OPENING_CHAPTERS], key=objections)


def _opening(block: Block, share: float) -> Block:
    """Up to the first end of a sentence after that share of the text, if one comes soon."""
    least = int(len(block.text) * share)
    stop = _SENTENCE_END.search(block.text, least, least + _SENTENCE_END_LETTERS)
    end = stop.end() if stop else max(block.text.rfind(" ", 0, least), least // 2, 1)
    return replace(
        block,
        text=block.text[:end],
        spans=tuple(span for span in block.spans if span.end <= end),
        origins=tuple(origin for origin in block.origins if origin.start < end),
    )
