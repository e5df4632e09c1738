import pytest

from audiobook.book import Block, BlockKind, Chapter
from audiobook.engines import engine_of
from audiobook.errors import LanguageError
from audiobook.text.lexicon import Lexicon
from audiobook.text.lexicon.file import parse_entry
from audiobook.text.script import ScriptWriter


@pytest.fixture(scope="session")
def chunks_of(needs):
    """Chunks for blocks, where a plain string is a paragraph."""

    def chunks_of(*blocks, language="en-us", **options):
        blocks = [Block(BlockKind.PARAGRAPH, b) if isinstance(b, str) else b for b in blocks]
        with ScriptWriter(language, engine_of().phonetics(), **options) as writer:
            try:
                writer.check()
            except LanguageError as error:
                needs(False, str(error))
            return list(writer.chunks(Chapter(1, "One", tuple(blocks))))

    return chunks_of


@pytest.fixture(scope="session")
def lexicon_of():
    return lambda *lines: Lexicon((tuple(map(parse_entry, lines)),))
