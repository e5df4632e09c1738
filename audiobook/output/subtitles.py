"""WebVTT and SubRip files."""

import html
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from audiobook.phrases import timestamp
from audiobook.settings import Subtitles

_BREAKS = re.compile(r"[\s\x00-\x1f\x7f\ud800-\udfff]+")
# SubRip has no escapes, so an invisible joiner breaks up what would be a tag, a style or a time.
_SUBRIP_MARKUP = re.compile(r"(?<=[<{])|(?<=--)(?=>)")
_CUE = re.compile(r"^(\S+) --> (\S+)\n(.*)", re.MULTILINE)


class Cue(NamedTuple):
    start_seconds: float
    end_seconds: float
    text: str


def write_subtitles(path: Path, kind: Subtitles, cues: Iterable[Cue]) -> None:
    is_vtt = kind is Subtitles.VTT
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write("WEBVTT\n\n" if is_vtt else "")
        for number, cue in enumerate(cues, start=1):
            times = f"{timestamp(cue.start_seconds)} --> {timestamp(cue.end_seconds)}"
            text = _BREAKS.sub(" ", cue.text).strip()
            if is_vtt:
                text = html.escape(text, quote=False)
            else:
                times, text = times.replace(".", ","), _SUBRIP_MARKUP.sub("\u2060", text)
            file.write(f"{number}\n{times}\n{text}\n\n")


def read_subtitles(path: Path, kind: Subtitles) -> Iterator[Cue]:
    """The cues of a file that `write_subtitles` wrote."""
    for *times, text in _CUE.findall(path.read_text("utf-8")):
        start, end = (
            3600 * int(hours) + 60 * int(minutes) + float(seconds.replace(",", "."))
            for hours, minutes, seconds in (time.split(":") for time in times)
        )
        yield Cue(
            start, end, html.unescape(text) if kind is Subtitles.VTT else text.replace("\u2060", "")
        )
