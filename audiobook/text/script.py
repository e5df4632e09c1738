"""From a chapter to its chunks."""

import textwrap
from collections.abc import Iterator
from typing import Self

from audiobook.book import Chapter
from audiobook.events import Listener, ignore
from audiobook.kokoro.vocabulary import TOKEN_IDS
from audiobook.text.chunks import Chunk, Pause


class ScriptWriter:
    def __init__(self, language: str, listener: Listener = ignore) -> None:
        self._language = language

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        pass

    def check(self) -> None:
        """Raise now whatever would stop the writer later."""

    def chunks(self, chapter: Chapter) -> Iterator[Chunk]:
        for index, block in enumerate(chapter.blocks):
            for text in textwrap.wrap(block.text, 200):
                if phonemes := self.phonemes(text):
                    yield Chunk(text, phonemes, Pause.PARAGRAPH, index)

    def phonemes(self, text: str) -> str:
        from misaki.espeak import EspeakG2P

        said = EspeakG2P("en-us")(text)[0] if text.strip() else ""
        return "".join(symbol for symbol in said if symbol in TOKEN_IDS)
