"""The media overlay of one page: which element is highlighted during which clip."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, pairwise
from typing import NamedTuple
from urllib.parse import quote

from lxml import etree

from audiobook.output.readalong.marking import SENTENCE_CLASS, Target
from audiobook.output.readalong.sentences import Cue
from audiobook.output.readalong.xml import add
from audiobook.phrases import timestamp
from audiobook.readers.html.markup import Element

ACTIVE_CLASS = "-epub-media-overlay-active"
# The book's own rules for `span` must not reach ours. Both colours are set, for dark themes.
STYLE_SHEET = f"""\
span.{SENTENCE_CLASS} {{ all: unset !important; }}
span.{SENTENCE_CLASS}::before, span.{SENTENCE_CLASS}::after {{ content: none !important; }}
.{ACTIVE_CLASS}, .{ACTIVE_CLASS} *,
span.{SENTENCE_CLASS}.{ACTIVE_CLASS} {{
  background-color: #ffe9a3 !important;
  color: #000 !important;
}}
"""

_SMIL = "http://www.w3.org/ns/SMIL"


class Highlight(NamedTuple):
    target_id: str
    chapter_number: int
    start_milliseconds: int
    end_milliseconds: int


def highlights_of(cue: Cue, targets: list[Target]) -> Iterator[Highlight]:
    """A sentence in several pieces shares its time among them by their length."""
    lengths = [0, *accumulate(target.length for target in targets)]
    duration = cue.end_milliseconds - cue.start_milliseconds
    times = [cue.start_milliseconds + duration * length // lengths[-1] for length in lengths]
    for target, (start, end) in zip(targets, pairwise(times), strict=True):
        if start < end:
            yield Highlight(target.id, cue.chapter_number, start, end)


def overlay_of(
    highlights: Iterable[Highlight], page_link: str, audio_links: Mapping[int, str]
) -> Element:
    smil = etree.Element(f"{{{_SMIL}}}smil", version="3.0", nsmap={None: _SMIL})
    body = add(smil, "body")
    for number, highlight in enumerate(highlights, 1):
        pair = add(body, "par", id=f"p{number}")
        pair.tail = "\n"
        add(pair, "text", src=f"{page_link}#{quote(highlight.target_id)}")
        add(
            pair,
            "audio",
            src=audio_links[highlight.chapter_number],
            clipBegin=clock(highlight.start_milliseconds),
            clipEnd=clock(highlight.end_milliseconds),
        )
    return smil


def clock(milliseconds: int) -> str:
    return timestamp(milliseconds / 1000)
