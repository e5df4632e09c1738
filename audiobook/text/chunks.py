"""What the model says in one breath."""

from dataclasses import dataclass
from enum import StrEnum


class Pause(StrEnum):
    """The kind of silence after a chunk, shortest first."""

    CLAUSE = "clause"  # a cut inside a long sentence
    SENTENCE = "sentence"
    PARAGRAPH = "paragraph"
    HEADING = "heading"
    SCENE_BREAK = "scene break"


@dataclass(frozen=True, slots=True)
class Chunk:
    text: str  # the printed words
    phonemes: str  # one token a character
    pause: Pause  # after it
    block_index: int  # in its chapter
