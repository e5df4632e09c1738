"""When each sentence and each subtitle of a block is heard, from the durations of its tokens."""

import base64
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from audiobook.book import count_words
from audiobook.catalog.timeline import ChunkTime, TextTime
from audiobook.speech import Voice
from audiobook.text.chunks import Chunk, Link, Pause

_SLACK_SECONDS = 0.05
_LONGEST_CUE = 84  # two lines of 42 letters
_MID_CLAUSE_COST = 0.35  # as bad as a cut this share of the cue away from its centre
_CLAUSE_ENDS = tuple(",;:—–)，、；：")

TimedChunk = tuple[Chunk, ChunkTime, Voice]


class _Span(NamedTuple):
    start: int
    end: int
    start_seconds: float
    end_seconds: float


def sentence_times(text: str, chunks: Sequence[TimedChunk]) -> list[TextTime]:
    """The sentences of one block. They hold all of its printed text, and each is whole."""
    spans: list[_Span] = []
    goes_on = False
    for chunk, time, voice in chunks:
        for span in _spans(chunk, time, voice, chunk.sentences):
            if goes_on:
                span = _joined(spans.pop(), span)
            spans.append(span)
            goes_on = False
        goes_on = chunk.pause is Pause.CLAUSE and bool(spans)
    return [_text_time(text, chunks, span) for span in _filling(text, 0, len(text), spans)]


def cue_times(text: str, chunks: Sequence[TimedChunk]) -> Iterator[TextTime]:
    """The sentences of one block, with the long ones cut into pieces that fit a screen."""
    words = [span for timed in chunks for span in _spans(*timed, timed[0].words)]
    position = 0
    for sentence in sentence_times(text, chunks):
        first = position
        while position < len(words) and words[position].start < sentence.end:
            position += 1
        if its_words := _filling(text, sentence.start, sentence.end, words[first:position]):
            yield from (_text_time(text, chunks, span) for span in _cues(text, its_words))


def _cues(text: str, words: Sequence[_Span]) -> Iterator[_Span]:
    whole = _joined(words[0], words[-1])
    printed = text[whole.start : whole.end]
    # A Chinese or Japanese character is as wide as two letters, and counts as half a word.
    if len(words) == 1 or max(len(printed), 4 * count_words(printed)) <= _LONGEST_CUE:
        yield whole
        return

    def awkwardness(cut: int) -> float:
        off_centre = abs((words[cut].start - whole.start) / len(printed) - 0.5)
        before = text[words[cut - 1].start : words[cut - 1].end].rstrip("”’\"'» ")
        return off_centre + (0 if before.endswith(_CLAUSE_ENDS) else _MID_CLAUSE_COST)

    cut = min(range(1, len(words)), key=awkwardness)
    yield from _cues(text, words[:cut])
    yield from _cues(text, words[cut:])


def _spans(chunk: Chunk, time: ChunkTime, voice: Voice, links: Sequence[Link]) -> Iterator[_Span]:
    speech_seconds, trimmed_seconds, durations, gaps_ms = time.delivery
    starts = list(accumulate(base64.b64decode(durations)))  # of each phoneme, in frames
    gaps = [
        (start / 1000, end / 1000) for start, end in zip(gaps_ms[::2], gaps_ms[1::2], strict=True)
    ]

    def seconds_at(phoneme: int) -> float:
        seconds = starts[phoneme] * voice.frame_samples / voice.sample_rate - trimmed_seconds
        return min(max(seconds - voice.engine.early_seconds, 0), speech_seconds)

    for index, link in enumerate(links):
        # The marks around the words are silent.
        places = range(link.phonemes_start, link.phonemes_end)
        sounds = [place for place in places if chunk.phonemes[place].isalpha()] or places
        # Where the chunk itself starts and ends, the audio was measured.
        start = seconds_at(sounds[0]) if index else 0
        end = speech_seconds
        if index + 1 < len(links):
            end = seconds_at(sounds[-1] + 1)
            # The model counts a pause into the sound before it.
            pauses = (at for at, until in gaps if start < at < end < until + _SLACK_SECONDS)
            end = min(pauses, default=end)
        yield _Span(link.start, link.end, time.start_seconds + start, time.start_seconds + end)


def _filling(text: str, start: int, end: int, spans: Sequence[_Span]) -> list[_Span]:
    """The spans, widened over the unspoken marks between them so as to fill `text[start:end]`."""
    if not spans:
        return []
    cuts = [start]
    for earlier, later in pairwise(spans):
        spaces = [place for place in range(earlier.end, later.start) if text[place].isspace()]
        cuts.append(max(spaces[-1] if spaces else later.start, cuts[-1]))
    return [
        span._replace(start=cut, end=next_cut)
        for span, (cut, next_cut) in zip(spans, pairwise([*cuts, end]), strict=True)
    ]


def _joined(first: _Span, last: _Span) -> _Span:
    return first._replace(end=last.end, end_seconds=last.end_seconds)


def _text_time(text: str, chunks: Sequence[TimedChunk], span: _Span) -> TextTime:
    printed = text[span.start : span.end].lstrip()
    start, printed = span.end - len(printed), printed.rstrip()
    times = round(span.start_seconds, 3), round(span.end_seconds, 3)
    return TextTime(chunks[0][0].block_index, start, start + len(printed), printed, *times)
