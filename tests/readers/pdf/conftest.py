import random

import pytest

from audiobook.book import Notes
from audiobook.events import ignore
from audiobook.kinds import Selection
from audiobook.readers import pdf
from audiobook.structure import make_book
from tests.pdfs import write_pdf

WORDS = (
    "the keeper climbed a stair and trimmed her lamp while rain crossed grey water under "
    "northern cliffs where little boats waited for morning with heavy nets"
)


@pytest.fixture
def read_pdf(tmp_path):
    """It reads in this process, since starting a child for each case would be slow."""

    def write_and_read(pages, notes=Notes.SKIP, include=(), listener=ignore, **options):
        path = write_pdf(tmp_path / "book.pdf", pages, **options)
        with path.open("rb") as file:
            manuscript = pdf.read(path, file, listener)
        return make_book(path, manuscript, Selection.of(notes, include, (), ()), "en")

    return write_and_read


@pytest.fixture(scope="session")
def prose():
    def paragraphs(count, seed=0):
        chance = random.Random(seed)

        def sentence():
            return (
                " ".join(chance.choices(WORDS.split(), k=chance.randint(5, 14))).capitalize() + "."
            )

        return [" ".join(sentence() for _ in range(chance.randint(2, 6))) for _ in range(count)]

    return paragraphs
