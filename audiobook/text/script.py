"""From a chapter to its chunks."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Self

from audiobook.book import Block, BlockKind, Chapter
from audiobook.events import Listener, ignore
from audiobook.text.cache import PhonemeCache, cache_key
from audiobook.text.chunking import BareChunk, chunks_of
from audiobook.text.chunks import Chunk, Pause, pause_between
from audiobook.text.lexicon import NO_LEXICON, Lexicon
from audiobook.text.normalising.rewriting import Range
from audiobook.text.paragraph import Paragraph, foreign_runs
from audiobook.text.phonemes.phonemiser import PHONEMISING, Phonetics
from audiobook.text.speakers.dialogue import speech_in


class ScriptWriter:
    """Writes what the model will say, in one `Voice.language`. Give each thread its own.

    The phonemiser loads at the first paragraph that the cache lacks, once in a process.
    With `dialogue`, quoted speech and narration never share a chunk. With `afresh`, the cache is
    written but not read.
    """

    def __init__(
        self,
        language: str,
        phonetics: Phonetics,
        listener: Listener = ignore,
        lexicon: Lexicon = NO_LEXICON,
        dialogue: bool = False,
        afresh: bool = False,
    ) -> None:
        self._language = language
        self._phonetics = phonetics
        self._listener = listener
        self._cache = PhonemeCache()
        self._lexicon = lexicon
        self._dialogue = dialogue
        self._afresh = afresh
        self._prepared: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._cache.close()

    def check(self, chapters: Iterable[Chapter] = ()) -> None:
        """Raise now whatever would stop the writer later. It may download, and loads nothing."""
        self._cache.check()
        blocks = (block for chapter in chapters for block in chapter.blocks if block.spans)
        foreign = (run.language for b in blocks for run in foreign_runs(b, self._language))
        self._prepare({self._language, *foreign})

    def chunks(
        self, chapter: Chapter, speech: Sequence[Sequence[Range]] | None = None
    ) -> Iterator[Chunk]:
        """The chapter's chunks, each block phonemised only when its turn comes.

        `speech` gives each block's quotations, where the chapter's own text does not show them.
        """
        if self._dialogue and speech is None:
            speech = speech_in(chapter.blocks)
        for index, block in enumerate(chapter.blocks):
            said = self._bare_chunks(block, speech[index] if speech else ())
            for bare, following in zip(said, [*said[1:], None], strict=False):
                if following:
                    text, phonemes = block.text[bare.start : following.start], bare.phonemes
                    pause = Pause.SENTENCE if following.starts_sentence else Pause.CLAUSE
                else:
                    text, phonemes = block.text[bare.start :], _closed(bare.phonemes)
                    pause = pause_between(chapter.blocks[index : index + 2])
                links = bare.packed_links
                yield Chunk(text.strip(), phonemes, pause, index, links, bare.speaker)

    def phonemes(self, text: str) -> str:
        """The phonemes of a line of any length."""
        said = self._bare_chunks(Block(BlockKind.PARAGRAPH, text))
        return " ".join(bare.phonemes for bare in said)

    def _bare_chunks(self, block: Block, speech: Sequence[Range] = ()) -> list[BareChunk]:
        if not block.text.strip():
            return []
        paragraph = Paragraph.of(block, self._language, self._lexicon, speech)
        key = cache_key(paragraph) + self._phonetics.cache_tag.encode()
        said = None if self._afresh else self._cache.get(key)
        if said is None:
            self._prepare(paragraph.languages)
            with PHONEMISING:
                said = chunks_of(paragraph, self._phonetics)
            self._cache.put(key, said)
        return said

    def _prepare(self, languages: set[str]) -> None:
        for language in sorted(languages - self._prepared):
            self._phonetics.prepare(language, self._listener)
            self._prepared.add(language)


def _closed(phonemes: str) -> str:
    """A heading has no full stop, and without one the voice breaks off in mid-air."""
    return phonemes if phonemes.rstrip("”)")[-1] in ".!?…—;:," else phonemes + "."
