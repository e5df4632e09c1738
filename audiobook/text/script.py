"""From a chapter to its chunks."""

import threading
from collections.abc import Iterator
from typing import Self

from audiobook.book import Block, BlockKind, Chapter
from audiobook.events import Listener, ignore
from audiobook.text.cache import PhonemeCache, cache_key
from audiobook.text.chunks import Chunk, Pause
from audiobook.text.languages import load_phonemiser, prepare_language
from audiobook.text.passages import Passage, passages

# A process has one phonemiser a language, and espeak and MeCab serve one thread at a time.
_PHONEMISING = threading.Lock()


class ScriptWriter:
    """Writes what the model will say, in one `Voice.language`. Give each thread its own.

    The phonemiser loads at the first paragraph that the cache lacks, once in a process.
    """

    def __init__(self, language: str, listener: Listener = ignore) -> None:
        self._language = language
        self._listener = listener
        self._cache = PhonemeCache()
        self._prepared = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._cache.close()

    def check(self) -> None:
        """Raise now whatever would stop the writer later. It may download, and loads nothing."""
        if not self._prepared:
            self._cache.check()
            prepare_language(self._language, self._listener)
            self._prepared = True

    def chunks(self, chapter: Chapter) -> Iterator[Chunk]:
        """The chapter's chunks, each block phonemised only when its turn comes."""
        for index, block in enumerate(chapter.blocks):
            said = self._passages(block.text)
            for passage, following in zip(said, [*said[1:], None], strict=False):
                if following:
                    text, phonemes = block.text[passage.start : following.start], passage.phonemes
                    pause = Pause.SENTENCE if following.starts_sentence else Pause.CLAUSE
                else:
                    text, phonemes = block.text[passage.start :], _closed(passage.phonemes)
                    pause = _pause_between(chapter.blocks[index : index + 2])
                yield Chunk(text.strip(), phonemes, pause, index, passage.packed_links)

    def phonemes(self, text: str) -> str:
        """The phonemes of a line of any length."""
        return " ".join(passage.phonemes for passage in self._passages(text))

    def _passages(self, printed: str) -> list[Passage]:
        if not printed.strip():
            return []
        key = cache_key(self._language, printed)
        said = self._cache.get(key)
        if said is None:
            self.check()
            with _PHONEMISING:
                said = passages(printed, load_phonemiser(self._language))
            self._cache.put(key, said)
        return said


def _closed(phonemes: str) -> str:
    """A heading has no full stop, and without one the voice breaks off in mid-air."""
    return phonemes if phonemes.rstrip("”)")[-1] in ".!?…—;:," else phonemes + "."


def _pause_between(blocks: tuple[Block, ...]) -> Pause:
    kinds = {block.kind for block in blocks}
    if BlockKind.SCENE_BREAK in kinds:
        return Pause.SCENE_BREAK
    return Pause.HEADING if BlockKind.HEADING in kinds else Pause.PARAGRAPH
