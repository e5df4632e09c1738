"""A text's true length, from the durations that the model gives its tokens. No audio is made."""

import random
import shelve
from collections.abc import Sequence
from pathlib import Path
from typing import cast

import numpy as np

from audiobook.audio.codec import codec_for
from audiobook.book import Block, Chapter
from audiobook.conversion.length.estimate import Pace
from audiobook.conversion.narrator import Narrator
from audiobook.conversion.plan import Line, plan_lines
from audiobook.engines import load_voice
from audiobook.engines.kokoro.model_cache import ModelCache
from audiobook.engines.kokoro.operations import STYLE_SIZE
from audiobook.engines.kokoro.runners import load_model
from audiobook.engines.kokoro.tokens import FRAME_SAMPLES, SAMPLE_RATE, StyledUtterance
from audiobook.events import ignore
from audiobook.hardware import Setup
from audiobook.settings import Format
from audiobook.speech import Floats
from audiobook.text.normalising.typography import MARKS

_CODEC = codec_for(Format.M4B)
# Mastering trims a clip to its first and last sounds, and on average this much further.
_TRIMMED_SECONDS = 0.05


class Stopwatch:
    """The durations are kept in `cache`, so that a second run needs little of the model."""

    def __init__(self, cache: Path) -> None:
        self._model = load_model(Setup(), ModelCache(ignore))
        self._frames: shelve.Shelf[Floats] = shelve.open(cache)  # noqa: SIM115 - see `close`

    def close(self) -> None:
        self._frames.close()

    def seconds(self, blocks: Sequence[Block], pace: Pace) -> float:
        """The length of a chapter that holds these blocks."""
        pauses = (max(line.pause_seconds, _CODEC.join_seconds) for line in _lines(blocks, pace))
        gap = _CODEC.silence(pace.pauses.chapter / pace.speed)
        return self.speech_seconds(blocks, pace) + sum(pauses) + len(gap) * _CODEC.packet_seconds

    def speech_seconds(self, blocks: Sequence[Block], pace: Pace) -> float:
        """Without the pauses between chunks."""
        return sum(map(self._line_seconds, _lines(blocks, pace)))

    def _line_seconds(self, line: Line) -> float:
        phonemes, speed = line.chunk.phonemes, line.narrator.speed
        utterance = cast(StyledUtterance, line.voice.utterance(phonemes))
        if utterance.key not in self._frames:
            style = utterance.style[STYLE_SIZE:]
            (encoding,) = self._model.recurrent.encode([utterance.tokens], [style])
            self._frames[utterance.key] = encoding.frames
        durations = np.rint(self._frames[utterance.key][1:-1] / speed).clip(1)
        first = len(phonemes) - len(phonemes.lstrip(MARKS + " "))
        frames = float(durations[first : len(phonemes.rstrip(MARKS + " "))].sum())
        return frames * FRAME_SAMPLES / SAMPLE_RATE - _TRIMMED_SECONDS / speed


def _lines(blocks: Sequence[Block], pace: Pace) -> list[Line]:
    dialogue = load_voice(pace.dialogue_voice) if pace.dialogue_voice else None
    narrator = Narrator(load_voice(pace.voice), pace.language, pace.speed, pace.pauses, dialogue)
    with narrator.writer(ignore) as writer:
        return list(plan_lines([Chapter(1, "", tuple(blocks))], narrator, writer))


def random_blocks(chapters: Sequence[Chapter], text_bytes: int) -> list[Block]:
    """Blocks drawn evenly from the chapters, always the same, up to about that much text."""
    blocks = [block for chapter in chapters for block in chapter.blocks if block.text]
    random.Random(0).shuffle(blocks)
    totals = np.cumsum([len(block.text.encode()) for block in blocks])
    return blocks[: int(np.searchsorted(totals, text_bytes)) + 1]
