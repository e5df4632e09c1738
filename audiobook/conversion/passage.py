"""Speaks a short passage: to try a voice, a speed or a pronunciation."""

import re
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path

from audiobook.audio.mastering import Pcm, master, to_pcm
from audiobook.book import Block, BlockKind, Chapter
from audiobook.catalog.source import Source
from audiobook.conversion.narrator import choose_narrator
from audiobook.conversion.plan import Line, plan_lines
from audiobook.engines.kokoro.speech import Clip
from audiobook.errors import UsageError
from audiobook.events import Listener, ignore
from audiobook.settings import Settings
from audiobook.synthesis.synthesizer import Synthesizer


def speak(
    text: str,
    settings: Settings,
    synthesizer: Synthesizer,
    listener: Listener = ignore,
    book_language: str | None = None,
    book_path: Path | None = None,
) -> list[Pcm]:
    """Each chunk as an audiobook would have it, with any book's corrections. Nothing is stored."""
    source = Source(book_path) if book_path else None
    narrator = choose_narrator(book_language, settings, listener, source)
    paragraphs = (" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text))
    blocks = tuple(Block(BlockKind.PARAGRAPH, paragraph) for paragraph in paragraphs if paragraph)
    with narrator.writer(listener) as writer:
        lines = plan_lines([Chapter(1, "", blocks)], narrator, writer)
        pieces = [
            master(clip.result().samples, line.pause_seconds).samples
            for line, clip in _submitted_ahead(lines, synthesizer)
        ]
    if not pieces:
        raise UsageError("There are no words to say. Give some text.")
    return pieces


def speak_phonemes(
    phonemes: str, settings: Settings, synthesizer: Synthesizer, listener: Listener = ignore
) -> Pcm:
    """The model's own samples: no trimming, gain or pause."""
    utterance = choose_narrator(None, settings, listener).voice.utterance(phonemes, settings.speed)
    return to_pcm(synthesizer.submit(utterance).result().samples)


def _submitted_ahead(
    lines: Iterator[Line], synthesizer: Synthesizer
) -> Iterator[tuple[Line, Future[Clip]]]:
    submitted: deque[tuple[Line, Future[Clip]]] = deque()
    for line in lines:
        submitted.append((line, synthesizer.submit(line.utterance)))
        if len(submitted) > synthesizer.appetite:
            yield submitted.popleft()
    yield from submitted
