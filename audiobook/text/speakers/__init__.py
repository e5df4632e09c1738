"""Who says each part of a chapter."""

from enum import StrEnum


class Speaker(StrEnum):
    NARRATOR = "narrator"
    CHARACTER = "character"  # anyone whose speech is quoted, where the writer sets that apart
